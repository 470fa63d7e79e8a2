import type { NotifySettings } from '../../config/messages.js';
import type { Notify } from './notify.js';

export type NotifyCalls = Pick<Notify, 'send' | 'find'>;

/** Loads Notify's libraries at the first call, so that commands start sooner. */
export function notifyOnDemand(settings: NotifySettings): NotifyCalls {
  let loaded: Promise<Notify> | undefined;
  const load = (): Promise<Notify> => (loaded ??= import('./notify.js').then(({ Notify }) => new Notify(settings)));
  return {
    send: async (email, mayLeave) => (await load()).send(email, mayLeave),
    find: async (reference) => (await load()).find(reference),
  };
}

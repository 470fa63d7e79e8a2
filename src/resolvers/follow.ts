import { Subscription, type ClassType } from 'type-graphql';
import type { Context } from './context.js';

/** A subscription field. The decorated method declares the arguments, and returns its `@Root()`. */
export function Follow<Args = { id?: string | null }>(
  type: () => ClassType,
  subscribe: (context: Context, args: Args) => AsyncIterable<unknown> | Promise<AsyncIterable<unknown>>,
  description = 'With an id: its current state, then each change. Without: changes to any.',
): MethodDecorator {
  return Subscription(type, {
    description,
    subscribe: ({ context, args }) => subscribe(context as Context, args as Args),
  });
}

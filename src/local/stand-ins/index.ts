import type { Variables } from '../../config/environment.js';
import type { Teardown } from '../teardown.js';
import { bankHolidaysStandIn } from './bank-holidays.js';
import { companiesHouseStandIn } from './companies-house/index.js';
import { notifyStandIn } from './notify/index.js';
import { sftpStandIn } from './sftp/index.js';
import type { StandIn } from './stand-in.js';
import { surveyServicesStandIn } from './survey-services/index.js';

/** What these accept is marked as sent. */
const DELIVERING: StandIn[] = [sftpStandIn, notifyStandIn];
const ANSWERING: StandIn[] = [bankHolidaysStandIn, companiesHouseStandIn, surveyServicesStandIn];

export interface StandInReport {
  name: string;
  /** False when it was held back, to keep real work from a pretend service. */
  running: boolean;
  detail?: string;
}

interface Request {
  given: Variables;
  mayDeliver: boolean;
  home: string;
  publicUrl: string;
}

/** The given settings through which real letters or e-mails come or go. */
export function realSettingsIn(given: Variables): string[] {
  return ['AMQP_URL', ...DELIVERING.flatMap(({ replacedBy }) => replacedBy)].filter((name) => given[name]);
}

/** Starts a stand-in for each outside service that has no settings. */
export async function startStandIns(
  { given, mayDeliver, ...place }: Request,
  teardown: Teardown,
): Promise<{ env: Variables; standIns: StandInReport[] }> {
  const env: Variables = {};
  const standIns: StandInReport[] = [];
  for (const standIn of [...DELIVERING, ...ANSWERING]) {
    if (standIn.replacedBy.some((name) => given[name])) continue;
    const running = mayDeliver || ANSWERING.includes(standIn) ? await standIn.start(place) : undefined;
    if (running) teardown.add(() => running.stop());
    Object.assign(env, running?.env);
    standIns.push({ name: standIn.name, running: running !== undefined, detail: running?.detail });
  }
  return { env, standIns };
}

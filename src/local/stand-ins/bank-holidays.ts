import { once } from 'node:events';
import { createServer } from 'node:http';
import { bundledHolidays } from '../../domain/retention/bundled-holidays.js';
import { type Division, DIVISIONS } from '../../config/retention.js';
import { listenOnLoopback, LOOPBACK } from '../servers/ports.js';
import type { StandIn } from './stand-in.js';

export interface BankHolidaysStandIn {
  url: string;
  /** Changes what later requests receive. */
  answerWith(body: unknown, status?: number): void;
  close(): Promise<void>;
}

/** A feed in the shape of GOV.UK's. */
export function bankHolidayFeed(datesOf: (division: Division) => string[]): object {
  const event = (date: string): object => ({ title: 'Bank holiday', date, notes: '', bunting: false });
  return Object.fromEntries(
    DIVISIONS.map((division) => [division, { division, events: datesOf(division).map(event) }]),
  );
}

export async function startBankHolidaysStandIn(): Promise<BankHolidaysStandIn> {
  let answer: { body: unknown; status: number } = { body: bankHolidayFeed(bundledHolidays), status: 200 };
  const server = createServer((_request, response) => {
    response.writeHead(answer.status, { 'content-type': 'application/json', connection: 'close' });
    response.end(JSON.stringify(answer.body));
  });
  const port = await listenOnLoopback(server);

  return {
    url: `http://${LOOPBACK}:${port}/bank-holidays.json`,
    answerWith(body, status = 200) {
      answer = { body, status };
    },
    async close() {
      await once(server.close(), 'close');
    },
  };
}

export const bankHolidaysStandIn: StandIn = {
  name: 'Bank holidays',
  replacedBy: ['BANK_HOLIDAYS_URL'],
  async start() {
    const { url, close } = await startBankHolidaysStandIn();
    return { env: { BANK_HOLIDAYS_URL: url }, stop: close };
  },
};

import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { setTimeout as delay } from 'node:timers/promises';
import type { StandIn } from '../stand-in.js';
import { NotifyError } from './errors.js';
import { type Fault, Faults } from './faults.js';
import { renderPage } from './page.js';
import { type Behaviour, NotifyService } from './service.js';
import { asAccepted, asNotification } from './wire.js';

export interface NotifyStandInOptions extends Partial<Behaviour> {
  port?: number;
}

/** An object is sent as JSON and a string as HTML. */
interface Answer {
  status: number;
  body: object | string;
}

const USUAL_BEHAVIOUR: Behaviour = {
  perMinute: 3000,
  perDay: 250_000,
  latencyMs: 0,
  deliveryMs: 250,
  clockAheadMs: 0,
  kept: Infinity,
};

const CONFIRMATION_TEMPLATE_ID = 'c0f1a3ed-0000-4000-8000-000000000001';
const CONFIRMATION_TEMPLATE = {
  subject: 'Report ((reportid)) has been published',
  body: `You have filed a payment practices report for ((companyName)) (((companieshouseidentifier))), covering ((startdate)) to ((enddate)).

Its reference is ((reportid)), and anyone can read it at ((reporturl))`,
};

/** A server on loopback that speaks Notify's e-mail API, and shows at `/` what it was sent. */
export class NotifyStandIn extends NotifyService {
  readonly faults = new Faults();
  /** How many API replies have had each status. */
  readonly replies: Record<number, number> = {};
  private readonly server = createServer((request, response) => {
    this.serve(request, response).catch(() => response.destroy());
  });

  get url(): string {
    return `http://127.0.0.1:${(this.server.address() as AddressInfo).port}`;
  }

  /** The settings that point Docket here. */
  get env(): Record<`GOVNOTIFY_${'API_KEY' | 'BASE_URL' | 'TEMPLATE_ID' | 'RECEIPT_TOKEN'}`, string> {
    return {
      GOVNOTIFY_API_KEY: `stand_in-${this.key.serviceId}-${this.key.secret}`,
      GOVNOTIFY_BASE_URL: this.url,
      GOVNOTIFY_TEMPLATE_ID: CONFIRMATION_TEMPLATE_ID,
      GOVNOTIFY_RECEIPT_TOKEN: this.receipts.token,
    };
  }

  async listen(port: number): Promise<void> {
    await once(this.server.listen(port, '127.0.0.1'), 'listening');
  }

  sendReceiptsTo(docketUrl: string): void {
    this.receipts.url = new URL('/webhooks/notify', docketUrl).href;
  }

  /** Returns a function that removes the fault. */
  inject(fault: Fault): () => void {
    return this.faults.add(fault);
  }

  async close(): Promise<void> {
    this.receipts.stop();
    this.server.close().closeAllConnections();
    await once(this.server, 'close');
  }

  private async serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    if (request.url === '/') return reply(response, this.page(request));

    const body = await text(request);
    const fault = this.faults.take(request.method === 'POST' ? 'send' : 'look-up', body);
    const usual = !fault?.reply || fault.accept ? this.answer(request, body) : undefined;
    await fault?.before?.();
    if (this.behaviour.latencyMs > 0) await delay(this.behaviour.latencyMs);

    if (fault?.reply === 'reset') request.socket.destroy();
    const answer = fault?.reply ? faultyAnswer(fault.reply) : usual;
    if (!answer) return;
    this.replies[answer.status] = (this.replies[answer.status] ?? 0) + 1;
    reply(response, answer);
  }

  private page(request: IncomingMessage): Answer {
    // A web site that points its own name at loopback must not be able to read the page.
    return /^(127\.0\.0\.1|localhost):\d+$/.test(request.headers.host ?? '')
      ? { status: 200, body: renderPage(this.emails) }
      : { status: 421, body: `Open ${this.url} instead.` };
  }

  private answer(request: IncomingMessage, body: string): Answer {
    try {
      this.authenticate(request.headers.authorization);
      return this.route(request, body);
    } catch (error) {
      if (error instanceof NotifyError) return error;
      throw error;
    }
  }

  private route({ method, url: path = '' }: IncomingMessage, body: string): Answer {
    const { url } = this;
    const { pathname, searchParams, href } = new URL(path, url);
    if (method === 'POST' && pathname === '/v2/notifications/email') {
      return { status: 201, body: asAccepted(this.accept(body), url) };
    }
    if (method === 'GET' && pathname === '/v2/notifications') {
      const emails = this.list(searchParams.get('reference'), searchParams.get('older_than'));
      const notifications = emails.map((email) => asNotification(email, url));
      return { status: 200, body: { notifications, links: { current: href } } };
    }
    const email = this.get(pathname.replace('/v2/notifications/', ''));
    return { status: 200, body: asNotification(email, url) };
  }
}

export async function startNotifyStandIn({
  port = 0,
  ...behaviour
}: NotifyStandInOptions = {}): Promise<NotifyStandIn> {
  const standIn = new NotifyStandIn({ ...USUAL_BEHAVIOUR, ...behaviour });
  standIn.templates.set(CONFIRMATION_TEMPLATE_ID, CONFIRMATION_TEMPLATE);
  await standIn.listen(port);
  return standIn;
}

export const notifyStandIn: StandIn = {
  name: 'GOV.UK Notify',
  replacedBy: ['GOVNOTIFY_API_KEY', 'GOVNOTIFY_BASE_URL'],
  async start({ publicUrl }) {
    const standIn = await startNotifyStandIn({ kept: 10_000 });
    standIn.sendReceiptsTo(publicUrl);
    return { env: standIn.env, detail: `e-mails appear at ${standIn.url}`, stop: () => standIn.close() };
  },
};

function faultyAnswer(fault: NonNullable<Fault['reply']>): Answer | undefined {
  if (typeof fault === 'string') return undefined;
  const { status, type = 'Exception', message } = fault;
  return message ? new NotifyError(status, type, message) : { status, body: `<h1>${status}</h1>` };
}

function reply(response: ServerResponse, { status, body }: Answer): void {
  const isPage = typeof body === 'string';
  response
    .writeHead(status, { 'content-type': isPage ? 'text/html; charset=utf-8' : 'application/json' })
    .end(isPage ? body : JSON.stringify(body));
}

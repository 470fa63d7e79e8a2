import { createSecretKey, type KeyObject } from 'node:crypto';
import http from 'node:http';
import https from 'node:https';
import axios, { type AxiosInstance, type AxiosRequestConfig } from 'axios';
import { NotifyClient } from 'notifications-node-client';
import { z } from 'zod';
import type { NotifySettings } from '../../config/messages.js';
import { classify, type Failure } from './failure.js';

export interface Email {
  reference: string;
  templateId: string;
  recipient: string;
  personalisation: Record<string, string>;
  /** Keys whose values Notify must show as plain text, with no Markdown or links. */
  untrustedKeys: readonly string[];
}

/** Notify's record of an e-mail that it took. */
export interface Notification {
  id: string;
  status: string;
  subject: string | null;
  body: string | null;
}

export type Reply<T> = { value: T; failure?: never } | { value?: never; failure: Failure };

const UUID_LENGTH = 36;
const LOOPBACK_HOSTS = new Set(['127.0.0.1', 'localhost', '[::1]']);

const text = z.string().nullable().default(null);
const accepted = z.object({ id: z.guid(), content: z.object({ subject: text, body: text }) });
const listed = z.object({
  notifications: z.array(z.object({ id: z.guid(), status: z.string(), subject: text, body: text })),
});

class Withheld extends Error {}

/** GOV.UK Notify. Failures are returned, classified, and never thrown. */
export class Notify {
  private readonly transport: AxiosInstance;
  private readonly secret: KeyObject;

  constructor(private readonly settings: NotifySettings) {
    const { protocol, hostname } = new URL(settings.baseUrl);
    // Idle sockets close before the far end drops them: a reset would put a send in doubt.
    const agent = new (protocol === 'https:' ? https : http).Agent({ keepAlive: true, timeout: 4000 });
    this.transport = axios.create({
      timeout: settings.timeoutMs,
      httpAgent: agent,
      httpsAgent: agent,
      maxRedirects: 0,
      ...(LOOPBACK_HOSTS.has(hostname) && { proxy: false }),
    });
    this.secret = createSecretKey(settings.apiKey.slice(-UUID_LENGTH), 'utf8');
  }

  /**
   * `mayLeave` is asked after the token is signed, so however long this process stalls, a request
   * that leaves carries a token from before the last yes. Null means that it said no.
   */
  async send(email: Email, mayLeave: () => boolean): Promise<Reply<Notification> | null> {
    const untrusted = email.untrustedKeys.filter((key) => Object.hasOwn(email.personalisation, key));
    try {
      const { data } = await this.client(mayLeave).sendEmail(email.templateId, email.recipient, {
        reference: email.reference,
        personalisation: email.personalisation,
        sanitiseContentFor: untrusted.length > 0 ? untrusted : undefined,
      });
      const { id, content } = accepted.parse(data);
      return { value: { id, status: 'created', ...content } };
    } catch (error) {
      return error instanceof Withheld ? null : { failure: classify(error) };
    }
  }

  /** The e-mails that Notify holds under a reference, newest first. */
  async find(reference: string): Promise<Reply<Notification[]>> {
    try {
      const { data } = await this.client().getNotifications(undefined, undefined, reference);
      return { value: listed.parse(data).notifications };
    } catch (error) {
      return { failure: classify(error) };
    }
  }

  private client(mayLeave = (): boolean => true): NotifyClient {
    const client = new NotifyClient(this.settings.baseUrl, this.settings.apiKey);
    // Given a string, the signer tries it as a private key on every call, at the cost of a request.
    Object.assign(client.apiClient as object, { apiKeyId: this.secret });
    const guarded = (request: AxiosRequestConfig): Promise<unknown> =>
      mayLeave() ? this.transport.request(request) : Promise.reject(new Withheld());
    client.setClient(guarded as Parameters<NotifyClient['setClient']>[0]);
    return client;
  }
}

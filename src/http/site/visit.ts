import type { TypedDocumentNode } from '@graphql-typed-document-node/core';
import type { FastifyReply, FastifyRequest } from 'fastify';
import type { Docket } from '../../domain/docket.js';
import type { Context } from '../../resolvers/context.js';
import { createSecret, hashSecret, isSameSecret } from '../../support/secrets.js';
import { contextOf, originOf, STAFF_COOKIE } from '../identity.js';
import { FILER_COOKIE } from '../reports/filer.js';
import { browserSecret } from '../reports/sign-in.js';
import { runOperation } from './graphql.js';
import { renderTemplate } from './templates.js';

export type Fields = Record<string, string>;

export const CONSENT_COOKIE = 'docket_analytics';

const GOOGLE = 'https://*.googletagmanager.com https://*.google-analytics.com https://*.analytics.google.com';

/** One request for a page. */
export class Visit {
  readonly params: Fields;
  readonly query: Fields;
  readonly form: Fields;
  private context?: Promise<Context>;

  constructor(
    readonly docket: Docket,
    readonly request: FastifyRequest,
    readonly reply: FastifyReply,
  ) {
    // A request that is turned away as it arrives has not reached the hook that reads them.
    request.cookies ??= request.server.parseCookie(request.headers.cookie ?? '');
    this.params = fieldsOf(request.params);
    this.query = fieldsOf(request.query);
    this.form = fieldsOf(request.body);
  }

  async ask<Data, Variables>(
    document: TypedDocumentNode<Data, Variables>,
    variables: NoInfer<Variables>,
  ): Promise<Data> {
    // Only cookies count: an Authorization header on a page is meant for a proxy.
    this.context ??= contextOf(this.docket, this.request, '');
    return runOperation(await this.context, document, variables);
  }

  /** Whether a posted form came from one of this site's pages, in this browser. */
  get isGenuine(): boolean {
    return originOf(this.docket, this.request) === 'own' && isSameSecret(this.form.token ?? '', this.formToken());
  }

  render(template: string, values: object = {}, status = 200): FastifyReply {
    const { cookies, url, method } = this.request;
    const { site, maintenance } = this.docket.settings.reports;
    const isPrivate = Boolean(cookies[FILER_COOKIE] ?? cookies[STAFF_COOKIE]) || url.startsWith('/publish/');
    const consent = cookies[CONSENT_COOKIE];
    // The address of an error page may hold a secret, such as the code of a sign-in that was refused.
    const mayTrack = consent === 'yes' && !isPrivate && status === 200;
    const analytics = site?.analyticsId && { id: site.analyticsId, consent, on: mayTrack };
    const nonce = createSecret();
    const html = renderTemplate(template, {
      cspNonce: nonce,
      url,
      isGet: method === 'GET',
      maintenance,
      analytics,
      formToken: () => this.formToken(),
      ...values,
    });
    return this.reply
      .code(status)
      .type('text/html; charset=utf-8')
      .headers({
        'cache-control': isPrivate ? 'no-store' : 'private, no-cache',
        'content-security-policy': contentPolicy(nonce, analytics && analytics.on ? GOOGLE : ''),
        'referrer-policy': 'same-origin',
        'x-content-type-options': 'nosniff',
      })
      .send(html);
  }

  redirect(path: string): FastifyReply {
    return this.reply.redirect(path, 303);
  }

  private formToken(): string {
    return hashSecret(`form ${browserSecret(this.docket, this.request, this.reply)}`);
  }
}

/** A field given twice counts as not given. A body of text, or a list, has no fields. */
function fieldsOf(parsed: unknown): Fields {
  if (typeof parsed !== 'object' || Array.isArray(parsed)) return {};
  const entries = Object.entries(parsed ?? {}).filter(([, value]) => typeof value === 'string');
  return Object.fromEntries(entries) as Fields;
}

function contentPolicy(nonce: string, outside: string): string {
  return [
    "default-src 'none'",
    `script-src 'self' 'nonce-${nonce}' ${outside}`,
    `img-src 'self' data: ${outside}`,
    `connect-src 'self' ${outside}`,
    "style-src 'self'",
    "form-action 'self'",
    "base-uri 'none'",
    "frame-ancestors 'none'",
  ].join('; ');
}

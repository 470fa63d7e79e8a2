import type { SignInSettings } from '../../config/reports.js';
import { announce } from '../../db/change-feed.js';
import { purgeOlderThan } from '../../db/in-batches.js';
import { Identity, type Tokens } from '../../gateways/companies-house/identity.js';
import { Denied, Refusal } from '../../support/errors.js';
import { createSecret, hashSecret } from '../../support/secrets.js';
import { ACCESS_TOPIC, type Actor, type Filer } from '../access/actor.js';
import type { Core } from '../area.js';
import { demandOpen } from './access.js';
import { tidyCompanyNumber } from './company-number.js';
import { Sealer } from './sealing.js';

export interface PendingSignIn {
  companyNumber: string;
  returnTo: string;
}

/** Long enough to register with Companies House on the way. */
export const SIGN_IN_MINUTES = 60;
const REFRESH_MARGIN_MS = 30_000;
const MAX_ADDRESS_LENGTH = 2000;

/** Signs a person in with Companies House, for one company, and keeps their session. */
export class SignIn {
  private readonly identity: Identity;
  private readonly sealer: Sealer<Tokens>;

  constructor(
    private readonly core: Core,
    readonly settings: SignInSettings,
  ) {
    this.identity = new Identity(settings);
    this.sealer = new Sealer(settings.cryptoSecret, 'Companies House tokens');
  }

  /** Gives the address to send the browser to. `browser` is a secret that only that browser holds. */
  async begin(typedNumber: string, returnTo: string, browser: string): Promise<string> {
    demandOpen(this.core.settings);
    const companyNumber = tidyCompanyNumber(typedNumber);
    if (!companyNumber) throw Refusal.because('INVALID', '"company" must be a company number', ['company']);
    const state = createSecret();
    await this.core.db.run(
      'insert into docket.filer_sign_ins values ($1, $2, $3, $4, now() + make_interval(mins => $5))',
      [hashSecret(state), hashSecret(browser), companyNumber, this.allowedReturn(returnTo), SIGN_IN_MINUTES],
    );
    return this.identity.authorisationUrl(companyNumber, state);
  }

  /** Uses up the state of a sign-in that this browser began. */
  async resume(state: string, browser: string): Promise<PendingSignIn> {
    const pending = await this.core.db.row<PendingSignIn>(
      `delete from docket.filer_sign_ins where state_hash = $1 and browser_hash = $2 and expires_at > now()
       returning company_number as "companyNumber", return_to as "returnTo"`,
      [hashSecret(state), hashSecret(browser)],
    );
    if (!pending) throw new Denied('FORBIDDEN', 'This sign-in has expired, or was not started in this browser');
    return pending;
  }

  /** Gives the new session's secret. */
  async complete({ companyNumber }: PendingSignIn, code: string): Promise<string> {
    const tokens = await this.identity.exchange(code);
    await this.demandScope(tokens, companyNumber);
    const secret = createSecret();
    await this.core.db.run(
      'insert into docket.filer_sessions (secret_hash, company_number, email, sealed_tokens) values ($1, $2, $3, $4)',
      [hashSecret(secret), companyNumber, await this.identity.emailOf(tokens), this.sealer.seal(tokens)],
    );
    return secret;
  }

  identify(secret: string): Promise<Filer | undefined> {
    return this.core.db.row<Filer>(
      `select id, company_number as "companyNumber", email from docket.filer_sessions
       where secret_hash = $1 and last_seen_at > now() - make_interval(mins => $2)`,
      [hashSecret(secret), this.settings.idleMinutes],
    );
  }

  /** Filing work keeps a session alive. Being identified does not, or an open socket would keep it for ever. */
  async noteActivity({ filer }: Actor): Promise<void> {
    if (filer)
      await this.core.db.run('update docket.filer_sessions set last_seen_at = now() where id = $1', [filer.id]);
  }

  /** Asks Companies House whether the filer may still act for the company, and ends the session if not. */
  async verify(filer: Filer): Promise<void> {
    try {
      await this.demandScope(await this.freshTokens(filer), filer.companyNumber);
    } catch (error) {
      if (error instanceof Denied) await this.signOut(filer);
      throw error;
    }
  }

  async signOut({ id }: Filer): Promise<void> {
    await this.endSessions('id = $1', id);
  }

  async signOutEverywhere(email: string): Promise<void> {
    await this.endSessions('lower(email) = $1', email);
  }

  async purge(signal: AbortSignal): Promise<void> {
    await purgeOlderThan(this.core.db, 'docket.filer_sign_ins', 'expires_at', 0, signal);
    await this.endSessions('last_seen_at <= now() - make_interval(mins => $1)', this.settings.idleMinutes);
  }

  private allowedReturn(address: string): string {
    const { publicUrl, corsOrigins } = this.core.settings.server;
    const refusal = (rule: string): Refusal => Refusal.because('INVALID', `"return_to" must ${rule}`, ['return_to']);
    const url = URL.parse(address, publicUrl);
    if (!url?.protocol.startsWith('http') || ![publicUrl, ...corsOrigins].includes(url.origin))
      throw refusal('be on this site, or on one in CORS_ORIGINS');
    // Measured as it will be sent back, since encoding can make it nine times as long.
    if (url.href.length > MAX_ADDRESS_LENGTH)
      throw refusal(`be at most ${MAX_ADDRESS_LENGTH} characters, as a full, encoded URL`);
    return url.href;
  }

  private async demandScope(tokens: Tokens, companyNumber: string): Promise<void> {
    if (await this.identity.covers(tokens, companyNumber)) return;
    throw new Denied('FORBIDDEN', 'Companies House did not give permission to act for this company');
  }

  private async freshTokens({ id }: Filer): Promise<Tokens> {
    const { db } = this.core;
    const session = await db.row<{ sealed: string }>(
      'select sealed_tokens as sealed from docket.filer_sessions where id = $1',
      [id],
    );
    const tokens = session && this.sealer.open(session.sealed);
    if (!tokens) throw new Denied('UNAUTHENTICATED', 'Your session has ended. Sign in again');
    if (tokens.expiresAt > Date.now() + REFRESH_MARGIN_MS) return tokens;
    const renewed = await this.identity.refresh(tokens);
    await db.run('update docket.filer_sessions set sealed_tokens = $2 where id = $1', [id, this.sealer.seal(renewed)]);
    return renewed;
  }

  private async endSessions(condition: string, value: string | number): Promise<void> {
    await this.core.db.transaction(async (tx) => {
      const ended = await tx.rows<{ id: string }>(`delete from docket.filer_sessions where ${condition} returning id`, [
        value,
      ]);
      await announce(
        tx,
        ACCESS_TOPIC,
        ended.map(({ id }) => id),
      );
    });
  }
}

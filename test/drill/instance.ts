import { pause } from '../../src/support/time.js';
import { TestDocket } from '../support/docket.js';
import { FaultProxy } from '../support/fault-proxy.js';
import { freePort } from '../support/servers.js';

export type Links = Record<'postgres' | 'redis' | 'rabbitmq' | 'sftp' | 'notify', FaultProxy>;

const START_ATTEMPTS = 10;

/** One Docket process, which reaches each server through a link of its own. */
export class Instance extends TestDocket {
  /** The signal or exit code, if it has ever ended without being told to. */
  crash?: string;
  private meantToRun = false;

  private constructor(
    readonly name: string,
    readonly links: Links,
    env,
    role: string,
  ) {
    super(env, ['--role', role]);
  }

  static async create(role: 'api' | 'worker', number: number, env): Promise<Instance> {
    const links = {
      postgres: await FaultProxy.start(env.DATABASE_URL),
      redis: await FaultProxy.start(env.REDIS_URL),
      rabbitmq: await FaultProxy.start(env.AMQP_URL),
      sftp: await FaultProxy.start(Number(env.SFTP_PORT)),
      notify: await FaultProxy.start(env.GOVNOTIFY_BASE_URL),
    };
    const own = {
      PORT: String(await freePort()),
      RECORDS_PORT: String(await freePort()),
      DATABASE_URL: links.postgres.url,
      REDIS_URL: links.redis.url,
      AMQP_URL: links.rabbitmq.url,
      SFTP_PORT: String(links.sftp.port),
      GOVNOTIFY_BASE_URL: new URL(links.notify.url).origin,
    };
    return new Instance(`${role}-${number}`, links, { ...env, ...own }, role);
  }

  /** As a process manager would: Docket exits if Postgres is down when it starts. */
  async revive(): Promise<void> {
    for (let attempt = 1; !this.meantToRun; attempt++) {
      try {
        await this.start();
        this.meantToRun = true;
      } catch (error) {
        if (attempt === START_ATTEMPTS) throw error;
        await pause(2000);
      }
    }
    this.process.once('exit', (code, signal) => this.meantToRun && (this.crash = signal ?? `code ${code}`));
  }

  override kill(signal = 'SIGKILL') {
    this.meantToRun = false;
    return super.kill(signal);
  }

  async close(): Promise<void> {
    if (this.process) await this.stop();
    await Promise.all(Object.values(this.links).map((link) => link.close()));
  }
}

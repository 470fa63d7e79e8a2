import { isIPv4 } from 'node:net';
import { Environment, SettingsError, type Variables } from '../config/environment.js';
import { readSettings, type Settings } from '../config/index.js';
import { readServerSettings } from '../config/server.js';
import { holderGone } from './home-lock.js';
import { Home } from './home.js';
import { modeOf, withoutBlanks } from './mode.js';
import { startPrivateServers } from './private-servers.js';
import { readyInstance } from './running-instance.js';
import { POSTGRES, REDIS, requirePackages } from './servers/programs.js';
import { keptSecret } from './servers/secret.js';
import { realSettingsIn, type StandInReport, startStandIns } from './stand-ins/index.js';
import type { Teardown } from './teardown.js';

export interface StartOptions {
  role?: string;
  standIns?: boolean;
  example: boolean;
}

/** What `docket start` runs on. */
export interface Installation {
  settings: Settings;
  standIns: StandInReport[];
  /** Set when this process runs a home's private servers. */
  local?: {
    home: Home;
    /** Unset when the key came from the environment. */
    adminKeyFile?: string;
    wantsExample: boolean;
    /** Lets other commands find this Docket. */
    publish(): Promise<void>;
  };
  /** Set when this process uses another's private servers: resolves when that one stops. */
  ended?: Promise<void>;
}

/** The settings that belong to one process. Any other that uses a home takes the rest from the Docket running there. */
const PER_PROCESS = ['HOST', 'PORT', 'RECORDS_PORT', 'HTTPS_PORT', 'LOG_LEVEL'];

/** Chooses the mode, and starts whatever private servers and stand-ins it calls for. */
export async function prepare(variables: Variables, options: StartOptions, teardown: Teardown): Promise<Installation> {
  const given = withoutBlanks(variables);
  const mode = modeOf(given);
  if (mode === 'deployed' && !options.standIns) return { settings: readSettings(given, mode), standIns: [] };

  if (given.NODE_ENV === 'production') throw new SettingsError(['--stand-ins cannot be used with NODE_ENV=production']);
  if (!isLoopback(given.HOST ?? 'localhost')) {
    const reason = mode === 'local' ? 'in local mode; set DATABASE_URL and REDIS_URL to deploy' : 'with --stand-ins';
    throw new SettingsError([`HOST: must be a loopback address, such as 127.0.0.1, ${reason}`]);
  }
  const home = new Home(given);
  if (mode === 'local') return prepareLocal(home, given, options, teardown);

  await home.create();
  const { env, standIns } = await pretend(home, given, true, teardown);
  return { settings: readSettings({ ...env, ...given }, mode), standIns };
}

async function prepareLocal(
  home: Home,
  given: Variables,
  options: StartOptions,
  teardown: Teardown,
): Promise<Installation> {
  const real = realSettingsIn(given);
  if (real.length > 0 && home.has('example')) {
    throw new SettingsError([
      `${real.join(', ')}: ${home.path} holds the example, which must not reach a real service. ` +
        'Set DOCKET_HOME to another folder, or delete that one',
    ]);
  }
  requirePackages(given.REDIS_URL ? [POSTGRES] : [POSTGRES, REDIS]);
  await home.create();
  const leave = await home.occupy();
  if (!leave) return joinRunning(home, given, options);
  teardown.add(leave);

  // Work that came from a real service, or was meant for one, must not be marked sent by a stand-in.
  const isReal = real.length > 0 || home.has('real');
  const servers = await startPrivateServers(home, given, teardown);
  const { env, standIns } = await pretend(home, given, !isReal || options.standIns === true, teardown);
  const adminKeyFile = given.DOCKET_ADMIN_KEY ? undefined : home.file('admin-key');
  const adminKey = adminKeyFile && (await keptSecret(adminKeyFile));
  const defaults = { DOCKET_ADMIN_KEY: adminKey, SERVICE_NAME: 'example' };
  const { settings, used } = readNotingNames({ ...defaults, ...env, ...servers, ...given });
  if (real.length > 0) await home.mark('real');

  for (const name of PER_PROCESS) delete used[name];
  const publish = (): Promise<void> => home.publish({ ...used, PUBLIC_URL: settings.server.publicUrl });
  const wantsExample = options.example && !isReal && !home.has('used');
  return { settings, standIns, local: { home, adminKeyFile, wantsExample, publish } };
}

/** A process with one role may be added to a home that is running. */
async function joinRunning(home: Home, given: Variables, { role }: StartOptions): Promise<Installation> {
  const { holder, variables } = await readyInstance(home);
  if (!role) {
    throw new Error(
      `Docket is already running in ${home.path}, at ${variables.PUBLIC_URL} (process ${holder.pid}).\n` +
        'For a separate one set DOCKET_HOME and PORT. To add a process to this one, give --role and set PORT.',
    );
  }
  const own = Object.fromEntries(PER_PROCESS.map((name) => [name, given[name]]));
  return { settings: readSettings({ ...variables, ...own }, 'local'), standIns: [], ended: holderGone(holder) };
}

async function pretend(
  home: Home,
  given: Variables,
  mayDeliver: boolean,
  teardown: Teardown,
): Promise<{ env: Variables; standIns: StandInReport[] }> {
  const { publicUrl } = readServerSettings(new Environment(given, 'local'));
  const { env, standIns } = await startStandIns({ given, mayDeliver, home: home.path, publicUrl }, teardown);
  return { env: { ...env, CRYPTO_SECRET: await keptSecret(home.file('crypto-secret')) }, standIns };
}

/** Also returns the variables that were read, so that nothing else in the environment is written to the home. */
function readNotingNames(variables: Variables): { settings: Settings; used: Variables } {
  const used: Variables = {};
  const noting = new Proxy(variables, { get: (_, name: string) => (used[name] = variables[name]) });
  return { settings: readSettings(noting, 'local'), used };
}

function isLoopback(host: string): boolean {
  return host === 'localhost' || host === '::1' || (isIPv4(host) && host.startsWith('127.'));
}

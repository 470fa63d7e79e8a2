import type { Variables } from '../config/environment.js';
import { readSettings, type Settings } from '../config/index.js';
import { pause } from '../support/time.js';
import { Home, type Instance } from './home.js';
import { modeOf, withoutBlanks } from './mode.js';

/** The settings for a command other than `start`. In local mode they are those of the running Docket. */
export async function settingsForCommand(variables: Variables): Promise<Settings> {
  const given = { LOG_LEVEL: 'warn', ...withoutBlanks(variables) };
  if (modeOf(given) === 'deployed') return readSettings(given, 'deployed');
  return readSettings({ ...(await readyInstance(new Home(given))).variables, ...given }, 'local');
}

/** Waits for a Docket that is still starting. */
export async function readyInstance(home: Home): Promise<Required<Instance>> {
  for (;;) {
    const { holder, variables } = (await home.instance()) ?? {};
    if (!holder) {
      throw new Error(
        `Docket is not running in ${home.path}. Start it first, or set DOCKET_HOME or DATABASE_URL to say where it is.`,
      );
    }
    if (variables) return { holder, variables };
    await pause(100);
  }
}

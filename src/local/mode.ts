import { hasDatabaseSettings } from '../config/database.js';
import type { Mode, Variables } from '../config/environment.js';

export function modeOf(variables: Variables): Mode {
  return hasDatabaseSettings(variables) || variables.NODE_ENV === 'production' ? 'deployed' : 'local';
}

/** Leaves out blank variables, which count as unset and so must not hide a default. */
export function withoutBlanks(variables: Variables): Variables {
  return Object.fromEntries(Object.entries(variables).filter(([, value]) => value?.trim()));
}

import { DateTime, Settings } from 'luxon';
import type { ReactNode } from 'react';
import { Store, useStore } from '../api/store';
import { count } from './words';

const UNITS = [
  ['day', 86_400],
  ['hour', 3600],
  ['minute', 60],
] as const;

const ticks = new Store(0);
setInterval(() => ticks.set(ticks.value + 1), 15_000);

/** Times are shown and typed in the service's zone, wherever the browser is. */
export function setTimeZone(zone: string): void {
  Settings.defaultZone = zone;
  Settings.defaultLocale = 'en-GB';
}

export const formatTime = (at: string, format = 'd MMM yyyy, HH:mm'): string => DateTime.fromISO(at).toFormat(format);
export const formatDay = (day: string): string => formatTime(day, 'd MMM yyyy');

export const None = (): ReactNode => <span className="quiet">–</span>;

function Stamp({ at, children }: { at: string; children: ReactNode }): ReactNode {
  return (
    <time dateTime={at} title={formatTime(at, 'cccc d MMMM yyyy, HH:mm:ss ZZZZ')}>
      {children}
    </time>
  );
}

export function Time({ at }: { at?: string | null }): ReactNode {
  return at ? <Stamp at={at}>{formatTime(at)}</Stamp> : <None />;
}

/** "5 minutes ago" or "in 2 hours", kept current. */
export function Age({ at, upcoming }: { at?: string | null; upcoming?: boolean }): ReactNode {
  useStore(ticks);
  if (!at) return <None />;
  const seconds = (Date.now() - Date.parse(at)) / 1000;
  const unit = UNITS.find(([, length]) => Math.abs(seconds) >= length);
  if (!unit) return <Stamp at={at}>{upcoming ? 'within a minute' : 'just now'}</Stamp>;
  const span = count(Math.floor(Math.abs(seconds) / unit[1]), unit[0]);
  return <Stamp at={at}>{seconds > 0 ? `${span} ago` : `in ${span}`}</Stamp>;
}

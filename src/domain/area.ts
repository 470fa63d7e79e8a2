import type { Settings } from '../config/index.js';
import type { ChangeFeed } from '../db/change-feed.js';
import type { Database } from '../db/database.js';
import type { Transaction } from '../db/sql.js';
import type { Log } from '../support/log.js';
import type { Actor } from './access/actor.js';

/** What every area is built on. */
export interface Core {
  settings: Settings;
  log: Log;
  db: Database;
  changes: ChangeFeed;
}

/** Something that needs a person. */
export interface Concern {
  /** Stable, such as HELD_LETTERS: the console links each kind to its fix. */
  kind: string;
  /** A whole phrase with the count in it, such as "3 letters are held". */
  summary: string;
  count: number;
  since: Date | null;
}

export interface Backlog {
  name: string;
  count: number;
  oldestAt: Date | null;
}

/** How much of one kind of work was finished in each hour. Hours with none may be left out. */
export interface Throughput {
  name: string;
  hours: { hour: Date; count: number }[];
}

export interface OutsideService {
  name: string;
  /** Throws if the service cannot be used. Absent when it has no settings. It must have no side effects. */
  check?: () => Promise<unknown>;
  /** Which settings to set or look at. */
  advice: string;
}

export interface SearchHit {
  /** The GraphQL type that `id` belongs to, such as ExportFile. */
  kind: string;
  id: string;
  /** Holds no personal data. */
  title: string;
}

/** One kind of thing held about a person. */
export interface Holding {
  kind: string;
  count: number;
  /** Why erasure leaves these in place; null if it removes them. */
  keptBecause: string | null;
}

/** What an area adds to the overview, metrics, search and erasure. Each part is optional. */
export interface Area {
  /** Runs once per process, after Docket's migrations. It must not wait for an outside service. */
  start?(): Promise<void>;
  stop?(): Promise<void>;
  concerns?(): Promise<Concern[]>;
  backlogs?(): Promise<Backlog[]>;
  throughput?(since: Date): Promise<Throughput[]>;
  outsideServices?(): OutsideService[];
  /** At most ten hits, and only those that the actor may read. */
  search?(text: string, actor: Actor): Promise<SearchHit[]>;
  /** The address is in lower case; stored ones match in any case. */
  holdings?(email: string): Promise<Holding[]>;
  erase?(email: string): Promise<void>;
  /** Runs as the hold after a restore is released: work that looks unsent may have gone out since the backup. */
  afterRestore?(tx: Transaction): Promise<void>;
}

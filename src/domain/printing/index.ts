import type { Transaction } from '../../db/sql.js';
import type { Actor } from '../access/actor.js';
import type { Area, Backlog, Concern, Core, Holding, OutsideService, SearchHit, Throughput } from '../area.js';
import type { BrokerOutbox } from '../broker/outbox.js';
import { Delivery } from './delivery.js';
import { Erasure } from './erasure.js';
import { Exporter } from './exporter.js';
import { Exports } from './exports.js';
import { Files } from './files.js';
import { Intake } from './intake.js';
import { LetterControls, type CancelListener } from './letter-controls.js';
import { Letters } from './letters.js';
import { Mappings } from './mappings.js';
import { Notices } from './notices.js';
import * as overview from './overview.js';
import { Purge } from './purge.js';
import { doubtUnsentWork } from './restore.js';
import { installStandardLayouts } from './standard-layouts.js';
import { Templates } from './templates.js';

/** A letter goes from `intake` through `exporter` into a file, which `delivery` takes to the printer. */
export class Printing implements Area {
  readonly intake: Intake;
  readonly letters: Letters;
  readonly letterControls: LetterControls;
  readonly templates: Templates;
  readonly mappings: Mappings;
  readonly exports: Exports;
  readonly exporter: Exporter;
  readonly files: Files;
  readonly delivery: Delivery;
  readonly purge: Purge;
  private readonly erasure: Erasure;

  constructor(
    private readonly core: Core,
    { outbox }: { outbox: BrokerOutbox },
  ) {
    const notices = new Notices(outbox, core.settings.timeZone);
    this.intake = new Intake(core, notices);
    this.letters = new Letters(core);
    this.letterControls = new LetterControls(core, this.letters);
    this.templates = new Templates(core);
    this.mappings = new Mappings(core, this.templates);
    this.exports = new Exports(core);
    this.exporter = new Exporter(core);
    this.delivery = new Delivery(core, notices);
    this.files = new Files(core, this.delivery);
    this.purge = new Purge(core, this.exporter, this.delivery);
    this.erasure = new Erasure(core, this.letterControls);
  }

  /** The listener runs inside the transaction in which a person cancels letters. */
  onLettersCancelled(listener: CancelListener): void {
    this.letterControls.listeners.push(listener);
  }

  start(): Promise<void> {
    return installStandardLayouts(this.core.db);
  }

  afterRestore(tx: Transaction): Promise<void> {
    return doubtUnsentWork(tx);
  }

  concerns(): Promise<Concern[]> {
    return overview.concerns(this.core);
  }

  backlogs(): Promise<Backlog[]> {
    return overview.backlogs(this.core.db);
  }

  throughput(since: Date): Promise<Throughput[]> {
    return overview.throughput(this.core.db, since);
  }

  outsideServices(): OutsideService[] {
    return overview.outsideServices(this.core);
  }

  async search(text: string, actor: Actor): Promise<SearchHit[]> {
    return actor.permissions.has('PRINTING_READ') ? overview.search(this.core.db, text) : [];
  }

  holdings(email: string): Promise<Holding[]> {
    return this.erasure.holdings(email);
  }

  erase(email: string): Promise<void> {
    return this.erasure.erase(email);
  }
}

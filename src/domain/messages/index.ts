import { Follower } from '../../db/follower.js';
import { loadEntity } from '../../db/loaders.js';
import { pageEntities, type Page, type PageRequest } from '../../db/paging.js';
import type { Transaction } from '../../db/sql.js';
import { MessageEntity, type MessagePauseRow } from '../../entities/messages.js';
import { notifyOnDemand, type NotifyCalls } from '../../gateways/notify/on-demand.js';
import type { Actor } from '../access/actor.js';
import type { Area, Backlog, Concern, Core, Holding, OutsideService, SearchHit, Throughput } from '../area.js';
import { mayRead } from './access.js';
import { Allowance } from './allowance.js';
import { Contents } from './contents.js';
import { Controls } from './controls.js';
import { Courier } from './courier.js';
import { Ledger } from './ledger.js';
import type { Message } from './message.js';
import { TOPICS } from './names.js';
import { MessageOutbox } from './outbox.js';
import * as overview from './overview.js';
import { Pauses } from './pauses.js';
import { createQueue, doubtAllUnsent, type MessageQueue } from './queue.js';
import { Receipts } from './receipts.js';
import { Sender } from './sender.js';
import { Tallies, type TalliedFilter } from './tallies.js';

export type MessageFilter = TalliedFilter & { sourceId?: string | null; recipient?: string | null };

export interface Sending {
  pauses: MessagePauseRow[];
}

export class Messages implements Area {
  readonly outbox = new MessageOutbox();
  readonly queue: MessageQueue;
  readonly contents: Contents;
  readonly pauses: Pauses;
  readonly allowance: Allowance;
  readonly receipts: Receipts;
  readonly controls: Controls;
  readonly tallies: Tallies;
  /** Absent when Notify has no settings. */
  readonly sender?: Sender;
  readonly find: (id: string) => Promise<Message | null>;
  readonly follower: Follower<Message>;
  readonly sendingFollower: Follower<Sending>;
  private readonly notify?: NotifyCalls;

  constructor(private readonly core: Core) {
    const { db, changes, settings } = core;
    this.queue = createQueue(db);
    this.contents = new Contents(core);
    this.pauses = new Pauses(core);
    this.allowance = new Allowance(core);
    this.receipts = new Receipts(core);
    this.controls = new Controls(core);
    this.tallies = new Tallies(db);
    this.find = loadEntity(db, MessageEntity);
    this.follower = new Follower(changes, TOPICS.messages, this.find);
    this.sendingFollower = new Follower(changes, TOPICS.pauses, () => this.sending());
    if (!settings.messages.notify) return;

    const { queue, contents, pauses, allowance } = this;
    this.notify = notifyOnDemand(settings.messages.notify);
    const courier = new Courier(core, this.notify, queue, contents);
    const ledger = new Ledger(core, queue, contents, pauses, allowance);
    this.sender = new Sender(core, { queue, allowance, pauses, courier, ledger });
  }

  /** Newest first. */
  async list(request: PageRequest, { recipient, ...filter }: MessageFilter): Promise<Page<Message>> {
    const id = recipient ? { $in: await this.contents.addressedTo(recipient) } : undefined;
    const page = await pageEntities(this.core.db, MessageEntity, request, { by: 'position', where: { ...filter, id } });
    const isTallied = !id && !filter.sourceId;
    return (isTallied ? { ...page, count: () => this.tallies.total(filter) } : page) as Page<Message>;
  }

  async sending(): Promise<Sending> {
    return { pauses: await this.pauses.list() };
  }

  async concerns(): Promise<Concern[]> {
    return overview.concerns(this.core.db, await this.pauses.list());
  }

  backlogs(): Promise<Backlog[]> {
    return overview.backlogs(this.core.db, this.tallies);
  }

  async throughput(since: Date): Promise<Throughput[]> {
    return [{ name: 'E-mails sent', hours: await this.tallies.sentByHour(since) }];
  }

  outsideServices(): OutsideService[] {
    return overview.outsideServices(this.notify);
  }

  async search(text: string, actor: Actor): Promise<SearchHit[]> {
    const message = await this.find(text);
    if (!message || !mayRead(actor, message)) return [];
    return [
      { kind: 'Message', id: message.id, title: `E-mail for ${message.sourceType.toLowerCase()} ${message.sourceId}` },
    ];
  }

  afterRestore(tx: Transaction): Promise<void> {
    return doubtAllUnsent(tx);
  }

  holdings(email: string): Promise<Holding[]> {
    return this.contents.holdings(email);
  }

  erase(email: string): Promise<void> {
    return this.contents.erase(email);
  }
}

import { hash } from 'node:crypto';
import type { Transaction } from '../../../db/sql.js';
import type { Lease, Outcome, WorkQueue } from '../../../db/work-queue.js';
import type { EndReason } from '../../../entities/plans/cases.js';
import type { UpstreamCase } from '../../../gateways/survey-services/answers.js';
import type { SurveyServices } from '../../../gateways/survey-services/survey-services.js';
import { describeError } from '../../../support/errors.js';
import { drain } from '../../../support/lanes.js';
import type { ActionRequest } from '../../printing/instruction.js';
import { announceActions } from '../actions/moves.js';
import { endCases, withIds } from '../cases/endings.js';
import type { Context } from '../context.js';
import { upstreamRequests } from './decorators.js';
import { DUE_COLUMNS, HandOver, type Cleared, type DueAction } from './hand-over.js';
import { lookUp, Undeliverable } from './look-ups.js';
import { ANY_PRIORITY, upstreamQueue } from './queue.js';

/** Each batch waits for its slowest look-up, so several run side by side. */
const LANES = 4;

const ENDING_STATUSES: Record<string, EndReason | undefined> = {
  COMPLETE: 'COMPLETED_UPSTREAM',
  COMPLETEDBYPHONE: 'COMPLETED_UPSTREAM',
  NOLONGERREQUIRED: 'CLOSED_UPSTREAM',
};

export interface QueuedAction extends DueAction {
  old_code_hash: string | null;
  code_renewed: boolean;
}

interface Finding {
  lease: Lease<QueuedAction>;
  known?: UpstreamCase;
  ending?: EndReason;
  requests?: ActionRequest[];
  failure?: Outcome;
}

const givingUp = (error: string): Record<string, string> => ({ problem: 'FAILED', problem_message: error });

/** Distributes the actions of cases that the survey services describe: lease, look up, then hand over. */
export class UpstreamDistribution {
  readonly queue: WorkQueue<QueuedAction>;

  constructor(private readonly context: Context) {
    const giveUp = { afterAttempts: context.settings.plans.maxAttempts, changes: givingUp };
    this.queue = upstreamQueue(context, { table: 'docket.actions', idType: 'uuid', giveUp });
  }

  async run(signal: AbortSignal): Promise<void> {
    const { services } = this.context;
    if (!services) return;
    const size = Math.ceil(services.settings.concurrency / LANES);
    const due = { where: `upstream and state <> 'CANCEL_SUBMITTED' and ${ANY_PRIORITY}`, orderBy: 'priority, due_at' };
    await drain({ lanes: LANES, signal }, async (onMore) => {
      const leases = await this.queue.claim(size, due);
      if (leases.length === size) onMore();
      if (leases.length > 0) await this.distribute(services, leases);
      return leases.length === size;
    });
  }

  private async distribute(services: SurveyServices, leases: Lease<QueuedAction>[]): Promise<void> {
    const { db } = this.context;
    const leaseOf = new Map(leases.map((lease) => [lease.row.id, lease]));
    const cleared = await db.transaction((tx) => this.clear(tx, leases));
    if (cleared.length === 0) return;
    const findings = await Promise.all(
      cleared.map((action) => this.investigate(services, action, leaseOf.get(action.id)!)),
    );
    await db.transaction((tx) => this.conclude(tx, findings));
  }

  /** Locks the actions whose leases still hold, cases first as everywhere, and returns those that may be sent. */
  private async clear(tx: Transaction, leases: Lease<QueuedAction>[]): Promise<Cleared<DueAction>[]> {
    const rows = await tx.rows<DueAction>(
      `select ${DUE_COLUMNS} from docket.actions a join docket.cases c on c.id = a.case_id
       where a.id = any($1) and a.lease = $2 order by c.id, a.id for no key update of c, a`,
      [leases.map(({ row }) => row.id), leases[0]?.token],
    );
    return new HandOver(this.context, tx).clear(rows);
  }

  private async investigate(
    services: SurveyServices,
    action: Cleared<DueAction>,
    lease: Lease<QueuedAction>,
  ): Promise<Finding> {
    try {
      let known = await services.case(action.caseId);
      const ending = ENDING_STATUSES[known.caseGroup.caseGroupStatus ?? ''];
      if (ending) return { lease, known, ending };
      const facts = await lookUp(services, action, known);
      if (action.type.renewsAccessCode) known = await this.withNewAccessCode(services, lease, known);
      return {
        lease,
        known,
        requests: upstreamRequests(action, { ...facts, case: known }, this.context.settings.timeZone),
      };
    } catch (cause) {
      const error = describeError(cause);
      const failure: Outcome =
        cause instanceof Undeliverable ? { kind: 'fail', error, changes: givingUp(error) } : { kind: 'retry', error };
      return { lease, failure };
    }
  }

  /**
   * Each request makes another code, and its answer can be lost. So the old code's hash is committed first:
   * a later attempt that finds a different code knows that the request worked.
   */
  private async withNewAccessCode(
    services: SurveyServices,
    lease: Lease<QueuedAction>,
    known: UpstreamCase,
  ): Promise<UpstreamCase> {
    const { code_renewed, old_code_hash } = lease.row;
    const codeHash = hash('sha256', known.iac ?? '');
    if (code_renewed || (old_code_hash !== null && old_code_hash !== codeHash)) return known;
    if (!(await this.queue.renew(lease, { old_code_hash: codeHash }))) throw new Error('The lease was lost');
    await services.issueAccessCode(lease.row.case_id);
    await this.queue.renew(lease, { code_renewed: true, old_code_hash: null });
    return services.case(lease.row.case_id);
  }

  private async conclude(tx: Transaction, findings: Finding[]): Promise<void> {
    // Its case may have ended, or its plan paused, while the services were answering.
    const cleared = await this.clear(
      tx,
      findings.map(({ lease }) => lease),
    );
    await rememberReferences(tx, findings);

    const requestsOf = new Map(findings.map(({ lease, requests }) => [lease.row.id, requests]));
    const parcels = cleared.flatMap((action) => {
      const requests = requestsOf.get(action.id);
      return requests ? { action, requests } : [];
    });
    await new HandOver(this.context, tx).send(parcels);

    const failures = findings.flatMap(({ lease, failure }) => (failure ? { lease, outcome: failure } : []));
    await announceActions(tx, await this.queue.settle(failures, tx));

    for (const reason of new Set(findings.map(({ ending }) => ending))) {
      const caseIds = findings.filter(({ ending }) => ending === reason).map(({ lease }) => lease.row.case_id);
      if (reason) await endCases(this.context, tx, withIds(caseIds), reason);
    }
  }
}

/** A notification names a case only by its ids. People look for it by its reference, and a cancel quotes its caseRef. */
async function rememberReferences(tx: Transaction, findings: Finding[]): Promise<void> {
  const cases = findings.flatMap(({ lease, known }) => {
    const values = [known?.caseGroup.sampleUnitRef, known?.caseRef, known?.sampleUnitType];
    const [reference, caseRef, type] = values.map((value) => value?.slice(0, 100).toWellFormed() || null);
    return reference ? { id: lease.row.case_id, reference, caseRef, type } : [];
  });
  await tx.run(
    `update docket.cases c set reference = k.reference, case_ref = k."caseRef", sample_unit_type = k.type
     from json_to_recordset($1) k(id uuid, reference text, "caseRef" text, type text)
     where c.id = any($2) and c.id = k.id and c.reference is null`,
    [JSON.stringify(cases), cases.map(({ id }) => id)],
  );
}

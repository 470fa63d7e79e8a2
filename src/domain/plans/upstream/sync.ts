import { nudge } from '../../../db/change-feed.js';
import { inBatches } from '../../../db/in-batches.js';
import { loadOne } from '../../../db/loaders.js';
import type { Lease, Outcome, WorkQueue } from '../../../db/work-queue.js';
import type { Exercise } from '../../../gateways/survey-services/answers.js';
import type { CaseEvent, SurveyServices } from '../../../gateways/survey-services/survey-services.js';
import { describeError } from '../../../support/errors.js';
import { endCasesInBatches } from '../cases/endings.js';
import { JOBS, type Context } from '../context.js';
import { upstreamQueue } from '../distribution/queue.js';

const BATCH_SIZE = 20;
const RECHECK_SECONDS = 60;

export interface ExerciseRow {
  id: string;
  starts_at: Date | null;
  ends_at: Date | null;
  failing_since: Date | null;
}

interface CaseEventRow {
  id: number;
  case_id: string;
  event: CaseEvent;
}

/** Keeps Docket and the survey services in step: follows exercises' dates, and posts case events. */
export class UpstreamSync {
  readonly findExercise: (id: string) => Promise<ExerciseRow | null>;
  private readonly exercises: WorkQueue<ExerciseRow>;
  private readonly events: WorkQueue<CaseEventRow>;

  constructor(private readonly context: Context) {
    const backOff = { firstSeconds: 1, maxSeconds: RECHECK_SECONDS };
    this.exercises = upstreamQueue(context, { table: 'docket.exercises', idType: 'uuid', backOff });
    this.events = upstreamQueue(context, { table: 'docket.case_events', idType: 'bigint' });
    this.findExercise = loadOne<ExerciseRow>({
      read: (ids) => context.db.rows('select * from docket.exercises where id = any($1)', [ids]),
      keyOf: (exercise) => exercise.id,
    });
  }

  async run(signal: AbortSignal): Promise<void> {
    const { services } = this.context;
    if (!services) return;
    await inBatches((limit) => this.checkExercises(services, limit, signal), signal, BATCH_SIZE);
    await inBatches((limit) => this.postEvents(services, limit), signal, BATCH_SIZE);
  }

  private async checkExercises(services: SurveyServices, limit: number, signal: AbortSignal): Promise<number> {
    const leases = await this.exercises.claim(limit);
    await Promise.all(
      leases.map((lease) =>
        services.exercise(lease.row.id, { fresh: true }).then(
          (exercise) => this.follow(lease, exercise, signal),
          (cause: unknown) => {
            const error = describeError(cause);
            const changes = { error, failing_since: lease.row.failing_since ?? new Date() };
            return this.exercises.settle([{ lease, outcome: { kind: 'retry', error, changes } }]);
          },
        ),
      ),
    );
    return leases.length;
  }

  /** Cases close only on a fresh answer, so an exercise that was extended a moment ago keeps them. */
  private async follow(lease: Lease<ExerciseRow>, exercise: Exercise, signal: AbortSignal): Promise<void> {
    const { db } = this.context;
    const { id, starts_at: oldStart } = lease.row;
    const starts_at = exercise.scheduledStartDateTime ?? new Date(0);
    const ends_at = exercise.scheduledEndDateTime ?? null;
    if (ends_at && ends_at <= new Date()) {
      await endCasesInBatches(this.context, { where: 'c.exercise_id = $1', values: [id] }, 'EXERCISE_ENDED', signal);
    }

    await db.transaction(async (tx) => {
      await tx.run('select from docket.exercises where id = $1 for no key update', [id]);
      const open = `from docket.cases where exercise_id = $1 and status = 'OPEN'`;
      const changes = { starts_at, ends_at, error: null, failing_since: null };
      const outcome: Outcome = (await tx.row(`select ${open} limit 1`, [id]))
        ? { kind: 'postpone', seconds: RECHECK_SECONDS, changes }
        : { kind: 'done', changes };
      const [settled] = await this.exercises.settle([{ lease, outcome }], tx);
      if (lease.row.failing_since) await this.exercises.forget(tx, [id]);
      if (!settled || oldStart?.getTime() === starts_at.getTime()) return;
      // Cases that only waited for the first answer are not late on that account.
      const since = oldStart ? 'now()' : 'arrived_at';
      await tx.run(`insert into docket.case_arrivals select id, greatest(${since}, $2) ${open}`, [id, starts_at]);
      await nudge(tx, JOBS.execution);
    });
  }

  private async postEvents(services: SurveyServices, limit: number): Promise<number> {
    const { db } = this.context;
    const leases = await this.events.claim(limit);
    if (leases.length === 0) return 0;
    const errors = await Promise.all(
      leases.map(({ row }) => services.postCaseEvent(row.case_id, row.event).then(() => undefined, describeError)),
    );
    const posted = leases.filter((_, index) => errors[index] === undefined).map(({ row }) => row.id);
    await db.run('delete from docket.case_events where id = any($1)', [posted]);
    await this.events.forget(db, posted);
    await this.events.settle(
      leases.flatMap((lease, index) => {
        const error = errors[index];
        return error === undefined ? [] : { lease, outcome: { kind: 'retry', error } };
      }),
    );
    return leases.length;
  }
}

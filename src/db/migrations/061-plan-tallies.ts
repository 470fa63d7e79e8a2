import { Migration } from '@mikro-orm/migrations';

/**
 * Each statement appends how it changed the number of rows in each group. A sum of these is exact and costs nothing
 * like a count, and writers never wait for each other on a counter. Upkeep folds the changes together.
 */
function tally(table: string, tallies: string, groups: string): string {
  const record = (changes: string): string =>
    `insert into docket.${tallies} select ${groups}, sum(change) from (${changes}) changes
     group by ${groups} having sum(change) <> 0;`;
  const added = 'select *, 1 as change from new_rows';
  return `
    create function docket.tally_${table}() returns trigger language plpgsql as $body$ begin
      if tg_op = 'INSERT' then ${record(added)}
      else ${record(`${added} union all select *, -1 from old_rows`)}
      end if;
      return null;
    end $body$;
    create trigger tally_inserts after insert on docket.${table}
      referencing new table as new_rows execute function docket.tally_${table}();
    create trigger tally_updates after update on docket.${table}
      referencing old table as old_rows new table as new_rows execute function docket.tally_${table}();
    create index on docket.${tallies} (plan_id);
    create index on docket.${tallies} (plan_id) where not folded;`;
}

const hourOf = (column: string): string => `date_bin('1 hour', ${column}, 'epoch')`;

export class PlanTallies extends Migration {
  override up(): void {
    this.addSql(`
      create table docket.action_tallies (
        plan_id uuid not null,
        rule_id uuid,
        action_type text not null,
        state text not null,
        problem text,
        distributed_hour timestamptz,
        count int not null,
        folded boolean not null default false
      );
      create index on docket.action_tallies (rule_id);
      ${tally('actions', 'action_tallies', `plan_id, rule_id, action_type, state, problem, ${hourOf('distributed_at')}`)}

      create table docket.case_tallies (
        plan_id uuid not null,
        status text not null,
        ended_hour timestamptz,
        count int not null,
        folded boolean not null default false
      );
      ${tally('cases', 'case_tallies', `plan_id, status, ${hourOf('ended_at')}`)}
    `);
  }
}

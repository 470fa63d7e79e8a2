import { Migration } from '@mikro-orm/migrations';

export class Messages extends Migration {
  override up(): void {
    this.addSql(`
      create table docket.messages (
        id uuid primary key default gen_random_uuid(),
        position bigint generated always as identity unique,
        kind text not null constraint known_kind check (kind in ('CONFIRMATION', 'BULK')),
        status text not null default 'PENDING' constraint known_status
          check (status in ('PENDING', 'HELD', 'SENT', 'DELIVERED', 'FAILED', 'CANCELLED')),
        source_type text not null,
        source_id text collate "C" not null,
        template_id text collate "C",
        owner text,
        reason text,
        created_at timestamptz not null default now(),
        due_at timestamptz default now(),
        lease uuid,
        attempt_count int not null default 0,
        -- When a send began that Notify may or may not have taken.
        doubt_since timestamptz,
        -- Once set, the message is never sent or sent again.
        cancel_reason text,
        notify_id uuid,
        -- E-mails that failed before a retry: their records and receipts no longer count.
        failed_notify_ids uuid[] not null default '{}',
        receipt text,
        sent_at timestamptz,
        finished_at timestamptz,
        purged_at timestamptz,
        constraint due_while_pending check ((status = 'PENDING') = (due_at is not null)),
        constraint sendable_while_pending check (status <> 'PENDING' or template_id is not null),
        constraint finished_when_final
          check ((status in ('DELIVERED', 'FAILED', 'CANCELLED')) = (finished_at is not null))
      );
      create index messages_lanes on docket.messages (kind, template_id, due_at) where due_at is not null;
      create index on docket.messages (source_id, source_type);
      create index on docket.messages (status, position);
      create index on docket.messages (position) where source_type = 'REPORT';
      create index on docket.messages (position) where kind = 'CONFIRMATION';
      create index on docket.messages (status, position) where kind = 'CONFIRMATION';
      create index messages_waiting on docket.messages (kind, created_at) where status = 'PENDING';
      create index messages_to_review on docket.messages (status, created_at)
        where status in ('HELD', 'FAILED') and cancel_reason is null and purged_at is null;
      create index messages_to_purge on docket.messages (coalesce(finished_at, sent_at))
        where coalesce(finished_at, sent_at) is not null and purged_at is null;

      create table docket.message_contents (
        message_id uuid primary key,
        recipient text,
        personalisation jsonb not null,
        untrusted_keys text[] not null default '{}',
        subject text,
        body text
      );
      -- A hash index slows down when one address repeats, and a plain one refuses very long text.
      create index on docket.message_contents (hashtext(lower(recipient)));

      create table docket.message_pauses (
        id uuid primary key default gen_random_uuid(),
        cause text not null constraint known_cause check (cause in ('ADMIN', 'MISCONFIGURATION', 'DAILY_LIMIT')),
        template_id text,
        reason text not null,
        since timestamptz not null default now(),
        probe_at timestamptz,
        constraint only_admins_resume_their_own check ((cause = 'ADMIN') = (probe_at is null))
      );
      create unique index on docket.message_pauses (cause, coalesce(template_id, ''));

      create table docket.message_days (
        day date primary key,
        used int not null,
        granted int not null
      );
    `);

    // Exact counts without a scan. Writers only append, so none waits for another; a job folds the rows.
    this.addSql(`
      create table docket.message_tallies (
        kind text not null,
        source_type text not null,
        status text not null,
        sent_hour timestamptz not null,
        count bigint not null,
        folded boolean not null default false
      );
      create unique index on docket.message_tallies (sent_hour, kind, source_type, status) where folded;
      create index on docket.message_tallies (sent_hour) where not folded;

      create function docket.hour_of(at timestamptz) returns timestamptz language sql stable
        as $$ select coalesce(date_trunc('hour', at, 'UTC'), '-infinity') $$;

      create function docket.tally_messages() returns trigger language plpgsql as $$
      begin
        if tg_op = 'UPDATE' then
          insert into docket.message_tallies
          select kind, source_type, status, docket.hour_of(sent_at), sum(change)
          from (select kind, source_type, status, sent_at, 1 as change from new_rows
                union all select kind, source_type, status, sent_at, -1 from old_rows) changes
          group by 1, 2, 3, 4 having sum(change) <> 0;
        else
          insert into docket.message_tallies
          select kind, source_type, status, docket.hour_of(sent_at), count(*) * case tg_op when 'INSERT' then 1 else -1 end
          from changed_rows group by 1, 2, 3, 4;
        end if;
        return null;
      end $$;

      create trigger tally_inserts after insert on docket.messages
        referencing new table as changed_rows execute function docket.tally_messages();
      create trigger tally_updates after update on docket.messages
        referencing old table as old_rows new table as new_rows execute function docket.tally_messages();
      create trigger tally_deletes after delete on docket.messages
        referencing old table as changed_rows execute function docket.tally_messages();
    `);
  }
}

import { Migration } from '@mikro-orm/migrations';

export class Plans extends Migration {
  override up(): void {
    this.addSql(`
      -- A version 7 UUID: ids sort by age, so they page lists, and bulk inserts touch only the end of each index.
      create function docket.ordered_uuid() returns uuid language sql volatile return (
        overlay(lpad(to_hex((date_part('epoch', clock_timestamp()) * 4096000)::bigint), 15, '0') placing '7' from 13 for 0)
        || right(gen_random_uuid()::text, 17))::uuid;

      create function docket.as_decimal(value text) returns numeric language sql immutable parallel safe return case
        when value ~ '^-{0,1}£{0,1}([0-9]{1,3}([, ][0-9]{3})+|[0-9]+)([.][0-9]+){0,1}([eE][-+]{0,1}[0-9]{1,2}){0,1}%{0,1}$'
          then translate(value, '£, %', '')::numeric end;

      -- The point in 1.200 may mark thousands or a fraction.
      create function docket.as_number(value text) returns numeric language sql immutable parallel safe return case
        when value !~ '^-{0,1}£{0,1}[1-9][0-9]{0,2}[.][0-9]{3}$' then docket.as_decimal(value) end;

      -- Null if there is no such day, where a cast would fail.
      create function docket.calendar_day(y int, m int, d int) returns date language sql immutable parallel safe return case
        when y < 1 or m not between 1 and 12 then null
        when date_part('day', make_date(y, m, 1) + (d - 1)) = d then make_date(y, m, d) end;

      -- With day_first null, a date that reads both ways, such as 5/3/27, is no date.
      create function docket.as_day(value text, day_first boolean) returns date language plpgsql immutable parallel safe as $body$
      declare
        months constant text[] := '{jan,feb,mar,apr,may,jun,jul,aug,sep,oct,nov,dec}';
        parts text[] := regexp_match(value, '^([0-9]{4})[-/.]([0-9]{1,2})[-/.]([0-9]{1,2})($|[T ])');
        year int;
        by_day date;
        by_month date;
      begin
        if parts is not null then return docket.calendar_day(parts[1]::int, parts[2]::int, parts[3]::int); end if;
        parts := regexp_match(lower(value), '^([0-9]{1,2}|[a-z]{3,9})[-/. ]([0-9]{1,2}|[a-z]{3,9}),{0,1}[-/. ]([0-9]{4}|[0-9]{2})($| )');
        year := parts[3]::int + case when length(parts[3]) = 4 then 0 when parts[3]::int < 50 then 2000 else 1900 end;
        if parts[1] ~ '^[a-z]' then parts := array[parts[2], parts[1]]; end if;
        if parts is null or parts[1] ~ '^[a-z]' then return null; end if;
        if parts[2] ~ '^[a-z]' then
          return docket.calendar_day(year, array_position(months, left(parts[2], 3)), parts[1]::int);
        end if;
        by_day := docket.calendar_day(year, parts[2]::int, parts[1]::int);
        by_month := docket.calendar_day(year, parts[1]::int, parts[2]::int);
        return case when day_first then by_day when not day_first then by_month
                    when by_day <> by_month then null else coalesce(by_day, by_month) end;
      end $body$;

      create table docket.action_types (
        name text primary key,
        description text not null,
        handler text not null constraint known_handler check (handler in ('PRINTER', 'NOTIFY', 'FIELD')),
        can_cancel boolean not null default true,
        response_required boolean not null default false,
        renews_access_code boolean not null default false,
        notify_template_id uuid,
        placeholders jsonb not null default '[]'
      );
      insert into docket.action_types (name, description, handler, can_cancel) values
        ('BSNOT', 'Enrolment invitation letter', 'PRINTER', false),
        ('BSREM', 'Enrolment reminder letter', 'PRINTER', false),
        ('BSSNE', 'Business survey reminder', 'NOTIFY', false),
        ('SOCIALSNE', 'Social survey reminder', 'NOTIFY', false),
        ('BSNL', 'Business notification letter', 'PRINTER', true),
        ('BSRL', 'Business reminder letter', 'PRINTER', true),
        ('BSNE', 'Business notification e-mail', 'NOTIFY', true),
        ('BSRE', 'Business reminder e-mail', 'NOTIFY', true),
        ('BSNUE', 'Business nudge e-mail', 'NOTIFY', true),
        ('BSNUL', 'Business nudge letter', 'NOTIFY', true),
        ('SOCIALPRENOT', 'Social advance letter', 'PRINTER', true),
        ('SOCIALNOT', 'Social invitation letter', 'PRINTER', true),
        ('SOCIALREM', 'Social reminder letter', 'PRINTER', true),
        ('SOCIALICF', 'Field visit to an incomplete case', 'FIELD', true);
      update docket.action_types set renews_access_code = true where name = 'SOCIALREM';

      create table docket.action_plans (
        id uuid primary key default gen_random_uuid(),
        number int generated always as identity unique,
        name text not null constraint plan_name_is_unique unique,
        description text not null,
        created_by text not null,
        selectors jsonb not null default '{}',
        status text not null default 'ACTIVE'
          constraint known_status check (status in ('ACTIVE', 'PAUSED', 'CLOSING', 'CLOSED')),
        survey_ref text,
        survey_name text,
        exercise_ref text,
        return_by date,
        period_start date,
        period_end date,
        completes_on_record_submit boolean not null default true,
        created_at timestamptz not null default now(),
        last_run_at timestamptz,
        constraint whole_period check ((period_start is null) = (period_end is null) and period_start <= period_end)
      );
      create index on docket.action_plans (id) where status = 'CLOSING';

      -- A plan's cases share one spelling of each attribute's name: the first that it saw.
      create table docket.plan_attributes (
        plan_id uuid references docket.action_plans,
        key text,
        name text not null,
        primary key (plan_id, key)
      );

      create table docket.action_rules (
        id uuid primary key default gen_random_uuid(),
        plan_id uuid not null references docket.action_plans,
        action_type text not null references docket.action_types,
        name text not null,
        description text not null,
        trigger_at timestamptz not null,
        priority int not null default 3 constraint known_priority check (priority between 1 and 5),
        filters jsonb not null default '[]',
        status text not null default 'SCHEDULED'
          constraint known_status check (status in ('SCHEDULED', 'FIRING', 'FIRED', 'MISSED', 'SKIPPED', 'FAILED')),
        fired_at timestamptz,
        open_until timestamptz,
        last_case_id uuid,
        cases_done int not null default 0,
        cases_total int not null default 0,
        failures int not null default 0,
        retry_at timestamptz,
        error text,
        constraint fired_rule_has_window check (status not in ('FIRING', 'FIRED') or open_until is not null)
      );
      create index on docket.action_rules (plan_id, trigger_at);
      create index on docket.action_rules (status, trigger_at);

      create table docket.plan_jobs (
        id uuid primary key default docket.ordered_uuid(),
        plan_id uuid not null references docket.action_plans,
        rule_id uuid not null references docket.action_rules on delete cascade,
        created_by text not null,
        state text not null default 'SUBMITTED'
          constraint known_state check (state in ('SUBMITTED', 'COMPLETED', 'FAILED')),
        actions_created int not null default 0,
        created_at timestamptz not null default now(),
        updated_at timestamptz not null default now()
      );
      create index on docket.plan_jobs (plan_id, id);
      create unique index on docket.plan_jobs (rule_id) where state = 'SUBMITTED';

      -- Dates are null until the exercise service has answered.
      create table docket.exercises (
        id uuid primary key,
        starts_at timestamptz,
        ends_at timestamptz,
        error text,
        failing_since timestamptz,
        due_at timestamptz default now(),
        lease uuid,
        attempt_count int not null default 0
      );
      create index on docket.exercises (due_at);

      -- A case with an exercise is described by the survey services. Any other carries its own details.
      create table docket.cases (
        id uuid primary key default docket.ordered_uuid(),
        plan_id uuid not null references docket.action_plans,
        reference text collate "C",
        status text not null default 'OPEN' constraint known_status check (status in ('OPEN', 'COMPLETED', 'CLOSED')),
        details jsonb not null default '{}',
        attributes jsonb not null default '{}',
        exercise_id uuid references docket.exercises,
        case_ref text,
        party_id uuid,
        sample_unit_id uuid,
        sample_unit_type text,
        arrived_at timestamptz not null default now(),
        ended_at timestamptz,
        end_reason text,
        purged_at timestamptz,
        constraint has_reference_or_exercise check (reference is not null or exercise_id is not null),
        constraint ended_has_time check ((status = 'OPEN') = (ended_at is null))
      );
      create unique index on docket.cases (plan_id, reference) where exercise_id is null;
      create index on docket.cases (reference);
      create index on docket.cases (plan_id, status, id);
      create index on docket.cases (plan_id, id);
      create index on docket.cases (exercise_id) where exercise_id is not null and status = 'OPEN';
      create index on docket.cases ((details ->> 'companyNumber')) where details ->> 'companyNumber' is not null;
      create index on docket.cases ((details ->> 'recordKey')) where details ->> 'recordKey' is not null;
      create index on docket.cases (lower(details ->> 'emailAddress')) where details ->> 'emailAddress' is not null;
      create index on docket.cases (ended_at) where ended_at is not null and purged_at is null;

      -- New and changed cases that plan execution has yet to compare with the rules that have already fired.
      create table docket.case_arrivals (
        case_id uuid not null,
        at timestamptz not null default now()
      );
      create index on docket.case_arrivals (at);

      -- No foreign keys: checking them row by row would take longer than a rule's whole insert. Plans, cases and types
      -- are never deleted, and a rule is deleted only while it has no actions.
      create table docket.actions (
        id uuid primary key default docket.ordered_uuid(),
        case_id uuid not null,
        plan_id uuid not null,
        rule_id uuid,
        lease uuid,
        created_at timestamptz not null default now(),
        updated_at timestamptz not null default now(),
        distributed_at timestamptz,
        due_at timestamptz default now(),
        attempt_count int not null default 0,
        priority int not null constraint known_priority check (priority between 1 and 5),
        upstream boolean not null,
        action_type text not null,
        created_by text not null default 'SYSTEM',
        state text collate "C" not null default 'SUBMITTED',
        route text,
        situation text,
        problem text,
        problem_message text,
        old_code_hash text,
        code_renewed boolean not null default false,
        constraint one_action_per_case_and_rule unique (case_id, rule_id),
        constraint only_waiting_work_is_due check (due_at is null or state in ('SUBMITTED', 'CANCEL_SUBMITTED'))
      );
      create index on docket.actions (coalesce(rule_id, plan_id), id);
      create index on docket.actions (state, id) where state <> 'COMPLETED';
      create index on docket.actions (problem, id) where problem is not null;
      create index on docket.actions (priority, due_at)
        where due_at is not null and (not upstream or state = 'CANCEL_SUBMITTED');
      create index on docket.actions (priority, due_at) where due_at is not null and upstream and state <> 'CANCEL_SUBMITTED';

      -- What happened to an action besides being made and distributed.
      create table docket.action_events (
        action_id uuid,
        id bigint generated always as identity,
        at timestamptz not null default now(),
        event text not null,
        state text not null,
        situation text,
        primary key (action_id, id)
      );

      -- Events waiting to be posted to the case service.
      create table docket.case_events (
        id bigint generated always as identity primary key,
        case_id uuid not null,
        event jsonb not null,
        created_at timestamptz not null default now(),
        due_at timestamptz default now(),
        lease uuid,
        attempt_count int not null default 0
      );
      create index on docket.case_events (due_at);

      create table docket.management_reports (
        id bigint generated always as identity primary key,
        created_at timestamptz not null default now(),
        row_count int not null,
        rows json not null
      );
    `);
  }
}

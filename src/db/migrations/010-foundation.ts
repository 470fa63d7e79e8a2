import { Migration } from '@mikro-orm/migrations';

export class Foundation extends Migration {
  override up(): void {
    this.addSql(`
      create table docket.installation (id uuid primary key default gen_random_uuid());
      insert into docket.installation default values;

      create table docket.api_keys (
        id uuid primary key default gen_random_uuid(),
        position bigint generated always as identity unique,
        name text not null,
        secret_hash text not null unique,
        permissions text[] not null,
        tables text[],
        created_at timestamptz not null default now(),
        revoked_at timestamptz
      );

      create table docket.sign_in_links (
        secret_hash text primary key,
        expires_at timestamptz not null
      );

      create table docket.staff_sessions (
        id uuid primary key default gen_random_uuid(),
        secret_hash text not null unique,
        subject text not null,
        name text not null,
        role text not null constraint known_role check (role in ('VIEWER', 'OPERATOR', 'ADMIN')),
        expires_at timestamptz not null
      );

      create table docket.audit_entries (
        id bigint generated always as identity primary key,
        at timestamptz not null default now(),
        actor_id text not null,
        actor_name text not null,
        action text not null,
        subject text,
        outcome text not null constraint known_outcome check (outcome in ('STARTED', 'DONE', 'REFUSED', 'FAILED'))
      );
      create index on docket.audit_entries (at);
      create index on docket.audit_entries (action, id);
      create index on docket.audit_entries (actor_id, id);

      create table docket.schedules (
        name text primary key,
        description text not null,
        timing text not null,
        irreversible boolean not null,
        paused boolean not null default false,
        run_requested boolean not null default false,
        next_run_at timestamptz not null,
        last_started_at timestamptz,
        last_succeeded_at timestamptz,
        last_error text
      ) with (fillfactor = 30);

      create table docket.attempts (
        id bigint generated always as identity,
        queue text not null,
        item_id text not null,
        at timestamptz not null,
        error text,
        primary key (queue, item_id, id)
      );

      create table docket.idempotency_keys (
        id text primary key,
        input_hash text not null,
        result text,
        created_at timestamptz not null default now()
      );
      create index on docket.idempotency_keys (created_at);

      create table docket.token_buckets (
        name text primary key,
        tokens float8 not null,
        taken float8 not null default 0,
        refilled_at timestamptz not null default clock_timestamp()
      );

      create table docket.outbox (
        id bigint generated always as identity primary key,
        route jsonb not null,
        content_type text not null,
        message_id text not null,
        body text not null,
        created_at timestamptz not null default now(),
        due_at timestamptz default now(),
        lease uuid,
        attempt_count int not null default 0
      );
    `);
  }
}

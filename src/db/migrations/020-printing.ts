import { Migration } from '@mikro-orm/migrations';

export class Printing extends Migration {
  override up(): void {
    this.addSql(`
      create table docket.print_templates (
        name text primary key,
        version int not null
      );

      create table docket.print_template_versions (
        name text not null references docket.print_templates,
        version int not null,
        content text not null,
        header text,
        separator text not null,
        saved_at timestamptz not null default now(),
        saved_by text not null,
        primary key (name, version)
      );

      create table docket.print_mappings (
        action_type text primary key,
        template_name text not null references docket.print_templates,
        file_name_prefix text not null,
        updated_at timestamptz not null default now()
      );

      -- Wide, and left alone by exports. A purge empties the row but keeps it, so a replayed action cannot print again.
      create table docket.print_requests (
        id bigint generated always as identity primary key,
        action_id uuid not null unique,
        received_at timestamptz not null default now(),
        action_type text,
        reference text collate "C",
        email_address text,
        data json
      );
      create index on docket.print_requests (reference) where reference is not null;

      -- Narrow, because every export rewrites it. Foreign keys would add a query for each letter.
      create table docket.print_states (
        request_id bigint primary key,
        changed_at timestamptz not null default now(),
        file_id uuid,
        wants_feedback boolean not null,
        status text collate "C" not null default 'WAITING'
          constraint known_status check (status in ('WAITING', 'HELD', 'CANCELLED', 'EXPORTED')),
        hold_reason text,
        constraint exported_into_a_file check ((status = 'EXPORTED') = (file_id is not null)),
        constraint held_for_a_reason check ((status = 'HELD') = (hold_reason is not null))
      ) with (autovacuum_vacuum_scale_factor = 0.02, autovacuum_vacuum_insert_scale_factor = 0.02);
      create index on docket.print_states (status, request_id) where status <> 'EXPORTED';
      create index on docket.print_states (file_id, request_id) where file_id is not null;

      -- The left join lets Postgres skip the wide table when a query does not need it.
      create view docket.print_letters as
        select request_id as id, action_id, action_type, reference, received_at, status, hold_reason, changed_at, file_id
        from docket.print_states left join docket.print_requests on id = request_id;

      create table docket.export_jobs (
        id uuid primary key default gen_random_uuid(),
        position bigint generated always as identity unique,
        status text not null default 'QUEUED'
          constraint known_status check (status in ('QUEUED', 'RENDERING', 'SENDING', 'SUCCEEDED', 'FAILED')),
        last_request_id bigint,
        mappings jsonb,
        rendered boolean not null default false,
        rows_total int not null default 0,
        rows_done int not null default 0,
        rows_held int not null default 0,
        created_at timestamptz not null default now(),
        finished_at timestamptz,
        due_at timestamptz default now(),
        lease uuid,
        attempt_count int not null default 0
      );
      create unique index one_export_at_a_time on docket.export_jobs (status) where status in ('QUEUED', 'RENDERING');
      create index on docket.export_jobs (due_at) where due_at is not null;
      create index on docket.export_jobs (status, position);

      create table docket.export_files (
        id uuid primary key default gen_random_uuid(),
        position bigint generated always as identity unique,
        job_id uuid not null references docket.export_jobs,
        file_group text not null,
        template_name text not null,
        template_version int not null,
        stem text not null,
        name text not null,
        status text not null default 'RENDERING' constraint known_status
          check (status in ('RENDERING', 'QUEUED', 'SENDING', 'SUCCEEDED', 'FAILED', 'UNCERTAIN')),
        row_count int not null default 0,
        size_bytes bigint,
        sha256 text,
        manifest text,
        parts_sent int not null default 0,
        temporary_names jsonb not null default '[]',
        renaming_from text,
        last_error text,
        reported boolean not null default false,
        created_at timestamptz not null default now(),
        sent_at timestamptz,
        due_at timestamptz,
        lease uuid,
        attempt_count int not null default 0,
        unique (job_id, file_group, template_name),
        foreign key (template_name, template_version) references docket.print_template_versions,
        constraint stored_before_sending check ((status = 'RENDERING') = (sha256 is null)),
        constraint due_while_unsent check ((status in ('QUEUED', 'SENDING')) = (due_at is not null)),
        constraint sent_at_some_time check (status <> 'SUCCEEDED' or sent_at is not null)
      );
      -- Some SFTP servers ignore letter case.
      create unique index on docket.export_files (lower(stem));
      create index on docket.export_files (due_at) where due_at is not null;
      create index on docket.export_files (status, position);
      create index on docket.export_files (sent_at);

      create table docket.export_chunks (
        file_id uuid not null references docket.export_files on delete cascade,
        position bigint not null,
        bytes bytea not null,
        primary key (file_id, position)
      );
      -- Compressing a chunk takes longer than rendering it.
      alter table docket.export_chunks alter bytes set storage external;
    `);
  }
}

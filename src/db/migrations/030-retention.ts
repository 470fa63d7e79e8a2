import { Migration } from '@mikro-orm/migrations';

export class Retention extends Migration {
  override up(): void {
    this.addSql(`
      create table docket.retention_runs (
        id uuid primary key default gen_random_uuid(),
        position bigint generated always as identity unique,
        status text not null default 'QUEUED'
          constraint known_status check (status in ('QUEUED', 'RUNNING', 'SUCCEEDED', 'FAILED')),
        trigger text not null constraint known_trigger check (trigger in ('SCHEDULE', 'REQUEST', 'REST')),
        only_rule jsonb,
        rows_deleted bigint not null default 0,
        outcomes jsonb not null default '[]',
        created_at timestamptz not null default now(),
        started_at timestamptz,
        finished_at timestamptz,
        constraint finished_when_over check ((finished_at is not null) = (status in ('SUCCEEDED', 'FAILED')))
      );
      create index on docket.retention_runs (position) where finished_at is null;
      create unique index on docket.retention_runs (status) where status = 'QUEUED' and only_rule is null;

      create table docket.bank_holidays (
        division text not null,
        year int not null,
        dates date[] not null,
        fetched_at timestamptz not null default now(),
        primary key (division, year)
      );
    `);
  }
}

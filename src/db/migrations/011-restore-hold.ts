import { Migration } from '@mikro-orm/migrations';

export class RestoreHold extends Migration {
  override up(): void {
    this.addSql(`
      -- A restore from a dump makes new tables, or uses another server, so it cannot keep this value.
      create function docket.fingerprint() returns text language sql stable as $$
        select concat_ws('/', system_identifier, database.oid, 'docket.installation'::regclass::oid)
        from pg_control_system(), pg_database database where datname = current_database()
      $$;

      alter table docket.installation add checked_fingerprint text;
      update docket.installation set checked_fingerprint = docket.fingerprint();

      create view docket.restore_hold as
        select from docket.installation where checked_fingerprint is distinct from docket.fingerprint();
    `);
  }
}

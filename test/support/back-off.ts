/** Makes every wait after a failure last an hour, so that an attempt comes only when the test makes it due. */
export function stretchBackOff(docket, table: string) {
  return docket.sql(
    `create function public.stretch() returns trigger language plpgsql as
       $$ begin new.due_at = new.due_at + interval '1 hour'; return new; end $$;
     create trigger stretch before update of due_at on docket.${table} for each row
       when (new.lease is null and new.due_at > now() and new.due_at is distinct from old.due_at)
       execute function public.stretch()`,
  );
}

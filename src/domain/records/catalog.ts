import type { Sql } from '../../db/sql.js';
import { ServiceConfigError, type ServiceConfig } from './service-config.js';
import { holdsTime, SUBMITTED_AT, Table, type TableStructure } from './table.js';

const columnNames = (table: string, numbers: string): string => `array(
  select attname from unnest(${numbers}) with ordinality listed(number, position)
  join pg_attribute on attrelid = ${table} and attnum = number order by position)`;

const STRUCTURES = `
  select distinct on (c.relname) c.oid::text as id, c.relname as name, format('%I.%I', n.nspname, c.relname) as "sqlName",
    (select coalesce(json_agg(json_build_object(
        'name', attname,
        'type', format_type(coalesce(nullif(typbasetype, 0), atttypid), -1),
        'maxLength', case when typname in ('varchar', 'bpchar') and atttypmod > 0 then atttypmod - 4 end,
        'indexed', exists (select from pg_index
          where indrelid = c.oid and indkey[0] = attnum and indisvalid and indpred is null)) order by attnum), '[]')
      from pg_attribute join pg_type on pg_type.oid = atttypid
      where attrelid = c.oid and attnum > 0 and not attisdropped) as columns,
    coalesce((select to_json(${columnNames('c.oid', 'conkey')})
      from pg_constraint where conrelid = c.oid and contype = 'p'), '[]') as "primaryKey",
    (select coalesce(json_object_agg(name, ${columnNames('c.oid', 'numbers')} order by name), '{}') from (
      select conname, conkey from pg_constraint where conrelid = c.oid
      union select relname, indkey::int2[] from pg_index join pg_class on oid = indexrelid
      where indrelid = c.oid and indisunique) guard(name, numbers)) as constraints,
    array(select json_build_object('id', conrelid, 'query', format('select from %s referrer where %s', conrelid::regclass, (
        select string_agg(format('referrer.%I = t.%I', theirs, ours), ' and ')
        from unnest(${columnNames('conrelid', 'conkey')}, ${columnNames('confrelid', 'confkey')}) pair(theirs, ours))))
      from pg_constraint where confrelid = c.oid and conrelid <> c.oid and confdeltype in ('a', 'r') order by oid) as referrers,
    c.relhasrules or exists (select from pg_trigger where tgrelid = c.oid and not tgisinternal) as "hasTriggers"
  from pg_class c join pg_namespace n on n.oid = c.relnamespace
  where c.relname = any($1) and c.relkind = 'r' and n.nspname = any(current_schemas(false)) and n.nspname <> 'docket'
  order by c.relname, array_position(current_schemas(false), n.nspname)`;

/** Those of the service's tables that exist, as they are now, in the configuration's order. */
export async function readTables(sql: Sql, { tables, rules }: ServiceConfig): Promise<Table[]> {
  const names = [...new Set([...tables.map(({ name }) => name), ...rules.map(({ table }) => table)])];
  const structures = await sql.rows<TableStructure>(STRUCTURES, [names]);
  return structures
    .sort((a, b) => names.indexOf(a.name) - names.indexOf(b.name))
    .map((structure) => {
      const config = tables.find(({ name }) => name === structure.name);
      return new Table(
        structure,
        config,
        rules.filter(({ table }) => table === structure.name),
      );
    });
}

/** Throws unless every table and column that the configuration names is really there. */
export function checkConfig(config: ServiceConfig, tables: Table[]): void {
  const problems = new Set<string>();
  const inspect = (
    name: string,
    check: (table: Table, report: (key: string, problem: string) => void) => void,
  ): void => {
    const report = (key: string, problem: string): void => void problems.add(`table ${name}, ${key}: ${problem}`);
    const table = tables.find((candidate) => candidate.name === name);
    if (table) check(table, report);
    else report('tableName', 'the database has no such table (a view or a partitioned table will not do)');
  };

  for (const { name, selectable, lookups } of config.tables) {
    inspect(name, ({ columns }, report) => {
      const named = { selectableProps: selectable.filter((column) => column !== '*'), additionalGetResources: lookups };
      for (const [key, names] of Object.entries(named)) {
        for (const column of names) if (!columns.has(column)) report(key, `there is no column ${column}`);
      }
    });
  }
  for (const { table, anchor, filter } of config.rules) {
    inspect(table, ({ columns }, report) => {
      const column = columns.get(anchor);
      if (!column) report('dataRetentionDateType', `there is no column ${anchor}`);
      else if (!holdsTime(column))
        report('dataRetentionDateType', `${anchor} is ${column.type}, not a date or timestamp`);
      if (filter !== 'all' && !columns.has(SUBMITTED_AT))
        report('dataRetentionFilter', `${filter} needs a ${SUBMITTED_AT} column`);
    });
  }
  if (problems.size > 0) throw new ServiceConfigError(config.file, [...problems]);
}

import { DateTime } from 'luxon';
import pg from 'pg';
import type { Zone } from '../retention/days.js';

const { builtins } = pg.types;
const WHOLE_HOUR_TIMESTAMP = /^(\d{4}-\d\d-\d\d) (\d\d)(:\d\d:\d\d)\.?(\d{0,3})\d*([+-]\d\d)$/;

const parseTimestamp = pg.types.getTypeParser(builtins.TIMESTAMPTZ) as (text: string) => Date | number;

/** Turns a value of the given type, as Postgres prints it, into JSON. */
export function jsonWriter(type: number, zone: Zone): (text: string) => string {
  switch (type) {
    case builtins.JSON:
    case builtins.JSONB:
    case builtins.INT2:
    case builtins.INT4:
      return String;
    case builtins.DATE:
      return JSON.stringify;
    case builtins.TIMESTAMPTZ:
      return timestampJson;
    case builtins.TIMESTAMP:
      return (text) => JSON.stringify(DateTime.fromSQL(text, { zone: zone.name }).toJSDate());
    default: {
      const parse = pg.types.getTypeParser(type) as (text: string) => unknown;
      return (text) => JSON.stringify(parse(text));
    }
  }
}

/** Going through a Date was the largest cost of Docket's own in a read, and most times need only their hour moved. */
function timestampJson(text: string): string {
  const [, date, hour, rest, milliseconds = '', offset] = WHOLE_HOUR_TIMESTAMP.exec(text) ?? [];
  const utcHour = Number(hour) - Number(offset);
  return utcHour >= 0 && utcHour < 24
    ? `"${date}T${String(utcHour).padStart(2, '0')}${rest}.${milliseconds.padEnd(3, '0')}Z"`
    : JSON.stringify(parseTimestamp(text));
}

import type { Sql } from '../../../db/sql.js';
import type { CaseDraft } from './drafts.js';

export interface LostZeros {
  /** As given. */
  reference: string;
  field: 'reference' | 'accessCode';
  /** The reference of the case that it resembles. */
  stored: string;
}

const UNPADDED = /^[1-9]\d*$/;
const PLAN_CASES = 'docket.cases c where c.plan_id = $1 and c.exercise_id is null';

/**
 * A spreadsheet that opens and saves a CSV file drops the zeros from the front of numbers. Loading that file again would
 * make a second, open case for someone who has already answered, or spoil an access code. Gives a function to find both.
 */
export async function lostZerosFinder(
  sql: Sql,
  planId: string,
): Promise<(drafts: CaseDraft[]) => Promise<LostZeros[]>> {
  const { widths, paddedCodes } = await sql.one<{ widths: number[]; paddedCodes: boolean }>(
    `select array(select distinct length(reference) from ${PLAN_CASES} and reference like '0%') as widths,
            exists(select from ${PLAN_CASES} and details ->> 'accessCode' ~ '^0[0-9]+$') as "paddedCodes"`,
    [planId],
  );
  return async (drafts) => {
    if (widths.length === 0 && !paddedCodes) return [];
    const numbers = drafts.map(({ reference }) => reference).filter((reference) => UNPADDED.test(reference));
    const coded = drafts.filter(({ details }) => UNPADDED.test(details.accessCode ?? ''));
    return sql.rows(
      `select given as reference, 'reference' as field, twin.reference as stored
       from unnest($2::text[]) given, unnest($3::int[]) width,
            lateral (select reference from ${PLAN_CASES} and reference = lpad(given, width, '0') limit 1) twin
       where width > length(given) and not exists(select from ${PLAN_CASES} and reference = given offset 0)
       union all
       select given, 'accessCode', given from unnest($4::text[], $5::text[]) listed(given, code),
            lateral (select details ->> 'accessCode' as code from ${PLAN_CASES} and reference = given limit 1) known
       where known.code <> listed.code and ltrim(known.code, '0') = listed.code`,
      [
        planId,
        numbers,
        widths,
        coded.map(({ reference }) => reference),
        coded.map(({ details }) => details.accessCode),
      ],
    );
  };
}

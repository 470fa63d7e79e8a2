import { CronExpressionParser } from 'cron-parser';
import type { Sql } from '../../db/sql.js';
import { encryptTo } from '../../gateways/openpgp.js';
import { SftpSession } from '../../gateways/sftp.js';
import { isUuid } from '../../support/ids.js';
import type { Backlog, Concern, Core, OutsideService, SearchHit, Throughput } from '../area.js';
import { countConcerns, type ConcernQueries } from '../concerns.js';
import { OLDEST_WAITING } from './letter-store.js';

const MAX_HITS = 5;

const filesWhere = (condition: string): string =>
  `select count(*), min(created_at) from docket.export_files where ${condition}`;
const lettersWhere = (condition: string): string =>
  `select count(*), min(changed_at) from docket.print_states where ${condition}`;

/** A file is overdue if it was made before $1, and a letter if it was waiting at $2. */
const CONCERNS: ConcernQueries = {
  UNCERTAIN_FILES: [
    filesWhere(`status = 'UNCERTAIN'`),
    'print file may or may not have arrived',
    'print files may or may not have arrived',
  ],
  FAILED_FILES: [
    filesWhere(`status = 'FAILED'`),
    'print file could not be delivered',
    'print files could not be delivered',
  ],
  OVERDUE_FILES: [
    filesWhere('due_at is not null and sent_at is null and created_at < $1'),
    'print file is overdue',
    'print files are overdue',
  ],
  OVERDUE_LETTERS: [
    lettersWhere(`status = 'WAITING' and changed_at < $2 and ${OLDEST_WAITING} < $2`),
    'letter has missed its export',
    'letters have missed their export',
  ],
  STUCK_EXPORTS: [
    'select count(*), min(created_at) from docket.export_jobs where due_at is not null and attempt_count > 2',
    'export keeps stopping',
    'exports keep stopping',
  ],
  HELD_LETTERS: [lettersWhere(`status = 'HELD'`), 'letter is held', 'letters are held'],
};

export function concerns({ db, settings }: Core): Promise<Concern[]> {
  const { overdueMinutes, exportSchedule } = settings.printing;
  const overdue = new Date(Date.now() - overdueMinutes * 60_000);
  const overdueExport = CronExpressionParser.parse(exportSchedule, {
    currentDate: overdue,
    tz: settings.timeZone,
  }).prev();
  return countConcerns(db, CONCERNS, [overdue, overdueExport.toDate()]);
}

export function backlogs(sql: Sql): Promise<Backlog[]> {
  return sql.rows(
    `select 'Letters to export' as name, (select count(*) from docket.print_states where status = 'WAITING'),
            ${OLDEST_WAITING} as "oldestAt"
     union all select 'Print files to send', count(*), min(created_at) from docket.export_files where due_at is not null`,
  );
}

export async function throughput(sql: Sql, since: Date): Promise<Throughput[]> {
  const hours = await sql.rows<Throughput['hours'][number]>(
    `select date_trunc('hour', sent_at) as hour, sum(row_count) as count from docket.export_files
     where sent_at >= $1 group by 1 order by 1`,
    [since],
  );
  return [{ name: 'Letters sent', hours }];
}

export function outsideServices({ settings }: Core): OutsideService[] {
  const { sftp, encryptionKeys } = settings.printing;
  const printer = {
    name: 'SFTP',
    check: sftp && (() => SftpSession.use(sftp, (session) => session.checkDirectory())),
    advice: sftp
      ? 'Check that the server is running, and that the SFTP_ settings are right'
      : 'Set SFTP_HOST, SFTP_USERNAME, SFTP_PASSWORD or SFTP_PRIVATE_KEY, SFTP_HOST_KEY and SFTP_DIRECTORY',
  };
  const encryption = {
    name: 'OpenPGP keys',
    check: () => encryptTo(encryptionKeys, []).next(),
    advice: 'PRINT_PGP_SUPPLIER_KEY and PRINT_PGP_OWN_KEY must be unexpired public keys that can encrypt',
  };
  return encryptionKeys.length > 0 ? [printer, encryption] : [printer];
}

/** Letters by action id or reference, files by id or any part of their name, and jobs by id. */
export function search(sql: Sql, text: string): Promise<SearchHit[]> {
  const letter = `select 'PrintRequest' as kind, action_id::text as id, concat_ws(' ', action_type, 'letter', reference) as title
                  from docket.print_letters letter`;
  const file = `select 'ExportFile', id::text, name from docket.export_files`;
  if (isUuid(text)) {
    return sql.rows(
      `${letter} where action_id = $1 union all ${file} where id = $1
       union all select 'ExportJob', id::text, 'Export job ' || position from docket.export_jobs where id = $1`,
      [text],
    );
  }
  return sql.rows(
    `(${letter} where reference = $1 order by letter.id desc limit $2)
     union all (${file} where strpos(lower(name), lower($1)) > 0 order by position desc limit $2)`,
    [text, MAX_HITS],
  );
}

import { RecordTablesResolver } from './record-tables.js';
import { RecordsResolver } from './records.js';

export const recordsResolvers = [RecordsResolver, RecordTablesResolver];

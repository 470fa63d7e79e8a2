import { ExportFileResolver } from './export-files.js';
import { ExportJobResolver } from './export-jobs.js';
import { PrintRequestResolver } from './letters.js';
import { TemplateMappingResolver } from './mappings.js';
import { TemplateResolver } from './templates.js';

export const printingResolvers = [
  PrintRequestResolver,
  ExportJobResolver,
  ExportFileResolver,
  TemplateResolver,
  TemplateMappingResolver,
];

import { CompanyResolver } from './companies.js';
import { FilingResolver } from './filing.js';
import { GuidanceResolver } from './guidance.js';
import { ReportResolver } from './reports.js';

export const reportsResolvers = [CompanyResolver, FilingResolver, GuidanceResolver, ReportResolver];

import { ArgsType, Field, ID, ObjectType, registerEnumType } from 'type-graphql';
import { ArchiveAction } from '../../domain/reports/archive.js';
import type { FilingRequest } from '../../domain/reports/filing.js';
import type { Answers } from '../../domain/reports/form/answers.js';
import type { Report as DomainReport } from '../../domain/reports/report.js';
import type { ReportFilter } from '../../domain/reports/store.js';
import { changeOf } from '../change.js';
import { connectionOf, PageArgs } from '../connection.js';
import { Payload } from '../payload.js';
import { DateScalar } from '../scalars.js';
import { ReportAnswers, ReportRegime } from './answers.js';

registerEnumType(ArchiveAction, { name: 'ReportArchiveAction' });

@ObjectType({ description: 'A payment practices report. It is public unless archived, and is never edited.' })
export class Report {
  @Field(() => ID)
  id!: number;

  @Field(() => String)
  companyNumber!: string;

  @Field(() => String, { description: 'At the time of filing.' })
  companyName!: string;

  @Field(() => ReportRegime)
  regime!: number;

  @Field(() => DateScalar)
  startDate!: string;

  @Field(() => DateScalar)
  endDate!: string;

  @Field(() => DateScalar)
  filingDate!: string;

  @Field(() => Date, { description: 'For an imported report, the start of its filing date.' })
  filedAt!: Date;

  @Field(() => ReportAnswers)
  answers!: Answers;

  @Field(() => [String], { description: 'What is implausible in an imported report, each as "field: problem".' })
  flags!: string[];
}

@ObjectType({ simpleResolvers: true })
export class ReportAnswerInWords {
  @Field(() => String, { description: 'Its name in ReportAnswers.' })
  name!: string;

  @Field(() => String)
  label!: string;

  @Field(() => String, { description: 'Plain text, such as "45%" or "6 April 2025". It may have line breaks.' })
  text!: string;
}

@ObjectType({ simpleResolvers: true })
export class ReportSection {
  @Field(() => String)
  key!: string;

  @Field(() => String)
  title!: string;

  @Field(() => [ReportAnswerInWords])
  answers!: ReportAnswerInWords[];
}

@ObjectType({ simpleResolvers: true, description: 'A record of archiving or restoring.' })
export class ReportComment {
  @Field(() => ArchiveAction)
  action!: string;

  @Field(() => String, { nullable: true })
  comment?: string | null;

  @Field(() => String)
  author!: string;

  @Field(() => Date)
  at!: Date;
}

export const ReportConnection = connectionOf(Report);
export const ReportChange = changeOf(Report, 'report');

@ObjectType()
export class ReportPayload extends Payload {
  @Field(() => Report, { nullable: true, description: 'Null when userErrors is not empty.' })
  report?: DomainReport | null;
}

@ArgsType()
export class ReportsArgs extends PageArgs implements ReportFilter {
  @Field(() => String, { nullable: true })
  companyNumber?: string | null;

  @Field(() => String, {
    nullable: true,
    description: "A reference, a company number, or the starts of words in a company's name.",
  })
  search?: string | null;

  @Field(() => Boolean, { nullable: true, description: 'True lists the archived reports instead. Needs REPORTS_READ.' })
  archived?: boolean | null;

  @Field(() => Boolean, { nullable: true, description: 'Only the reports with flags, or only those without.' })
  flagged?: boolean | null;
}

@ArgsType()
export class FilingArgs implements FilingRequest {
  @Field(() => String, { description: 'Case, spaces and leading zeros do not matter.' })
  companyNumber!: string;

  @Field(() => String, { description: 'A repeat with the same key gives the same report, and files nothing.' })
  idempotencyKey!: string;

  @Field(() => String, {
    nullable: true,
    description:
      "Where the confirmation goes; without it, none is sent. A signed-in filer's own address is used instead.",
  })
  filerEmail?: string | null;
}

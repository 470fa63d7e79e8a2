import { Field, Int, ObjectType } from 'type-graphql';
import { MAX_PROBLEMS_LISTED } from '../../domain/plans/cases/import.js';
import { Payload } from '../payload.js';

@ObjectType()
export class CaseImportProblem {
  @Field(() => Int, { nullable: true, description: 'As a spreadsheet numbers it. Null if the whole file is at fault.' })
  row!: number | null;

  @Field(() => String, { nullable: true, description: 'Its header. Null if the whole row is at fault.' })
  column!: string | null;

  @Field(() => String)
  message!: string;
}

@ObjectType({ description: 'What an import did or, in a dry run, would do.' })
export class CaseImport {
  @Field(() => Boolean)
  dryRun!: boolean;

  @Field(() => Int, { description: 'Not counting titles, the header and empty rows.' })
  rows!: number;

  @Field(() => Int)
  created!: number;

  @Field(() => Int)
  updated!: number;

  @Field(() => Int)
  unchanged!: number;

  @Field(() => Int, { description: 'Already completed or closed, and left so.' })
  ended!: number;

  @Field(() => Int, { description: 'Rows left out because of a problem.' })
  refused!: number;

  @Field(() => [String], { description: 'The case fields that the file has columns for.' })
  fields!: string[];

  @Field(() => [String], { description: 'Its other columns.' })
  attributes!: string[];

  @Field(() => [String], { description: 'About attributes that look as if they were meant to be fields.' })
  warnings!: string[];

  @Field(() => [CaseImportProblem], { description: `The first ${MAX_PROBLEMS_LISTED}.` })
  problems!: CaseImportProblem[];
}

@ObjectType()
export class CasesImportPayload extends Payload {
  @Field(() => CaseImport, { nullable: true, description: 'Null when userErrors is not empty.' })
  caseImport?: CaseImport;
}

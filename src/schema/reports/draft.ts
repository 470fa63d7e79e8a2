import { Field, ID, InputType, Int, ObjectType, registerEnumType } from 'type-graphql';
import type { DraftAnswer } from '../../domain/reports/drafts.js';
import type { FieldKind, Unit } from '../../domain/reports/form/field.js';
import { Payload } from '../payload.js';
import { ReportRegime } from './answers.js';

const QuestionKind = {
  DATE: 'date',
  YES_NO: 'yesNo',
  NUMBER: 'number',
  NAME: 'name',
  TEXT: 'text',
  CONDITIONAL: 'conditional',
  DECLARATION: 'declaration',
} satisfies Record<string, FieldKind>;

const QuestionUnit = { DAYS: 'days', PERCENT: 'percent', POUNDS: 'pounds' } satisfies Record<string, Unit>;

registerEnumType(QuestionKind, {
  name: 'ReportQuestionKind',
  valuesConfig: {
    NAME: { description: 'One line of text.' },
    CONDITIONAL: { description: 'Yes or no, where yes needs details.' },
    DECLARATION: { description: 'A box that must be ticked.' },
  },
});
registerEnumType(QuestionUnit, { name: 'ReportQuestionUnit' });

@ObjectType({ simpleResolvers: true, description: 'A question of the form, with the draft’s answer to it.' })
export class ReportQuestion {
  @Field(() => String, { description: 'Its name in ReportInput.' })
  name!: string;

  @Field(() => QuestionKind)
  kind!: FieldKind;

  @Field(() => String, { description: 'Short, for a list of answers.' })
  label!: string;

  @Field(() => String, { description: 'How a form should ask.' })
  question!: string;

  @Field(() => String, { nullable: true })
  hint?: string;

  @Field(() => Boolean)
  optional!: boolean;

  @Field(() => QuestionUnit, { nullable: true })
  unit?: Unit;

  @Field(() => Int, { nullable: true })
  wordLimit?: number;

  @Field(() => String, { nullable: true, description: 'For a CONDITIONAL: the label of its details.' })
  detailsLabel?: string;

  @Field(() => String, { nullable: true, description: 'The question in this section whose yes leads to this one.' })
  follows?: string;

  @Field(() => Boolean, { description: 'False while the question that it follows has not been answered yes.' })
  asked!: boolean;

  @Field(() => String, { nullable: true, description: 'As typed. Null until it is first saved.' })
  text?: string;

  @Field(() => String, { nullable: true, description: 'As typed.' })
  details?: string | null;

  @Field(() => String, { nullable: true, description: 'The answer in words. Null while there is an error.' })
  summary!: string | null;

  @Field(() => String, { nullable: true, description: 'What stops it from being filed, even if nothing is typed yet.' })
  error!: string | null;
}

@ObjectType({ simpleResolvers: true, description: 'A page’s worth of questions.' })
export class ReportDraftSection {
  @Field(() => String)
  key!: string;

  @Field(() => String)
  title!: string;

  @Field(() => Boolean, { description: 'It has been saved, and has no errors.' })
  complete!: boolean;

  @Field(() => [ReportQuestion])
  questions!: ReportQuestion[];
}

@ObjectType({ simpleResolvers: true, description: 'An unfinished report. Each filer has one for each company.' })
export class ReportDraft {
  @Field(() => ID, { nullable: true, description: 'Null until something is saved. It makes a good idempotency key.' })
  id!: string | null;

  @Field(() => String)
  companyNumber!: string;

  @Field(() => Date, { nullable: true, description: 'Each save puts it off. Null until something is saved.' })
  expiresAt!: Date | null;

  @Field(() => ReportRegime)
  regime!: number;

  @Field(() => [ReportDraftSection], { description: 'In order, and only those that the answers so far call for.' })
  sections!: ReportDraftSection[];
}

@ObjectType()
export class ReportDraftPayload extends Payload {
  @Field(() => ReportDraft, { nullable: true, description: 'Null when userErrors is not empty.' })
  reportDraft?: ReportDraft;
}

@InputType()
export class ReportDraftAnswerInput implements DraftAnswer {
  @Field(() => String, { description: 'Its name in ReportInput.' })
  name!: string;

  @Field(() => String, { description: 'As typed, such as "45%", "£1,200", "6/4/25" (day first) or "yes".' })
  text!: string;

  @Field(() => String, { nullable: true, description: 'For a CONDITIONAL: the text that goes with yes.' })
  details?: string | null;
}

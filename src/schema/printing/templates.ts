import { Field, InputType, Int, ObjectType } from 'type-graphql';
import { changeOf } from '../change.js';
import { connectionOf } from '../connection.js';
import { Payload } from '../payload.js';

@ObjectType({ description: 'One version of a print template.' })
export class Template {
  @Field(() => String)
  name!: string;

  @Field(() => Int)
  version!: number;

  @Field(() => String, { description: 'nunjucks that renders one letter as one line.' })
  content!: string;

  @Field(() => String, { nullable: true, description: "Plain text for each file's first line; null for none." })
  header?: string | null;

  @Field(() => String)
  separator!: string;

  @Field(() => Date)
  savedAt!: Date;

  @Field(() => String)
  savedBy!: string;
}

export const TemplateConnection = connectionOf(Template);
export const TemplateChange = changeOf(Template, 'template');

@InputType()
export class TemplateInput {
  @Field(() => String, { description: 'Renders one letter, such as {{ sampleUnitRef }}:{{ contact.surname }}' })
  content!: string;

  @Field(() => String, { nullable: true, description: "Plain text for each file's first line." })
  header?: string | null;

  @Field(() => String, {
    nullable: true,
    description:
      'A letter with this in an unquoted value is held. By default, whichever of : , | ; and tab the content uses most.',
  })
  separator?: string | null;
}

@ObjectType()
export class TemplateProblem {
  @Field(() => String, { description: 'content, header or separator.' })
  field!: string;

  @Field(() => String)
  message!: string;

  @Field(() => Int, { nullable: true, description: 'From 1. Null if the problem is not at one place.' })
  line?: number;

  @Field(() => Int, { nullable: true, description: 'From 1. Null if the problem is not at one place.' })
  column?: number;
}

@ObjectType()
export class TemplatePreview {
  @Field(() => String, { nullable: true, description: 'A file of one letter. Null with problems or a holdReason.' })
  text!: string | null;

  @Field(() => String, { nullable: true, description: 'The separator that would be saved. Null with problems.' })
  separator!: string | null;

  @Field(() => String, { nullable: true, description: 'Why this letter would be held; null if it would not.' })
  holdReason!: string | null;

  @Field(() => [TemplateProblem], { description: 'What would stop the template from being saved.' })
  problems!: TemplateProblem[];
}

@ObjectType({ description: 'What a template may use, besides attributes.' })
export class TemplateVocabulary {
  @Field(() => [String])
  fields!: string[];

  @Field(() => [String])
  filters!: string[];
}

@ObjectType({ description: 'How one action type prints.' })
export class TemplateMapping {
  @Field(() => String)
  actionType!: string;

  @Field(() => String)
  fileNamePrefix!: string;

  @Field(() => Date)
  updatedAt!: Date;
}

@InputType()
export class TemplateMappingInput {
  @Field(() => String, { description: "The template's name." })
  template!: string;

  @Field(() => String, { description: 'Action types that share a prefix share files, so they must share a template.' })
  fileNamePrefix!: string;
}

@ObjectType()
export class TemplatePayload extends Payload {
  @Field(() => Template, { nullable: true })
  template?: Template | null;
}

@ObjectType()
export class TemplateMappingPayload extends Payload {
  @Field(() => TemplateMapping, { nullable: true })
  templateMapping?: TemplateMapping | null;
}

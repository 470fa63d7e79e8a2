import { ArgsType, Field, ID, InputType, Int, ObjectType, registerEnumType } from 'type-graphql';
import { MAX_SELECTED } from '../../domain/printing/letter-controls.js';
import { PrintRequestStatus } from '../../entities/printing.js';
import { changeOf } from '../change.js';
import { connectionOf, PageArgs } from '../connection.js';
import { Payload } from '../payload.js';

registerEnumType(PrintRequestStatus, {
  name: 'PrintRequestStatus',
  valuesConfig: {
    WAITING: { description: 'The next export will take it.' },
    HELD: { description: 'It cannot print as it is: see holdReason.' },
    EXPORTED: { description: 'It is in a file, whose status says whether the printer has it.' },
  },
});

@ObjectType({ description: 'One letter.' })
export class PrintRequest {
  @Field(() => ID)
  actionId!: string;

  @Field(() => String)
  actionType?: string | null;

  @Field(() => String, { description: 'Its sampleUnitRef.' })
  reference?: string | null;

  @Field(() => PrintRequestStatus)
  status!: PrintRequestStatus;

  @Field(() => String, { nullable: true, description: 'Null unless it is held. It names fields, not their values.' })
  holdReason?: string | null;

  @Field(() => Date)
  receivedAt!: Date;

  @Field(() => Date, { description: 'When it took its present status.' })
  changedAt!: Date;
}

export const PrintRequestConnection = connectionOf(PrintRequest);
export const PrintRequestChange = changeOf(PrintRequest, 'printRequest');

@ObjectType()
export class PrintRequestField {
  @Field(() => String, { description: 'As a template names it, such as address.line1.' })
  name!: string;

  @Field(() => String)
  value?: string | null;
}

@InputType()
export class PrintRequestFieldInput {
  @Field(() => String, { description: 'As a template names it, such as address.line1.' })
  name!: string;

  @Field(() => String, { nullable: true, description: 'Null removes the field.' })
  value?: string | null;
}

@ObjectType({ description: 'The letters that are held for one reason.' })
export class HoldReason {
  @Field(() => String)
  reason!: string;

  @Field(() => Int)
  count!: number;

  @Field(() => Date)
  since!: Date;
}

@ArgsType()
export class PrintRequestsArgs extends PageArgs {
  @Field(() => PrintRequestStatus, { nullable: true })
  status?: PrintRequestStatus | null;

  @Field(() => String, { nullable: true })
  holdReason?: string | null;

  @Field(() => String, { nullable: true })
  reference?: string | null;

  @Field(() => ID, { nullable: true })
  exportFileId?: string | null;
}

@ArgsType()
export class PrintRequestSelection {
  @Field(() => [ID], { nullable: true })
  actionIds?: string[] | null;

  @Field(() => PrintRequestStatus, { nullable: true })
  status?: PrintRequestStatus | null;

  @Field(() => String, { nullable: true })
  holdReason?: string | null;

  @Field(() => ID, { nullable: true, description: 'The newest letter that was seen. Later ones are left alone.' })
  upTo?: string | null;

  @Field(() => Int, {
    defaultValue: MAX_SELECTED,
    description: `Only the oldest so many are changed. At most ${MAX_SELECTED}.`,
  })
  limit!: number;
}

@ObjectType()
export class InstructionsSubmitPayload extends Payload {
  @Field(() => Int, { description: 'How many were valid, repeats included.' })
  accepted!: number;
}

@ObjectType()
export class PrintRequestPayload extends Payload {
  @Field(() => PrintRequest, { nullable: true })
  printRequest?: PrintRequest | null;
}

@ObjectType()
export class PrintRequestsPayload extends Payload {
  @Field(() => Int, { nullable: true, description: 'How many letters changed. Null when userErrors is not empty.' })
  count?: number;
}

import { ArgsType, Field, Float, ID, Int, ObjectType, registerEnumType } from 'type-graphql';
import { ExportFileStatus, ExportJobStatus } from '../../entities/printing.js';
import { changeOf } from '../change.js';
import { connectionOf, PageArgs } from '../connection.js';
import { Payload } from '../payload.js';

registerEnumType(ExportJobStatus, {
  name: 'ExportJobStatus',
  valuesConfig: {
    RENDERING: { description: 'Its files are being written. One job at a time is in this state.' },
    SENDING: { description: 'Its files are stored, and some are still to be delivered.' },
    SUCCEEDED: { description: 'Every file was delivered.' },
    FAILED: { description: 'A file is FAILED or UNCERTAIN. The job succeeds once that is put right.' },
  },
});

registerEnumType(ExportFileStatus, {
  name: 'ExportFileStatus',
  valuesConfig: {
    QUEUED: { description: 'Stored, and waiting for its first or next attempt.' },
    FAILED: { description: 'Docket has stopped trying. It is safe to resend.' },
    UNCERTAIN: { description: 'The printer may have collected it. Ask, then mark it delivered or resend it.' },
  },
});

@ObjectType()
export class ExportJob {
  @Field(() => ID)
  id!: string;

  @Field(() => ExportJobStatus)
  status!: ExportJobStatus;

  @Field(() => Int, { description: 'The letters that it takes on. Zero while it is QUEUED.' })
  rowsTotal!: number;

  @Field(() => Int, { description: 'The letters put in a file or held so far.' })
  rowsDone!: number;

  @Field(() => Int)
  rowsHeld!: number;

  @Field(() => Date)
  createdAt!: Date;

  @Field(() => Date, { nullable: true, description: 'Null unless it is SUCCEEDED or FAILED.' })
  finishedAt?: Date | null;
}

export const ExportJobConnection = connectionOf(ExportJob);
export const ExportJobChange = changeOf(ExportJob, 'exportJob');

@ObjectType()
export class ExportFile {
  @Field(() => ID)
  id!: string;

  @Field(() => String)
  name!: string;

  @Field(() => ExportFileStatus)
  status!: ExportFileStatus;

  @Field(() => Int, { description: 'Its letters. A header is not counted.' })
  rowCount!: number;

  @Field(() => Boolean, { description: 'Whether its row count has been reported. Docket never sets this itself.' })
  reported!: boolean;

  @Field(() => Float, { nullable: true, description: 'Null while it is RENDERING.' })
  sizeBytes?: number | null;

  @Field(() => String, {
    nullable: true,
    description: 'Of the bytes that are sent, in hex. Null while it is RENDERING.',
  })
  sha256?: string | null;

  @Field(() => String, { nullable: true, description: 'The JSON that is sent after it; null if it has no manifest.' })
  manifest?: string | null;

  @Field(() => String)
  templateName!: string;

  @Field(() => Int)
  templateVersion!: number;

  @Field(() => String, { nullable: true, description: 'Why the last attempt failed; null if it did not.' })
  lastError?: string | null;

  @Field(() => Date)
  createdAt!: Date;

  @Field(() => Date, { nullable: true, description: 'Its latest delivery; null if it has had none.' })
  sentAt?: Date | null;
}

export const ExportFileConnection = connectionOf(ExportFile);
export const ExportFileChange = changeOf(ExportFile, 'exportFile');

@ArgsType()
export class ExportJobsArgs extends PageArgs {
  @Field(() => ExportJobStatus, { nullable: true })
  status?: ExportJobStatus | null;
}

@ArgsType()
export class ExportFilesArgs extends PageArgs {
  @Field(() => ExportFileStatus, { nullable: true })
  status?: ExportFileStatus | null;

  @Field(() => Boolean, { nullable: true })
  reported?: boolean | null;
}

@ObjectType()
export class ExportRunPayload extends Payload {
  @Field(() => ExportJob, { nullable: true, description: 'Null when nothing is waiting.' })
  exportJob?: ExportJob | null;
}

@ObjectType()
export class ExportFilesPayload extends Payload {
  @Field(() => Int, { nullable: true, description: 'How many files were queued. Null when userErrors is not empty.' })
  count?: number;
}

@ObjectType()
export class ExportFilePayload extends Payload {
  @Field(() => ExportFile, { nullable: true })
  exportFile?: ExportFile | null;
}

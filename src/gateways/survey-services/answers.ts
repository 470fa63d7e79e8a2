import { z } from 'zod';
import { isStorable } from '../../support/text.js';

const storable = z.string().refine(isStorable, 'It has a NUL or half of a character');

/** The services write an unknown value as null or leave it out; both become undefined. */
const text = storable.nullish().transform((value) => value ?? undefined);

/** Never stored, so no character in it need stop a letter. */
const remark = z.string().nullish();

const instant = z.iso.datetime({ offset: true }).transform((value) => new Date(value));

function list<Item extends z.ZodType>(item: Item): z.ZodType<z.output<Item>[]> {
  return z
    .array(item)
    .nullish()
    .transform((items) => items ?? []);
}

export const caseAnswer = z.object({
  id: z.string(),
  caseRef: text,
  iac: text,
  partyId: text,
  sampleUnitId: text,
  sampleUnitType: storable,
  caseGroup: z.object({ collectionExerciseId: z.string(), sampleUnitRef: storable, caseGroupStatus: text }),
  caseEvents: list(z.object({ category: remark, subCategory: remark, createdBy: remark, description: remark })),
});

export const exerciseAnswer = z.object({
  surveyId: z.string(),
  exerciseRef: text,
  userDescription: text,
  scheduledStartDateTime: instant.nullish(),
  scheduledReturnDateTime: instant.nullish(),
  scheduledEndDateTime: instant.nullish(),
});

export const surveyAnswer = z.object({ id: z.string(), longName: text, surveyRef: text, legalBasis: text });

export const businessAnswer = z.object({
  attributes: z.object({ name: text, region: text, tradstyle1: text, tradstyle2: text, tradstyle3: text }),
  associations: list(z.object({ partyId: z.string(), enrolments: list(z.object({ enrolmentStatus: text })) })),
});

export const respondentAnswer = z.object({
  id: z.string(),
  status: text,
  attributes: z.object({ firstName: text, lastName: text, emailAddress: text }),
});

export const sampleAnswer = z.object({
  attributes: z.object({
    ADDRESS_LINE1: text,
    ADDRESS_LINE2: text,
    LOCALITY: text,
    TOWN_NAME: text,
    POSTCODE: text,
    COUNTRY: text,
    ORGANISATION_NAME: text,
  }),
});

export type UpstreamCase = z.output<typeof caseAnswer>;
export type Exercise = z.output<typeof exerciseAnswer>;
export type Survey = z.output<typeof surveyAnswer>;
export type Business = z.output<typeof businessAnswer>;
export type Respondent = z.output<typeof respondentAnswer>;
export type Sample = z.output<typeof sampleAnswer>;

import { GraphQLSafeInt } from 'graphql-scalars';
import type { GraphQLScalarType } from 'graphql';
import { Field, InputType, Int, ObjectType, registerEnumType } from 'type-graphql';
import { FIELDS, inWords, type Field as ReportField } from '../../domain/reports/form/answers.js';
import { CHARACTERS_PER_WORD, LATER_REGIMES, REGIME_STARTS, REGIMES } from '../../domain/reports/form/field.js';
import { DateScalar } from '../scalars.js';

export const ReportRegime = Object.fromEntries(REGIMES.map((regime) => [`REGIME_${regime}`, regime]));

registerEnumType(ReportRegime, {
  name: 'ReportRegime',
  description: 'Which statutory questions a report answers.',
  valuesConfig: Object.fromEntries(
    LATER_REGIMES.map((regime) => [
      `REGIME_${regime}`,
      { description: `Financial years starting from ${REGIME_STARTS[regime]}.` },
    ]),
  ),
});

@InputType({
  description:
    'Every field is nullable, so that all problems come back together in userErrors. Answers to questions that are not asked are discarded.',
})
export class ReportInput {}

@ObjectType({ simpleResolvers: true, description: 'Null means not asked, not answered or, for conditional text, no.' })
export class ReportAnswers {}

for (const field of FIELDS) {
  const type = (): ReturnType<typeof typeOf> => typeOf(field);
  Field(type, { nullable: true, description: `${meaningOf(field)} ${rulesOf(field)}` })(
    ReportInput.prototype,
    field.name,
  );
  if (field.kind === 'declaration') continue;
  Field(type, { nullable: true, description: meaningOf(field) })(ReportAnswers.prototype, field.name);
}

function typeOf(field: ReportField): GraphQLScalarType | BooleanConstructor | StringConstructor {
  if (field.kind === 'date') return DateScalar;
  if (field.kind === 'number') return field.unit === 'pounds' ? GraphQLSafeInt : Int;
  return field.kind === 'yesNo' || field.kind === 'declaration' ? Boolean : String;
}

function meaningOf(field: ReportField): string {
  if (field.kind === 'number') return `${field.label} (${field.unit}).`;
  if (field.kind === 'conditional') return `${field.label}: null for no, or else the ${field.details.toLowerCase()}.`;
  return `${field.label}.`;
}

function rulesOf(field: ReportField): string {
  if (field.name === 'financialYearStart') return `Required unless the period starts before ${REGIME_STARTS[2]}.`;
  const need = field.optional ? 'Optional' : field.kind === 'conditional' ? 'Asked' : 'Required';
  return [
    `${need}${field.when ? ` if ${field.when}` : ''}${field.regime > 1 ? `, from REGIME_${field.regime}` : ''}.`,
    field.kind === 'number' && `From 0 to ${inWords(field, field.max)}.`,
    field.kind === 'name' && `At most ${field.maxLength} characters.`,
    field.kind === 'declaration' && 'Must be true.',
    (field.kind === 'text' || field.kind === 'conditional') &&
      `At most ${field.words} words and ${field.words * CHARACTERS_PER_WORD} characters.`,
  ]
    .filter(Boolean)
    .join(' ');
}

import { DateTime } from 'luxon';

export const EXAMPLE_EXERCISE_ID = '0e6f3b52-41d7-4c0a-9d58-7a2c91b4e001';
const SURVEY_ID = '0e6f3b52-41d7-4c0a-9d58-7a2c91b4e002';

/** Up to eleven digits that follow from an id, so that a case keeps its details from one call to the next. */
function digitsOf(id: string): string {
  return String(parseInt(id.replaceAll('-', '').slice(-9), 16) || 0).padStart(11, '0');
}

function daysFromToday(days: number): string {
  return DateTime.utc().startOf('day').plus({ days }).toISO();
}

export function inventCase(id: string): object {
  return {
    id,
    state: 'ACTIONABLE',
    caseRef: `10000${digitsOf(id)}`,
    iac: id.replaceAll('-', '').slice(-12),
    partyId: id,
    sampleUnitId: id,
    sampleUnitType: 'B',
    caseGroup: {
      collectionExerciseId: EXAMPLE_EXERCISE_ID,
      sampleUnitRef: digitsOf(id),
      caseGroupStatus: 'NOTSTARTED',
    },
    caseEvents: [{ category: 'CASE_CREATED', subCategory: null, createdBy: 'SYSTEM', description: 'Case created' }],
  };
}

export function inventExercise(id: string): object {
  return {
    id,
    surveyId: SURVEY_ID,
    exerciseRef: DateTime.utc().toFormat('yyyyMM'),
    userDescription: DateTime.utc().toFormat('MMMM yyyy', { locale: 'en-GB' }),
    scheduledStartDateTime: daysFromToday(-7),
    scheduledReturnDateTime: daysFromToday(21),
    scheduledEndDateTime: daysFromToday(60),
  };
}

export function inventSurvey(id: string): object {
  return { id, longName: 'Example Business Survey', surveyRef: '999', legalBasis: 'Voluntary' };
}

export function inventBusiness(id: string): object {
  return {
    id,
    attributes: { name: `Example Business ${digitsOf(id)}`, region: 'WW', tradstyle1: 'Example Trading' },
    associations: ['a', 'b'].map((letter) => ({
      partyId: letter + id.slice(1),
      enrolments: [{ surveyId: SURVEY_ID, enrolmentStatus: 'ENABLED' }],
    })),
  };
}

export function inventRespondent(id: string): object {
  const firstName = id.startsWith('a') ? 'Alex' : 'Bryn';
  const emailAddress = `${firstName.toLowerCase()}.${digitsOf(id)}@example.com`;
  return { id, status: 'ACTIVE', attributes: { firstName, lastName: 'Example', emailAddress } };
}

export function inventSample(): object {
  return {
    attributes: { ADDRESS_LINE1: '1 Example Street', TOWN_NAME: 'Exampleton', POSTCODE: 'ZZ1 1ZZ', COUNTRY: 'E' },
  };
}

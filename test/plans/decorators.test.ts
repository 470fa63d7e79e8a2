import { expect, test } from '@jest/globals';
import { upstreamRequests } from '../../src/domain/plans/distribution/decorators.js';
import { readCaseNotification } from '../../src/domain/plans/upstream/notification.js';
import * as answers from '../../src/gateways/survey-services/answers.js';
import { sample } from './support.js';

const read = (schema, name, changes = {}) => schema.parse({ ...JSON.parse(sample(name)), ...changes });
const respondent = (number, status) => read(answers.respondentAnswer, `party-respondent-${number}.json`, { status });
const business = read(answers.businessAnswer, 'party-business.json');

function lettersFor(name, handler, { addressee, sampleUnitType = 'B', exercise = {} }) {
  const action = { id: 'a', planId: 'p', caseId: 'c', priority: 5, type: { name, handler, responseRequired: false } };
  const facts = {
    case: read(answers.caseAnswer, 'case.json', { sampleUnitType }),
    exercise: read(answers.exerciseAnswer, 'collection-exercise.json', exercise),
    survey: read(answers.surveyAnswer, 'survey.json'),
    addressee,
  };
  return upstreamRequests(action, facts, 'Europe/London').map(({ letter }) => letter);
}

test.each([
  [['ACTIVE', 'ACTIVE'], 'ACTIVE', undefined, 'k7m2xq9t4bwd'],
  [['CREATED', 'CREATED'], 'CREATED', 'Nerys', ''],
  [['SUSPENDED', 'CREATED'], 'CREATED', 'Idris', ''],
  [['SUSPENDED'], undefined, undefined, 'k7m2xq9t4bwd'],
  [[], undefined, undefined, 'k7m2xq9t4bwd'],
])(
  'a letter to respondents who are %j has the status %s, names %s and has the code "%s"',
  (statuses, status, name, iac) => {
    const respondents = statuses.map((each, index) => respondent(index + 1, each));
    const [letter] = lettersFor('BSRL', 'PRINTER', { addressee: { business, respondents } });
    expect([letter.respondentStatus, letter.contact.forename, letter.iac, letter.priority]).toEqual([
      status,
      name,
      iac,
      'lowest',
    ]);
  },
);

test.each([
  [1, 'PENDING'],
  [2, undefined],
])('without its first %i enrolments, the business is %s', (dropped, status) => {
  const addressee = { business: { ...business, associations: business.associations.slice(dropped) }, respondents: [] };
  expect(lettersFor('BSRL', 'PRINTER', { addressee })[0].enrolmentStatus).toBe(status);
});

test('a suspended account gets no e-mail', () => {
  const addressee = { business, respondents: [respondent(1, 'SUSPENDED'), respondent(2, 'ACTIVE')] };
  expect(lettersFor('BSRE', 'NOTIFY', { addressee }).map(({ contact }) => contact.forename)).toEqual(['Idris']);
});

test.each([
  ['H', 'SOCIALNOT', '2027-06-30T23:30:00.000Z', '01/07'],
  ['H', 'SOCIALICF', '2027-06-30T23:30:00.000Z', '01/07/2027'],
  ['HI', 'SOCIALNOT', '2027-01-31T23:30:00.000Z', '31/01/2027'],
  ['H', 'SOCIALNOT', null, undefined],
])(
  'a %s case with a %s due back at %s says %s, in London time',
  (sampleUnitType, type, scheduledReturnDateTime, expected) => {
    const addressee = { sample: { attributes: { ADDRESS_LINE1: '1 Lane', TOWN_NAME: 'Town', POSTCODE: 'ZZ1 1ZZ' } } };
    const [letter] = lettersFor(type, 'PRINTER', { addressee, sampleUnitType, exercise: { scheduledReturnDateTime } });
    expect(letter.returnByDate).toBe(expected);
    expect(letter.address).toEqual({ line1: '1 Lane', townName: 'Town', postcode: 'ZZ1 1ZZ' });
    expect(letter.contact).toBeUndefined();
  },
);

test.each([
  [/<exerciseId>.*/, '', 'exerciseId is required'],
  ['ACTIVATED', 'STARTED', 'notificationType must be one of'],
  ['3f6c1a52', 'x', 'caseId must be a UUID'],
  ['casesvc', 'other', 'The root element must be'],
])('a notification with %s changed to "%s" is refused', (from, to, message) => {
  expect(() => readCaseNotification(sample('case-notification.xml').replace(from, to))).toThrow(message);
});

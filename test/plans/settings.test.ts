import { expect, test } from '@jest/globals';
import { Environment } from '../../src/config/environment.js';
import { readPlansSettings } from '../../src/config/plans.js';

const BROKER = { AMQP_URL: 'amqp://127.0.0.1' };
const SERVICES = Object.fromEntries(
  ['CASE', 'EXERCISE', 'SURVEY'].map((name) => [`${name}_SERVICE_URL`, 'http://127.0.0.1:1']),
);

function read(variables) {
  const env = new Environment(variables, 'deployed');
  const settings = readPlansSettings(env);
  env.finish();
  return settings;
}

test.each([
  ['only printing', BROKER, false, false],
  ['stand-in services', { ...BROKER, ...SERVICES, SURVEY_SERVICES_ARE_STAND_INS: 'true' }, false, false],
  ['services but no broker', SERVICES, false, false],
  ['a handler behind the broker', { ...BROKER, ACTION_NOTIFY_ROUTE: 'amqp' }, false, true],
  ['services and a broker', { ...BROKER, ...SERVICES }, true, true],
  ['feedback left to another service', { ...BROKER, ...SERVICES, CONSUME_ACTION_FEEDBACK: 'false' }, true, false],
])('which queues are consumed with %s', (_, variables, consumesCaseNotifications, consumesFeedback) => {
  expect(read(variables)).toMatchObject({ consumesCaseNotifications, consumesFeedback });
});

test.each([
  [{ ACTION_PRINTER_ROUTE: 'amqp' }, 'AMQP_URL is required'],
  [{ ACTION_PRINTER_ROUTE: 'post' }, 'must be direct or amqp'],
  [{ PARTY_SERVICE_URL: 'http://127.0.0.1:1' }, 'CASE_SERVICE_URL is required'],
  [{ ...SERVICES, CASE_SERVICE_USERNAME: 'docket' }, 'CASE_SERVICE_PASSWORD is required'],
  [{ ...BROKER, CONSUME_CASE_NOTIFICATIONS: 'true' }, 'needs CASE_SERVICE_URL'],
])('%j is refused', (variables, message) => {
  expect(() => read(variables)).toThrow(message);
});

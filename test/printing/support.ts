import { randomUUID } from 'node:crypto';
import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';

const FILE =
  'id name status rowCount sha256 sizeBytes sentAt downloadUrl lastError reported manifest attempts { error }';
const JOB = `id status rowsDone rowsTotal rowsHeld files { ${FILE} }`;
const ERRORS = 'userErrors { code field message }';

/** Printing's API, as a client uses it. Mutations give their payload, userErrors included. */
export function printingApi(docket) {
  const call = async (query, variables) => Object.values(await docket.query(query, variables))[0];

  const follow = async (field, selection, id, wanted) => {
    const changes = await docket.subscribe(
      `subscription ($id: ID) { ${field}Changed(id: $id) { ${field} { ${selection} } } }`,
      { id },
    );
    const change = await changes.until((next) => wanted(next[field]));
    await changes.close();
    return change[field];
  };

  const api = {
    call,
    submit: (...items) =>
      call(`mutation ($xml: [String!]!) { instructionsSubmit(xml: $xml) { accepted ${ERRORS} } }`, {
        xml: items.flat().map((item) => item.xml ?? item),
      }),
    run: async () => (await call('mutation { exportRun { exportJob { id } } }')).exportJob,
    jobWhen: (id, wanted) => follow('exportJob', JOB, id, wanted),
    fileWhen: (id, wanted) => follow('exportFile', FILE, id, wanted),
    fileEnd: (id) => api.fileWhen(id, ({ status }) => ['SUCCEEDED', 'FAILED', 'UNCERTAIN'].includes(status)),
    jobEnd: (id) => api.jobWhen(id, ({ status }) => ['SUCCEEDED', 'FAILED'].includes(status)),
    /** Submits, exports and waits for the job to end. */
    async print(...items) {
      await api.submit(...items);
      return api.jobEnd((await api.run()).id);
    },
    /** Submits and exports, and gives the one file as soon as it is stored. */
    async store(...items) {
      await api.submit(...items);
      return (await api.jobWhen((await api.run()).id, ({ files }) => files[0]?.sha256)).files[0];
    },
    letter: (actionId) =>
      call('query ($actionId: ID!) { printRequest(actionId: $actionId) { status holdReason exportFile { id } } }', {
        actionId,
      }),
    resend: (id, printAgain = undefined, key = randomUUID()) =>
      call(
        `mutation ($id: ID!, $key: String!, $printAgain: Boolean) {
           exportFileResend(id: $id, idempotencyKey: $key, printAgain: $printAgain) { exportFile { status } ${ERRORS} } }`,
        { id, key, printAgain },
      ),
    markDelivered: (id) =>
      call(`mutation ($id: ID!) { exportFileMarkDelivered(id: $id) { exportFile { status } ${ERRORS} } }`, { id }),
    saveTemplate: (name, input, expectedVersion = undefined) =>
      call(
        `mutation ($name: String!, $input: TemplateInput!, $expectedVersion: Int) {
           templateSave(name: $name, input: $input, expectedVersion: $expectedVersion) { template { version } ${ERRORS} } }`,
        { name, input, expectedVersion },
      ),
    map: (actionType, template, fileNamePrefix = actionType) =>
      call(
        `mutation ($actionType: String!, $input: TemplateMappingInput!) {
           templateMappingSet(actionType: $actionType, input: $input) { ${ERRORS} } }`,
        { actionType, input: { template, fileNamePrefix } },
      ),
    schedule: (verb, name) =>
      call(`mutation ($name: String!) { schedule${verb}(name: $name) { ${ERRORS} } }`, { name }),
  };
  return api;
}

/** Takes every finished file off the server, as a printer does, and gives their text by name. */
export function collect({ directory }) {
  const names = readdirSync(directory).filter((name) => !name.endsWith('.writing'));
  const files = Object.fromEntries(names.map((name) => [name, readFileSync(join(directory, name), 'utf8')]));
  for (const name of names) rmSync(join(directory, name));
  return files;
}

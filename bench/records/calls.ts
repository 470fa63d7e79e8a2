import { hash } from 'node:crypto';
import type { Call } from './load.js';

export const OPERATIONS = ['read', 'look-up', 'create', 'update'] as const;
export type Operation = (typeof OPERATIONS)[number];

export interface Row {
  id: number;
  email: string;
}

/** One way of asking for each operation on a row. */
export type Dialect = Record<Operation, (row: Row) => Call>;

const table = 'saved_applications';
const COLUMNS = 'id email applicantId jobRole recruiterId session submittedAt createdAt updatedAt';

/** About 2 KB of answers, different for each number. */
export function sessionFor(number: number): object {
  const answer = (question: number): [string, string] => [
    `question-${question}`,
    `Answer ${hash('sha1', `${number} ${question}`).slice(0, 24)}`,
  ];
  return {
    steps: ['/start', '/name', '/address', '/confirm'],
    ...Object.fromEntries([...Array(41).keys()].map(answer)),
  };
}

const newRow = ({ id }: Row): { email: string; session: object } => ({
  email: `new${id}@example.com`,
  session: sessionFor(id),
});
const change = ({ id }: Row): { session: object } => ({ session: sessionFor(-id) });
const graphql = (query: string, variables: object, expect: string): Call => ({
  method: 'POST',
  path: '/graphql',
  body: { query, variables },
  expect,
});

export const rest: Dialect = {
  read: ({ id, email }) => ({ method: 'GET', path: `/${table}/${id}`, expect: email }),
  'look-up': ({ email }) => ({
    method: 'GET',
    path: `/${table}/email/${Buffer.from(email).toString('hex')}`,
    expect: email,
  }),
  create: (row) => ({ method: 'POST', path: `/${table}`, body: newRow(row), expect: newRow(row).email }),
  update: (row) => ({ method: 'PATCH', path: `/${table}/${row.id}`, body: change(row), expect: row.email }),
};

const PAYLOAD = '{ record { key data expiresAt } userErrors { code field message } }';

export const docketGraphQL: Dialect = {
  read: ({ id, email }) =>
    graphql(
      'query ($table: String!, $key: ID!) { record(table: $table, key: $key) { key data expiresAt } }',
      { table, key: id },
      email,
    ),
  'look-up': ({ email }) =>
    graphql(
      `
        query ($table: String!, $value: String!) {
          records(table: $table, where: { column: "email", value: $value }, first: 20) {
            nodes {
              key
              data
              expiresAt
            }
            pageInfo {
              hasNextPage
              endCursor
            }
          }
        }
      `,
      { table, value: email },
      email,
    ),
  create: (row) =>
    graphql(
      `mutation ($table: String!, $data: JSON!) { recordCreate(table: $table, data: $data) ${PAYLOAD} }`,
      { table, data: newRow(row) },
      newRow(row).email,
    ),
  update: (row) =>
    graphql(
      `mutation ($table: String!, $key: ID!, $data: JSON!) { recordUpdate(table: $table, key: $key, data: $data) ${PAYLOAD} }`,
      { table, key: row.id, data: change(row) },
      row.email,
    ),
};

export const postGraphile: Dialect = {
  read: ({ id, email }) => graphql(`query ($id: Int!) { savedApplicationById(id: $id) { ${COLUMNS} } }`, { id }, email),
  'look-up': ({ email }) =>
    graphql(
      `query ($email: String!) { allSavedApplications(condition: { email: $email }, first: 20) {
        nodes { ${COLUMNS} } pageInfo { hasNextPage endCursor } } }`,
      { email },
      email,
    ),
  create: (row) =>
    graphql(
      `mutation ($row: SavedApplicationInput!) { createSavedApplication(input: { savedApplication: $row }) { savedApplication { ${COLUMNS} } } }`,
      { row: newRow(row) },
      newRow(row).email,
    ),
  update: (row) =>
    graphql(
      `mutation ($id: Int!, $patch: SavedApplicationPatch!) {
        updateSavedApplicationById(input: { id: $id, savedApplicationPatch: $patch }) { savedApplication { ${COLUMNS} } } }`,
      { id: row.id, patch: change(row) },
      row.email,
    ),
};

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createClient } from 'graphql-ws';
import WebSocket from 'ws';

const { PORT = '4000', DOCKET_HOME = '.docket', DOCKET_ADMIN_KEY } = process.env;
const url = `http://127.0.0.1:${PORT}/graphql`;

function readKey() {
  try {
    return readFileSync(join(DOCKET_HOME, 'admin-key'), 'utf8').trim();
  } catch {
    console.error(`There is no admin key in ${DOCKET_HOME}. Run npm start first, in another terminal.`);
    process.exit(1);
  }
}

export const authorization = `Bearer ${DOCKET_ADMIN_KEY ?? readKey()}`;

/** Runs an operation over HTTP, and returns the value of its one root field. */
export async function call(query, variables) {
  const headers = { authorization, 'content-type': 'application/json' };
  const response = await fetch(url, { method: 'POST', headers, body: JSON.stringify({ query, variables }) });
  const { data, errors } = await response.json();
  const [result] = Object.values(data ?? {});
  const problems = errors ?? result?.userErrors ?? [];
  if (problems.length > 0) throw new Error(problems.map(({ message }) => message).join('\n'));
  return result;
}

/** Yields each value of a subscription. The socket closes when the loop ends. */
export async function* watch(query, variables) {
  const socket = createClient({
    url: url.replace('http', 'ws'),
    webSocketImpl: WebSocket,
    connectionParams: { authorization },
  });
  for await (const { data, errors } of socket.iterate({ query, variables })) {
    if (errors) throw new Error(errors[0].message);
    yield Object.values(data)[0];
  }
}

import { GraphiQL, type GraphiQLProps } from 'graphiql';
import 'graphiql/style.css';
import { createGraphiQLFetcher } from '@graphiql/toolkit';
import { parse } from 'graphql';
import { createClient } from 'graphql-ws';
import { createRoot } from 'react-dom/client';
import { SOCKET_URL } from './api/urls';

const WELCOME = `# Operations run as whoever is signed in to the console.
# To use a key, add {"Authorization": "Bearer …"} under Headers.

{
  viewer {
    name
    permissions
  }
}
`;

/** A socket is opened for each subscription, so that it carries the key now under Headers. */
const fetcher: GraphiQLProps['fetcher'] = (operation, options) => {
  const wsClient = createClient({ url: SOCKET_URL, connectionParams: options?.headers });
  const send = createGraphiQLFetcher({ url: '/graphql', wsClient, enableIncrementalDelivery: false });
  // The editor's own parse lags behind typing, and could send a subscription over HTTP.
  return send(operation, { ...options, documentAST: parse(operation.query) });
};

createRoot(document.getElementById('root')!).render(<GraphiQL fetcher={fetcher} defaultQuery={WELCOME} />);

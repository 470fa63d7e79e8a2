import { once } from 'node:events';
import WebSocket from 'ws';

/** Opens a GraphQL socket with these subscriptions in place, and then reads nothing until it is resumed. */
export async function openDeafSocket({ url, headers }, subscriptions: string[] = []) {
  const socket = new WebSocket(`${url.replace('http', 'ws')}/graphql`, 'graphql-transport-ws');
  const say = (message) => socket.send(JSON.stringify(message));
  await once(socket, 'open');
  socket.on('error', () => undefined);
  say({ type: 'connection_init', payload: headers });
  await once(socket, 'message');
  subscriptions.forEach((query, index) => say({ type: 'subscribe', id: `s${index}`, payload: { query } }));
  say({ type: 'subscribe', id: 'ready', payload: { query: '{ __typename }' } });
  await once(socket, 'message');
  socket.pause();
  return Object.assign(socket, { say });
}

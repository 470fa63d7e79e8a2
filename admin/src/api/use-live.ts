import type { Client } from 'graphql-ws';
import { useEffect, useEffectEvent, useRef, useState } from 'react';
import { connection, dialogOpen, updatesPaused } from './connection';
import { Pacer } from './pacer';
import { changesMade, request, type Operation, type RequestError } from './request';
import { useStore } from './store';

export interface Live<Data> {
  /** The latest answer. It is kept when a later read fails. */
  data?: Data;
  error?: RequestError;
}

interface Options {
  /** Subscriptions that say when to read again. They are given the query's variables. */
  on?: { toString(): string }[];
  /** The least time between two reads. */
  restMs?: number;
  /** Keeps the answer still, as while rows are selected. */
  hold?: boolean;
  /** Shows the last answer until one for the new variables comes. */
  keepLast?: boolean;
}

const RETRY_MS = 3000;
const ignore = (): void => undefined;

/** Calls `onChange` for each event, and `onReady` once the server has the subscriptions in place. */
function watch(
  socket: Client,
  queries: string[],
  variables: object,
  onChange: () => void,
  onReady: () => void,
): () => void {
  const sink = { next: onChange, error: ignore, complete: ignore };
  const stops = queries.map((query) => socket.subscribe({ query, variables: { ...variables } }, sink));
  // A socket's messages are handled in order, so no change can fall between subscribing and the first read.
  stops.push(socket.subscribe({ query: '{ __typename }' }, { next: ignore, error: onReady, complete: onReady }));
  return () => stops.forEach((stop) => stop());
}

/** A query's answer, read again whenever a subscription, a reconnection or this page's own change may have dated it. */
export function useLive<Data, Variables extends object>(
  query: Operation<Data, Variables>,
  variables: NoInfer<Variables>,
  { on = [], restMs = 300, hold = false, keepLast = false }: Options = {},
): Live<Data> {
  const key = JSON.stringify([query, variables]);
  const link = useStore(connection);
  const still = [useStore(updatesPaused), useStore(dialogOpen), hold].includes(true);
  const [answer, setAnswer] = useState<Live<Data> & { key?: string }>({});
  const missed = useRef<() => void>(undefined);
  const isStill = useEffectEvent(() => still);

  const start = useEffectEvent(() => {
    if (link.state === 'opening') return;
    const stopping = new AbortController();
    const { signal } = stopping;
    const pacer: Pacer = new Pacer(async () => {
      try {
        const data = await request(query, variables, signal);
        if (!signal.aborted) setAnswer({ key, data });
      } catch (thrown) {
        if (signal.aborted) return;
        const error = thrown as RequestError;
        setAnswer((last) => ({ key, error, data: last.key === key && error.mayPass ? last.data : undefined }));
        if (error.mayPass) setTimeout(() => pacer.soon(), RETRY_MS);
      }
    }, restMs);
    const readNow = (): void => pacer.now();
    const onChange = (): void => (isStill() ? void (missed.current = readNow) : pacer.soon());

    const stops = [() => stopping.abort(), changesMade.listen(readNow)];
    if (link.state === 'open') stops.push(watch(link.socket, on.map(String), variables, onChange, readNow));
    else if (answer.key !== key) readNow();
    return () => stops.forEach((stop) => stop());
  });
  useEffect(() => start(), [key, link]);

  useEffect(() => {
    if (still) return;
    missed.current?.();
    missed.current = undefined;
  }, [still]);

  return keepLast || answer.key === key ? answer : {};
}

import type { ProblemFragment, TypedDocumentString } from '../generated/graphql';
import { Store } from './store';

export type Operation<Data, Variables> = TypedDocumentString<Data, Variables>;
export type Problem = Partial<ProblemFragment> & { message: string };

interface Answer<Data> {
  data: Data;
  errors?: { message: string; extensions?: { code?: string } }[];
}

export class RequestError extends Error {
  constructor(
    message: string,
    readonly code = 'UNREACHABLE',
  ) {
    super(message);
  }

  get mayPass(): boolean {
    return ['UNREACHABLE', 'UNAVAILABLE', 'INTERNAL_SERVER_ERROR'].includes(this.code);
  }
}

/** Input that was turned down, by the API or by the page itself. */
export class Refused extends Error {
  constructor(readonly problems: Problem[]) {
    super(problems.map(({ message }) => message).join('; '));
  }
}

export const problemsOf = (error: unknown): Problem[] =>
  error instanceof Refused ? error.problems : [{ message: (error as Error).message }];

/** Counts this page's own changes, so that everything on show is read again after each. */
export const changesMade = new Store(0);

export async function send<Data>(url: string, init: RequestInit): Promise<Answer<Data>> {
  const answer = await fetch(url, { method: 'POST', ...init })
    .then((response) => response.json() as Promise<Answer<Data>>)
    .catch(() => Promise.reject(new RequestError('Docket did not answer. Check your connection.')));
  const [error] = answer.errors ?? [];
  if (error) throw new RequestError(error.message, error.extensions?.code);
  return answer;
}

export async function request<Data, Variables>(
  query: Operation<Data, Variables>,
  variables?: NoInfer<Variables>,
  signal?: AbortSignal,
): Promise<Data> {
  const body = JSON.stringify({ query: query.toString(), variables });
  return (await send<Data>('/graphql', { body, signal, headers: { 'content-type': 'application/json' } })).data;
}

/** Gives the one mutation's payload, or throws its userErrors. */
export async function mutate<Data extends object, Variables>(
  mutation: Operation<Data, Variables>,
  variables?: NoInfer<Variables>,
): Promise<Data[Exclude<keyof Data, '__typename'>]> {
  const data = await request(mutation, variables).finally(() => changesMade.set(changesMade.value + 1));
  const [payload] = Object.values(data);
  const { userErrors } = payload as { userErrors: Problem[] };
  if (userErrors.length > 0) throw new Refused(userErrors);
  return payload;
}

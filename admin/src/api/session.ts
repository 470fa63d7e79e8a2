import { createContext, use } from 'react';
import type { Permission, SessionQuery } from '../generated/graphql';

export type Viewer = NonNullable<SessionQuery['viewer']>;

export const ViewerContext = createContext<Viewer>({ name: '', role: null, permissions: [] });

/** Only for what to offer: the API checks every request itself. */
export function useMay(): (permission?: Permission) => boolean {
  const { permissions } = use(ViewerContext);
  return (permission) => !permission || permissions.includes(permission);
}

import type { FastifyInstance } from 'fastify';
import type { Docket } from '../../domain/docket.js';
import { registerPages } from './pages.js';
import { registerSignIn } from './sign-in.js';

export async function registerConsoleRoutes(server: FastifyInstance, docket: Docket): Promise<void> {
  await registerPages(server, docket);
  registerSignIn(server, docket);
}

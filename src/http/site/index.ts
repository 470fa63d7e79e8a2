import formBody from '@fastify/formbody';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import type { Docket } from '../../domain/docket.js';
import { Refusal } from '../../support/errors.js';
import { explainFailure, sendFailure } from '../errors.js';
import { registerAssets } from './assets.js';
import { cookiePages } from './cookies.js';
import { interrupt } from './filer.js';
import { filingPages } from './filing.js';
import { ApiError } from './graphql.js';
import { guidancePages } from './guidance.js';
import { notFound, type Pages } from './page.js';
import { readingPages } from './reading.js';
import { Visit } from './visit.js';

const PAGES: Pages = { ...readingPages, ...guidancePages, ...filingPages, ...cookiePages };

const MAX_FORM_BYTES = 2 * 1024 * 1024;

export async function registerSite(server: FastifyInstance, docket: Docket): Promise<void> {
  const showProblem = (error: unknown, request: FastifyRequest, reply: FastifyReply): FastifyReply => {
    const { status, message } = error instanceof ApiError ? error : explainFailure(error, request);
    const visit = new Visit(docket, request, reply);
    const holdsAnswers = status >= 500 && 'section' in visit.params && visit.isGenuine;
    return holdsAnswers ? interrupt(visit, 'failed', status) : visit.render('problem', { status, message }, status);
  };
  const isBrowser = ({ headers }: FastifyRequest): boolean => headers.accept?.includes('text/html') ?? false;

  server.setErrorHandler((error, request, reply) =>
    (isBrowser(request) ? showProblem : sendFailure)(error, request, reply),
  );
  server.setNotFoundHandler((request, reply) =>
    isBrowser(request)
      ? notFound(new Visit(docket, request, reply))
      : sendFailure(Refusal.because('NOT_FOUND', 'There is nothing at this address'), request, reply),
  );
  registerAssets(server);

  await server.register(async (pages) => {
    pages.setErrorHandler(showProblem);
    pages.removeAllContentTypeParsers();
    await pages.register(formBody);
    for (const [route, handle] of Object.entries(PAGES)) {
      const [method = '', url = ''] = route.split(' ');
      pages.route({
        method,
        url,
        bodyLimit: MAX_FORM_BYTES,
        handler: async (request, reply) => {
          const visit = new Visit(docket, request, reply);
          if (method === 'GET' || visit.isGenuine) return handle(visit);
          const message = 'The form did not come from this site, or your browser is not keeping cookies';
          return visit.render('problem', { status: 403, message }, 403);
        },
      });
    }
  });
}

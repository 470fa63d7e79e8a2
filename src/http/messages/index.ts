import type { FastifyInstance, FastifyRequest } from 'fastify';
import { z } from 'zod';
import type { Docket } from '../../domain/docket.js';
import { Denied, Refusal } from '../../support/errors.js';
import { isSameSecret } from '../../support/secrets.js';
import { bearerToken } from '../identity.js';

const MAX_RECEIPT_BYTES = 16 * 1024;

const receipt = z.object({ id: z.guid(), reference: z.string().nullish(), status: z.string() });

/** Notify's delivery receipts. It sends one again only after a 429 or a 5xx, so the reply waits for the commit. */
export function registerMessagesRoutes(server: FastifyInstance, { settings, messages }: Docket): void {
  function checkToken({ headers }: FastifyRequest, _reply: unknown, done: () => void): void {
    const { receiptToken } = settings.messages;
    if (!receiptToken) throw Refusal.because('NOT_CONFIGURED', 'Receipts are off: set GOVNOTIFY_RECEIPT_TOKEN');
    if (!isSameSecret(bearerToken(headers.authorization) ?? '', receiptToken)) {
      throw new Denied('UNAUTHENTICATED', 'Send the receipt token as "Authorization: Bearer <token>"');
    }
    done();
  }

  server.post('/webhooks/notify', { bodyLimit: MAX_RECEIPT_BYTES, onRequest: checkToken }, async (request, reply) => {
    const { data } = receipt.safeParse(request.body);
    if (!data) throw Refusal.because('INVALID', 'A receipt needs an id (a UUID) and a status');
    if (data.reference) await messages.receipts.take({ ...data, reference: data.reference });
    return reply.code(204).send();
  });
}

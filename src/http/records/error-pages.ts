import type { FastifyReply, FastifyRequest } from 'fastify';
import { Refusal } from '../../support/errors.js';
import { explainFailure } from '../errors.js';

/** An answer whose status is set by the route. */
export class HttpError extends Error {
  constructor(
    readonly statusCode: number,
    message: string,
  ) {
    super(message);
  }
}

export function sendErrorPage(reply: FastifyReply, status: number, message: string): void {
  const text = message.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
  void reply
    .code(status)
    .headers({ 'content-security-policy': "default-src 'none'", 'x-content-type-options': 'nosniff' })
    .type('text/html; charset=utf-8')
    .send(`<!DOCTYPE html>\n<html lang="en"><head><title>Error</title></head><body><pre>${text}</pre></body></html>\n`);
}

export function sendFailurePage(error: unknown, request: FastifyRequest, reply: FastifyReply): void {
  if (error instanceof HttpError) return sendErrorPage(reply, error.statusCode, error.message);
  const { status, message } = explainFailure(error, request);
  sendErrorPage(reply, status, message);
}

/** Forms written for hof-rds-api expect a 500 for anything that the database refuses. */
export function refusalAs500(error: unknown): never {
  throw error instanceof Refusal ? new HttpError(500, error.message) : error;
}

// Built as hof-rds-api is: Express, knex, a query per request and a pool of 10. It checks no keys.
import express from 'express';
import connect from 'knex';

const knex = connect({ client: 'pg', connection: process.env.DATABASE_URL, pool: { min: 2, max: 10 } });
const TIMEOUT_MS = 10_000;
const app = express().use(express.json({ limit: '30mb' }));
const rows = () => knex('saved_applications').timeout(TIMEOUT_MS);

app.get('/saved_applications/:id', async (request, response) => {
  response.json(await rows().where({ id: request.params.id }));
});

app.get('/saved_applications/email/:hex', async (request, response) => {
  response.json(await rows().where({ email: Buffer.from(request.params.hex, 'hex').toString() }));
});

app.post('/saved_applications', async (request, response) => {
  response.json(await rows().insert(request.body).returning('*'));
});

app.patch('/saved_applications/:id', async (request, response) => {
  const changes = { ...request.body, updated_at: knex.fn.now() };
  response.json(await rows().where({ id: request.params.id }).update(changes).returning('*'));
});

const server = app.listen(0, '127.0.0.1', () => process.send(server.address().port));
process.on('disconnect', () => process.exit());

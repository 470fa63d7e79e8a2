// PostGraphile with the options that its documentation gives for production. It checks no keys.
import { createServer } from 'node:http';
import { createRequire } from 'node:module';

const { postgraphile } = createRequire(`${process.env.POSTGRAPHILE_HOME}/`)('postgraphile');

const handler = postgraphile({ connectionString: process.env.DATABASE_URL, max: 10 }, 'public', {
  dynamicJson: true,
  disableQueryLog: true,
  graphiql: false,
  legacyRelations: 'omit',
  setofFunctionsContainNulls: false,
});

const server = createServer(handler).listen(0, '127.0.0.1', () => process.send(server.address().port));
process.on('disconnect', () => process.exit());

import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import nunjucks from 'nunjucks';
import { longDate } from '../../domain/reports/days.js';
import { packagePath } from '../../support/package.js';
import { assetUrl } from './assets.js';

const govukFrontend = join(dirname(createRequire(import.meta.url).resolve('govuk-frontend/package.json')), 'dist');

const templates = new nunjucks.Environment(
  new nunjucks.FileSystemLoader([packagePath('templates/site'), govukFrontend]),
  {
    autoescape: true,
    trimBlocks: true,
    lstripBlocks: true,
  },
)
  .addGlobal('assetUrl', assetUrl)
  .addFilter('date', longDate)
  .addFilter('number', (value: number) => value.toLocaleString('en-GB'))
  .addFilter('oneLine', oneLine);

export function renderTemplate(name: string, values: object): string {
  return templates.render(`${name}.njk`, values);
}

/** govuk-frontend indents the HTML that it nests, which would add spaces to each line of a person's text. */
function oneLine(text: string | null | undefined): nunjucks.runtime.SafeString {
  const escaped = String(templates.getFilter('escape')(text ?? ''));
  return new nunjucks.runtime.SafeString(escaped.replace(/\r\n?|\n/g, '&#10;'));
}

import nunjucks from 'nunjucks';
import type { InventedCompany } from './companies.js';

/** Of every invented company. */
export const AUTHENTICATION_CODE = 'DOCKET';

const page = nunjucks.compile(
  `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Sign in – Companies House stand-in</title>
<style>
  body { font: 1.1rem/1.5 system-ui, sans-serif; max-width: 34rem; margin: 2rem auto; padding: 0 1rem }
  input, button { font: inherit; padding: 0.4rem 0.8rem }
  input { display: block; box-sizing: border-box; width: 100% }
</style>
<main>
  <h1>Sign in{% if company %} for {{ company.name }}{% endif %}</h1>
  <p>This is a stand-in for Companies House. Any e-mail address works, and the code is always {{ code }}.</p>
  {% if not company %}<p role="alert"><strong>The stand-in has no such company.</strong></p>
  {% elif refused %}<p role="alert"><strong>Enter an e-mail address and the code {{ code }}.</strong></p>{% endif %}
  <form method="post">
    <p><label>E-mail address <input name="email" type="email" autocomplete="email" value="filer@example.com"></label></p>
    <p><label>Authentication code <input name="code" value="{{ code }}"></label></p>
    <p><button>Sign in</button> <button name="cancel" value="yes">Cancel</button></p>
  </form>
</main>
</html>`,
  new nunjucks.Environment(null, { autoescape: true }),
);

export function renderSignIn(company: InventedCompany | undefined, refused: boolean): string {
  return page.render({ company, refused, code: AUTHENTICATION_CODE });
}

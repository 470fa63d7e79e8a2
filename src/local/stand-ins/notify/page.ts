import nunjucks from 'nunjucks';
import type { Email } from './email.js';

const SHOWN = 100;

const page = nunjucks.compile(
  `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>E-mails “sent” – Notify stand-in</title>
<style>
  body { font: 1rem/1.5 system-ui, sans-serif; max-width: 48rem; margin: 2rem auto; padding: 0 1rem }
  article { border-top: 1px solid #bbb; margin-top: 1.5rem }
  h2 { font-size: 1.1rem; margin-bottom: 0 }
  pre { font: inherit; white-space: pre-wrap; overflow-wrap: anywhere; background: #f4f4f4; padding: 1rem }
</style>
<main>
  <h1>E-mails “sent”</h1>
  <p>This is a stand-in for GOV.UK Notify: nothing here has left your machine.
    Showing the newest {{ emails | length }} of {{ total }}. <a href="/">Refresh</a></p>
  {% for email in emails %}
  <article>
    <h2>{{ email.subject }}</h2>
    <p>To {{ email.to }} at {{ email.acceptedAt.toISOString() }}: <strong>{{ email.status }}</strong></p>
    <pre>{{ email.body }}</pre>
    <small>Message {{ email.reference }}, template {{ email.templateId }}</small>
  </article>
  {% endfor %}
</main>
</html>`,
  new nunjucks.Environment(null, { autoescape: true }),
);

export function renderPage(emails: readonly Email[]): string {
  return page.render({ emails: emails.slice(-SHOWN).reverse(), total: emails.length });
}

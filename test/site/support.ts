import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { expect } from '@jest/globals';

const AXE = readFileSync(createRequire(import.meta.url).resolve('axe-core/axe.min.js'), 'utf8');
const WCAG_22_AA = ['wcag2a', 'wcag2aa', 'wcag21a', 'wcag21aa', 'wcag22aa'];

/** A browser tab, driven by the words on the page. */
export class Tab {
  /** What the browser complained of, such as a breach of the content security policy. */
  complaints = [];

  constructor(
    readonly page,
    /** Runs on each page that is about to be left. */
    private readonly onPage = async (_tab) => {},
  ) {
    page.setDefaultTimeout(60_000);
    page.on('pageerror', (error) => this.complaints.push(error.message));
    page.on(
      'console',
      (message) => /Content.Security.Policy/i.test(message.text()) && this.complaints.push(message.text()),
    );
  }

  static async open(browser, docket, options = {}, onPage = undefined) {
    const context = await browser.newContext({ baseURL: docket.url, ...options });
    return new Tab(await context.newPage(), onPage);
  }

  get path() {
    return new URL(this.page.url()).pathname;
  }

  text(selector = 'main') {
    return this.page.locator(selector).innerText();
  }

  /** Follows a link or presses a button, and waits for the next page. */
  async press(name) {
    await this.onPage(this);
    // The last, because the site's navigation repeats some of a page's words.
    const target = this.page.locator('a, button').filter({ hasText: name }).last();
    await Promise.all([this.page.waitForEvent('load'), target.click()]);
  }

  /** Answers by field name: a boolean picks yes or no, an array fills a date, and text is typed. */
  async fill(answers) {
    for (const [name, value] of Object.entries(answers)) {
      if (typeof value === 'boolean') await this.page.check(`[name="${name}"][value="${value ? 'yes' : 'no'}"]`);
      else if (!Array.isArray(value)) await this.page.fill(`[name="${name}"]`, value);
      else await this.fill({ [`${name}-day`]: value[0], [`${name}-month`]: value[1], [`${name}-year`]: value[2] });
    }
  }

  async answer(...pages) {
    for (const answers of pages) {
      await this.fill(answers);
      await this.press('Save and continue');
    }
  }

  async signIn(email = 'filer@example.com') {
    await this.press('Sign in with Companies House');
    await this.fill({ email });
    await this.press('Sign in');
  }
}

const audited = new Set();

/** No WCAG 2.2 AA violation and no sideways scrolling. SCREENSHOTS=folder also saves the page at two widths. */
export async function audit({ page }) {
  const title = await page.title();
  const content = await page.locator('body').innerText();
  if (audited.has(content)) return;
  audited.add(content);

  await page.evaluate(AXE);
  const { violations } = await page.evaluate(
    (values) => globalThis.axe.run({ runOnly: { type: 'tag', values } }),
    WCAG_22_AA,
  );
  expect(violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${title}: ${id}: ${html}`))).toEqual([]);

  const usual = page.viewportSize();
  for (const width of process.env.SCREENSHOTS ? [1100, 375] : [375]) {
    await page.setViewportSize({ width, height: 600 });
    expect([title, await page.evaluate('document.documentElement.scrollWidth')]).toEqual([title, width]);
    const name = title.split(' – Payment')[0].replace(/\W+/g, '-').slice(0, 60);
    if (process.env.SCREENSHOTS)
      await page.screenshot({ path: `${process.env.SCREENSHOTS}/${width}/${name}.png`, fullPage: true });
  }
  await page.setViewportSize(usual);
}

import { afterAll, beforeAll, expect, test } from '@jest/globals';
import axe from 'axe-core';
import { setScene } from './scene.js';
import { button, newPage, settled, startConsole, visit } from './support.js';

const WCAG_22_AA = ['wcag2a', 'wcag2aa', 'wcag21a', 'wcag21aa', 'wcag22aa'];
const ALL_PAGES_MS = 600_000;

let setting, paths, page;

beforeAll(async () => {
  setting = await startConsole();
  paths = await setScene(setting);
  page = await setting.signIn();
  await page.addInitScript(axe.source);
});
afterAll(() => setting.stop());

/** What is wrong with the page as it stands, on a desktop and on a phone. */
async function problemsOn(shown, name) {
  const problems = [];
  for (const width of [375, 1280]) {
    await shown.setViewportSize({ width, height: 800 });
    const found = await shown.evaluate(async (runOnly) => {
      const { violations } = await window.axe.run({ runOnly, resultTypes: ['violations'], preload: false });
      const boxes = [document.documentElement, ...document.querySelectorAll('dialog, .panel')];
      return [
        ...violations.map(({ id, nodes }) => `${id} at ${nodes[0].html}`),
        ...boxes.filter((box) => box.scrollWidth > box.clientWidth).map((box) => `${box.tagName} overflows`),
      ];
    }, WCAG_22_AA);
    problems.push(...found.map((problem) => `${name}, ${width} px: ${problem}`));
  }
  return problems;
}

test(
  'every page loads, fits a phone and has no WCAG 2.2 AA violation',
  async () => {
    const problems = [];
    for (const [name, path] of Object.entries(paths)) {
      await visit(page, path);
      const isNotFound = (await page.locator('h1').innerText()) === 'Not found';
      if (isNotFound !== (name === 'not found')) problems.push(`${name} is the wrong page`);
      problems.push(...(await page.getByRole('alert').allInnerTexts()), ...(await problemsOn(page, name)));
    }
    expect([...problems, ...setting.faults]).toEqual([]);
  },
  ALL_PAGES_MS,
);

test('so do dialogs, form errors and the sign-in page', async () => {
  await visit(page, paths.keys);
  await button(page, 'New key').click();
  await settled(page);
  await button(page, 'Create key').click();
  await page.getByRole('alert').waitFor();
  const problems = await problemsOn(page, 'new key');

  await visit(page, paths['action types']);
  await button(page, 'Edit BSNE').click();
  await page.getByRole('dialog').waitFor();
  await settled(page);
  problems.push(...(await problemsOn(page, 'action type')));

  const stranger = await newPage(setting.browser, setting.docket.url, setting.faults);
  await stranger.addInitScript(axe.source);
  await visit(stranger, '?signIn=link-expired');
  problems.push(...(await problemsOn(stranger, 'sign in')));
  expect(problems).toEqual([]);
});

test('the check does notice a violation and an overflow', async () => {
  await visit(page, paths['not found']);
  await page.locator('.panel').evaluate((panel) => (panel.appendChild(document.createElement('input')).size = 100));
  expect(await problemsOn(page, 'planted')).toEqual(
    expect.arrayContaining([expect.stringContaining('label at <input'), 'planted, 375 px: SECTION overflows']),
  );
});

// The web app on the demo's traffic, and ways to move about in it.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after } from 'node:test';
import { launchBrowser } from './browsers.js';
import { addressOf, goBack } from './navigation.js';
import { program, startServer } from './server.js';

export const folder = mkdtempSync(join(tmpdir(), 'soroprof-'));
export const here = { cwd: folder, env: { ...process.env, SOROPROF_DATA: join(folder, 'data'), SOROPROF_TOKEN: '' } };
export const soroprof = (...words) => execFileSync(program, words, { ...here, encoding: 'utf8', stdio: 'pipe' });

export const [browser, demo] = await Promise.all([launchBrowser(), startServer(['demo', '--serve'], here)]);

after(async () => {
  await Promise.all([browser.close(), demo.stop()]);
  rmSync(folder, { recursive: true });
});

export const grouped = (number) => number.toLocaleString('en-US');
export const textOf = async (page, selector) => (await page.locator(selector).first().innerText()).replace(/\s+/g, ' ');
export const paramsOf = async (page) => Object.fromEntries(new URLSearchParams((await addressOf(page)).split('?')[1]));
export const cellsOf = (page, panel) =>
  page.$$eval(`${panel} tbody tr`, (rows) => rows.map((row) => [...row.cells].map((cell) => cell.textContent)));
export const settled = (page) => page.waitForSelector('body:not(:has([aria-busy])) .app-bar:not([data-old])');

/** Does something that leads to another page, and waits until that is whole. */
export async function going(page, action) {
  await page.evaluate(() => document.querySelector('.app-bar').setAttribute('data-old', ''));
  await action();
  await settled(page);
}
export const follow = (page, selector) => going(page, () => page.locator(selector).first().click());
// In Firefox page.goto() may never return when only the fragment changes.
export const open = (page, fragment) => going(page, () => page.evaluate((hash) => (location.hash = hash), fragment));
export const back = (page) => going(page, () => goBack(page));
export const choose = (page, menu, option) => going(page, () => page.selectOption(menu, option));

/** Then fails if the page threw, or asked anything of another server. */
export async function visiting(server, address, use, options = {}) {
  const context = await browser.newContext({ viewport: { width: 1440, height: 900 }, ...options });
  const page = await context.newPage();
  page.setDefaultTimeout(60000);
  const problems = [];
  page.on('pageerror', (error) => problems.push(error.message));
  page.on(
    'console',
    (message) => message.type() === 'error' && !message.text().includes('status of 4') && problems.push(message.text()),
  );
  page.on('request', (request) => !request.url().startsWith(server.url) && problems.push(`requested ${request.url()}`));
  try {
    await page.goto(server.url + address);
    await settled(page);
    await use(page);
  } finally {
    await context.close();
  }
  assert.deepEqual(problems, []);
}

export async function withStore(file, use, ...options) {
  const server = await startServer(['serve', '--db', file, ...options], here);
  try {
    return await use(server);
  } finally {
    await server.stop();
  }
}

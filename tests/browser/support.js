// Makes pages with the real executable, and opens them in a headless browser.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after } from 'node:test';
import { pathToFileURL } from 'node:url';
import { launchBrowser } from './browsers.js';
import { contract } from './contracts.js';
import { root } from './ledgers.js';

export { root };
export const folder = mkdtempSync(join(tmpdir(), 'soroprof-'));

export function soroprofIn(cwd, ...words) {
  const env = { ...process.env, SOROPROF_DATA: join(folder, 'data') };
  return execFileSync(join(root, 'build/release/soroprof'), words, { cwd, env, encoding: 'utf8', stdio: 'pipe' });
}

export const soroprof = (...words) => soroprofIn(folder, ...words);

let demoReport;
/** Writes demo.html and demo.json, once, and returns the JSON report. */
export function demo() {
  demoReport ??= JSON.parse(soroprof('demo', '--json', '-o', 'demo.html', '--trace-output', 'demo.json'));
  return demoReport;
}

/** Runs a contract of these functions, writes NAME.html and NAME.json, and returns the JSON report. */
export function run(name, functions, options) {
  writeFileSync(join(folder, `${name}.wasm`), contract(functions, options));
  return JSON.parse(
    soroprof('run', `${name}.wasm`, '--json', '-o', `${name}.html`, '--trace-output', `${name}.json`, '--', 'main'),
  );
}

export const grouped = (number) => number.toLocaleString('en-US');
export const frames = (page, name) => page.locator(`.chart .frame[data-name$="${name}"]`);
export const frame = (page, name) => frames(page, name).first();
export const widthOf = async (page, name) => Number(await frame(page, name).locator('rect').getAttribute('width'));
export const press = async (page, ...keys) => {
  for (const key of keys) await page.keyboard.press(key);
};

/** The cells of the table's rows that are in sight. */
export const rowsOf = (page) =>
  page.$$eval('.table .row', (rows) => rows.map((row) => [...row.children].map((cell) => cell.textContent)));

export async function expectText(page, selector, ...parts) {
  const text = (await page.locator(selector).first().innerText()).replace(/\s+/g, ' ');
  for (const part of parts) assert.ok(text.includes(part), `${selector} lacks "${part}": ${text}`);
}

/** Waits until a whole frame has been painted. A view whose size changed is drawn anew just before the next one. */
const painted = (page) =>
  page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve))));

/** Whether the element is in the window, with nothing over it and no scrolling box hiding it. */
export async function isInSight(locator) {
  await painted(locator.page());
  return locator.evaluate((element) => {
    const { x, y, width, height } = element.getBoundingClientRect();
    return element.contains(document.elementFromPoint(x + Math.min(width / 2, 100), y + height / 2));
  });
}

export const sized = (width, height) => ({ viewport: { width, height } });

const browser = await launchBrowser();

after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

/** Runs `use` on the page, which may be named with a fragment, and then fails if the page logged an error or asked for anything. */
export async function withPage(file, { refreshes = false, ...options }, use) {
  const context = await browser.newContext({ viewport: { width: 1440, height: 900 }, ...options });
  const page = await context.newPage();
  page.setDefaultTimeout(20000);
  const [name, fragment = ''] = file.split('#');
  const address = pathToFileURL(join(folder, decodeURIComponent(name))).href;
  const problems = [];
  page.on('console', (message) => message.type() === 'error' && problems.push(message.text()));
  page.on('pageerror', (error) => problems.push(error.message));
  const allowed = refreshes ? [address, `${address}.version.js`] : [address];
  page.on(
    'request',
    (request) => allowed.includes(request.url().split(/[#?]/)[0]) || problems.push(`requested ${request.url()}`),
  );
  try {
    await page.goto(`${address}#${fragment}`);
    await painted(page);
    await use(page);
  } finally {
    await context.close();
  }
  assert.deepEqual(problems, []);
}

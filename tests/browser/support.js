// Makes pages with the real executable, and opens them in headless Chromium.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { after } from 'node:test';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';

export const root = fileURLToPath(new URL('../..', import.meta.url));
export const folder = mkdtempSync(join(tmpdir(), 'soroprof-'));

export function soroprof(...words) {
  const env = { ...process.env, SOROPROF_DATA: join(folder, 'data') };
  return execFileSync(join(root, 'build/release/soroprof'), words, { cwd: folder, env, encoding: 'utf8', stdio: 'pipe' });
}

const data = process.env.SOROPROF_TEST_DATA || join(root, '../shared/data');
/** The options of a test that reads the shared data. In CI it runs, and fails, without them. */
export const needsData = { skip: !existsSync(data) && process.env.CI !== 'true' && `there is no test data in ${data}` };
export const dataFile = (name) => join(data, name);

/** The options that read one of stellar-core's test chains. */
export function coreChain(file) {
  return ['--ledgers', dataFile(`core/p27/${file}`), '--settings', dataFile('settings/core-p27.json'), '--network-passphrase', '(V) (;,,;) (V)'];
}

export function additionCall() {
  return ['309bf1f56c6d350dd1642d5bd27c63aa492ea021a8493e8a83a85438064b34e4', ...coreChain('302126e9bbf11954.xdr')];
}

function findChromium() {
  const folders = process.env.PATH.split(delimiter);
  const candidates = ['chromium', 'google-chrome', 'chromium-browser'].flatMap((name) => folders.map((it) => join(it, name)));
  return process.env.CHROMIUM || candidates.find(existsSync);
}

const browser = await chromium.launch({
  executablePath: findChromium(),
  headless: false,
  args: ['--headless=new', '--disable-gpu', '--disable-quic'],
});

after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

/** Runs `use` on the page, and then fails if the page logged an error or asked for anything. */
export async function withPage(file, options, use) {
  const context = await browser.newContext({ viewport: { width: 1440, height: 900 }, ...options });
  const page = await context.newPage();
  page.setDefaultTimeout(20000);
  const address = pathToFileURL(join(folder, file)).href;
  const problems = [];
  page.on('console', (message) => message.type() === 'error' && problems.push(message.text()));
  page.on('pageerror', (error) => problems.push(error.message));
  page.on('request', (request) => request.url().split('#')[0] !== address && problems.push(`requested ${request.url()}`));
  try {
    await page.goto(address);
    await use(page);
  } finally {
    await context.close();
  }
  assert.deepEqual(problems, []);
}

// The site of a whole suite. It compiles tests/workspace, so it runs with the `cargo` group.
import assert from 'node:assert/strict';
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { expectText, folder, grouped, root, soroprofIn, withPage } from '../../browser/support.js';

const workspace = join(folder, 'workspace');
const source = join(workspace, 'jar/src/lib.rs');
const hostile = '// </script><img src=x onerror=alert(1)>';
cpSync(join(root, 'tests/workspace'), workspace, { recursive: true });
writeFileSync(source, `${readFileSync(source, 'utf8')}${hostile}\n`);
Object.assign(process.env, {
  CARGO_NET_OFFLINE: 'true',
  CARGO_PROFILE_DEV_DEBUG: 'false',
  SOROPROF_WASM_OPT: join(process.env.SOROPROF_BUILD_CACHE, 'binaryen/node_modules/binaryen/bin/wasm-opt'),
});
const reports = soroprofIn(workspace, 'test', '--json', '-o', '../my #1.html').trim().split('\n').map(JSON.parse);
const puts = reports.filter((report) => report.call === 'jar::put').map((report) => report.cost.cpu);
const sum = (figures) => figures.reduce((total, figure) => total + figure, 0);
const withIndex = (use) => withPage('my %231.html', {}, use);

test('the table leads to the sum of a function’s calls, and to its costliest', async () => {
  let links;
  await withIndex(async (page) => {
    await expectText(page, 'main', 'forgotten', 'returned true, but here it returns false', 'Lookalike');
    await page.getByRole('button', { name: 'CPU instructions' }).click();
    await expectText(page, 'tbody tr', 'wallet::__check_auth');
    links = await page
      .locator('tr', { hasText: 'jar::put' })
      .first()
      .locator('a')
      .evaluateAll((all) => all.map((it) => it.href));
  });
  const [whole, costliest] = links.map((link) => link.slice(pathToFileURL(folder).href.length + 1));
  await withPage(whole, {}, (page) => expectText(page, 'header', 'sum of 9 calls', grouped(sum(puts))));
  await withPage(costliest, {}, (page) => expectText(page, 'header', grouped(Math.max(...puts))));
});

test('the source has each line’s cost over all calls, and stays text', () =>
  withIndex(async (page) => {
    const line =
      readFileSync(source, 'utf8')
        .split('\n')
        .findIndex((text) => text.endsWith('// write')) + 1;
    const costs = reports
      .flatMap((report) => report.lines)
      .filter((it) => it.file === 'jar/src/lib.rs' && it.line === line);
    await page.getByRole('link', { name: 'Source' }).click();
    await page.getByRole('link', { name: 'jar/src/lib.rs' }).click();
    assert.ok(costs.length > 5);
    await expectText(
      page,
      `.listing tbody tr:nth-child(${line})`,
      grouped(sum(costs.map((it) => it.guest_cpu + it.host_cpu))),
      '// write',
    );
    await expectText(page, '.listing', 'fn forgotten', hostile);
  }));

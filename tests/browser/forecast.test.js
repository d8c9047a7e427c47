import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { contract, work } from './contracts.js';
import { expectText, folder, frame, root, soroprof, widthOf, withPage } from './support.js';

const hostile = '</script><img src=x onerror=alert(1)>';
writeFileSync(join(folder, 'worker.wasm'), contract([{ name: 'outer', code: work(5000) }]));
writeFileSync(
  join(folder, 'year.toml'),
  `contracts.worker.wasm = 'worker.wasm'
[[calls]]
name = '${hostile}'
contract = 'worker'
function = 'main'
per_day = 20`,
);
const bill = JSON.parse(soroprof('forecast', 'year.toml', '--json', '-o', 'year.html'));
const inXlm = (stroops) => (stroops / 1e7).toFixed(stroops < 1e7 ? 4 : 2);

test('the page of a forecast has its bill, and what is paid by each day', () =>
  withPage('year.html', {}, async (page) => {
    await expectText(page, '.totals', inXlm(bill.total), inXlm(bill.deploy), inXlm(bill.upkeep));
    await expectText(page, '.bill dl', `for ${hostile} on day 1`, 'On day 120 if nobody acts');
    await expectText(page, '.legend', 'XLM by day 365', `Calls ${inXlm(bill.calls)}`);
    const plot = await page.locator('.plot svg').boundingBox();
    await page.mouse.move(plot.x + 1, plot.y + 50);
    await expectText(page, '.legend', 'XLM by day 0', `Deployment ${inXlm(bill.deploy)}`);
    assert.match(await page.locator('#over-time .legend').innerText(), /Calls 0\s*Rent 0\s*Upkeep 0$/);
    assert.equal(await page.locator('.plot polygon').count(), 4);
  }));

test('its flamegraph is of the fees of the whole year', () =>
  withPage('year.html', {}, async (page) => {
    await frame(page, 'upkeep').scrollIntoViewIfNeeded();
    const share = (await widthOf(page, 'upkeep')) / (await widthOf(page, 'transaction_invoke'));
    assert.ok(Math.abs(share - bill.upkeep / bill.total) < 0.01, String(share));
  }));

test('it has the advice of the year, as text', () => {
  writeFileSync(
    join(folder, 'tree.toml'),
    `contracts.tree = { wasm = '${join(root, 'tests/cases/desk/tree.wasm')}', constructor.depth = 20 }
[[calls]]
name = '${hostile}'
contract = 'tree'
function = 'insert'
args.leaf = '${'11'.repeat(32)}'
per_day = 20`,
  );
  const { advice } = JSON.parse(soroprof('forecast', 'tree.toml', '--days', '3', '--json', '-o', 'tree.html'));
  assert.ok(advice[0].saving.includes(hostile));
  return withPage('tree.html', {}, async (page) => {
    assert.equal(await page.locator('#yearly-advice li').count(), advice.length);
    await expectText(page, '#yearly-advice', advice[0].title, advice[0].saving, `Gives up: ${advice[0].gives_up}`);
  });
});

// Follows the web app's links, on the demo's traffic and on small stores of its own.
import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { gunzipSync } from 'node:zlib';
import { download } from './browsers.js';
import { dataFile, needsData, ownCall } from './ledgers.js';
import { addressOf } from './navigation.js';
import {
  back,
  cellsOf,
  choose,
  demo,
  folder,
  follow,
  going,
  grouped,
  open,
  paramsOf,
  soroprof,
  textOf,
  visiting,
  withStore,
} from './web_app.js';

test('the overview lists transactions, costliest first, and its filters narrow them', () =>
  visiting(demo, '', async (page) => {
    const { items } = await demo.api('transactions');
    const rows = await cellsOf(page, '#transactions');
    assert.deepEqual(
      rows.map(([name]) => name),
      ['payroll::pay', 'USDC::transfer', 'payroll::hire', 'USDC::balance'],
    );
    const { count, cpu } = items[0];
    assert.deepEqual([rows[0][1], ...rows[0].slice(3, 7)], [count, cpu.p50, cpu.p75, cpu.p95, cpu.p99].map(grouped));
    const alerts = await textOf(page, '#alerts');
    for (const words of ['ran out of resources', 'is heading for a limit', 'bytes of events', 'growing state'])
      assert.ok(alerts.includes(words), alerts);

    const names = async () => (await cellsOf(page, '#transactions')).map(([name]) => name);
    await choose(page, '#contract', items[1].contract);
    assert.deepEqual(await names(), ['payroll::pay', 'USDC::transfer', 'USDC::balance']);
    await choose(page, '#outcome', 'over_budget');
    assert.deepEqual(await names(), ['payroll::pay']);
    await choose(page, '#release', 'v1.0.0');
    assert.match(await textOf(page, '#transactions'), /No calls match/);
    await follow(page, 'text=Clear filters');
    await choose(page, '#network', 'demo');
    await choose(page, '#period', { label: 'Last 24 hours of calls' });
    const lastDay = await demo.api(`events?limit=0&from=${(await demo.api('store')).last + 1 - 86400}`);
    assert.ok(lastDay.total > 300 && lastDay.total < 600);
    assert.equal(await textOf(page, '#summary .headline'), grouped(lastDay.total));
  }));

test('dragging over the chart, or using its keys, filters the page; Back undoes it', () =>
  visiting(demo, '', async (page) => {
    const box = await page.locator('#percentile-chart').boundingBox();
    await page.mouse.move(box.x + 0.1 * box.width, box.y + 100);
    assert.match(await textOf(page, '.app-readout'), /calls, \d+ failed p99/);
    await page.mouse.down();
    await page.mouse.move(box.x + 0.25 * box.width, box.y + 100, { steps: 3 });
    await going(page, () => page.mouse.up());
    const { from, to } = await paramsOf(page);
    assert.ok(to - from > 2 * 86400 && to - from < 3 * 86400);
    assert.equal(
      await textOf(page, '#summary .headline'),
      grouped((await demo.api(`events?limit=0&from=${from}&to=${to}`)).total),
    );
    assert.match(await textOf(page, '#regressed'), /No function has regressed/);
    assert.equal(await page.locator('#alerts').count(), 0);

    await back(page);
    assert.equal(await textOf(page, '#summary .headline'), '6,000');
    await page.focus('#percentile-chart');
    for (const key of ['ArrowLeft', 'Space', 'ArrowLeft']) await page.keyboard.press(key);
    await going(page, () => page.keyboard.press('Enter'));
    const keyed = await paramsOf(page);
    assert.equal(keyed.to - keyed.from, 2 * 6 * 3600);
  }));

test('a slow function links to the transactions that call it, and to an example', () =>
  visiting(demo, '', async (page) => {
    const row = '#slowest tr:has-text("src/lib.rs")';
    const name = await textOf(page, `${row} .name`);
    await follow(page, `${row} a:text-is("Profile")`);
    assert.equal(await textOf(page, 'h1'), 'payroll::pay');
    assert.equal(await page.inputValue('#search'), name);
    assert.ok((await page.locator('.frame.match').count()) > 0);
    await back(page);
    await follow(page, `${row} a:text-is("payroll::pay")`);
    assert.match(await textOf(page, '#flamegraph'), /Aggregated Flamegraph/);
  }));

test('regressed and improved functions name their cause, with examples from each side', () =>
  visiting(demo, '', async (page) => {
    assert.match(await textOf(page, '#regressed li'), /payroll::pay .*Likely: growing state/);
    assert.match(await textOf(page, '#improved li'), /Wasm upgrade.*went from Wasm/);
    const example = async (panel, side) => {
      await follow(page, `${panel} a:text-is("${side}")`);
      const report = await demo.api(`events/${(await addressOf(page)).match(/event\/(\d+)/)[1]}`);
      assert.ok((await textOf(page, 'header')).includes(grouped(report.cost.cpu)));
      await back(page);
      return report;
    };
    assert.ok((await example('#regressed', 'After')).cost.cpu > 2 * (await example('#regressed', 'Before')).cost.cpu);
    assert.equal((await example('#improved', 'Before')).event.release, 'v1.0.0');
    assert.equal((await example('#improved', 'After')).event.release, 'v1.1.0');
  }));

test("a transaction's page has the sum of its profiles, and events that open in the viewer", () =>
  visiting(demo, '', async (page) => {
    const [pay] = (await demo.api('transactions')).items;
    await follow(page, '#transactions a:text-is("payroll::pay")');
    assert.ok(
      (await textOf(page, '#flamegraph')).includes(`${grouped(pay.count)} profiles: ${grouped(pay.cpu.total)} CPU`),
    );
    assert.deepEqual(await page.locator('#flamegraph [role=tab]').allInnerTexts(), [
      'Flamegraph',
      'Functions',
      'Source',
      'Cost types',
    ]);
    const merged = await download(page.locator('#flamegraph a:text("merged pprof")'), folder);
    assert.ok(gunzipSync(readFileSync(join(folder, merged))).includes('compound'));

    assert.equal((await cellsOf(page, '#events'))[0][4], grouped(pay.cpu.max));
    await follow(page, '#events a:text-is("Next")');
    assert.match(await textOf(page, '#events .app-pager'), /^16 to 30 of/);
    await follow(page, '#events a:text-is("Waterfall")');
    assert.equal(await textOf(page, '[role=tab][aria-selected=true]'), 'Calls');
    assert.match(await textOf(page, '.stage'), /require_auth/);
    const trace = await download(page.getByText('Download trace'), folder);
    assert.match(soroprof('top', trace), /compound|scale/);

    await follow(page, '#trail a');
    await follow(page, '#events tbody tr:not(:has-text("Waterfall")) a:text-is("Profile")');
    assert.match(await textOf(page, '#trail'), /trace was not kept/);
    assert.ok((await page.locator('.frame').count()) > 10);
  }));

test('Back undoes a zoom of an event’s timeline', () =>
  visiting(demo, '', async (page) => {
    await follow(page, '#transactions a:text-is("payroll::pay")');
    await follow(page, '#events a:text-is("Waterfall")');
    await page.getByRole('tab', { name: 'Timeline' }).click();
    const whole = await addressOf(page);
    await page.locator('.chart').press('+');
    await page.waitForURL(/range=/);
    await back(page);
    assert.equal(await addressOf(page), whole);
    assert.equal(await textOf(page, '[role=tab][aria-selected=true]'), 'Timeline');
  }));

test('a hash, or its start, leads to its event', () =>
  visiting(demo, '', async (page) => {
    const [{ transaction }] = (await demo.api('events?limit=1&outcome=over_budget')).items;
    const search = async (text) => {
      await page.fill('#hash', text);
      await going(page, () => page.keyboard.press('Enter'));
    };
    await search('not a hash');
    assert.match(await textOf(page, '#found'), /hex digits/);
    await search('f'.repeat(64));
    assert.match(await textOf(page, '#found'), /No stored call/);
    await search(transaction.slice(0, 12).toUpperCase());
    await page.waitForSelector(`header :text("${transaction}")`);
    assert.match(await textOf(page, 'header'), /Over budget/);
  }));

test('two releases, or two periods, are compared', () =>
  visiting(demo, '', async (page) => {
    const changeOf = async (name) => (await cellsOf(page, '#compared-transactions')).find(([it]) => it === name)[3];
    await follow(page, 'a:text-is("Compare")');
    assert.deepEqual([await page.inputValue('#base_release'), await page.inputValue('#release')], ['v1.0.0', 'v1.1.0']);
    assert.match(await changeOf('payroll::hire'), /^−/);
    assert.equal(await changeOf('USDC::balance'), '0%');
    assert.match(await changeOf('payroll::pay'), /^\+/);

    const { first } = await demo.api('store');
    await page.fill('#to', new Date(1000 * (first + 7 * 86400)).toISOString().slice(0, 16));
    await going(page, () => page.keyboard.press('Enter'));
    assert.match(await changeOf('payroll::pay'), /^−/);
    await follow(page, '#compared-functions a:text-is("Before")');
    assert.match(await textOf(page, '#trail'), /Release v1.0.0/);
  }));

test('no page is wider than a phone', async () => {
  const [{ call }] = (await demo.api('transactions')).items;
  for (const address of ['', `#/transaction?call=${call}`, '#/compare', '#/event/1']) {
    const fits = async (page) =>
      assert.ok(
        await page.evaluate(() => document.documentElement.scrollWidth <= document.documentElement.clientWidth),
        address,
      );
    await visiting(demo, address, fits, { viewport: { width: 390, height: 800 }, colorScheme: 'dark' });
  }
});

test("an empty store says how to fill it, and a stranger's names stay text", async () => {
  const markup = '<img src=x onerror=alert(1)>';
  soroprof('ingest', '--db', 'names.db');
  await withStore('names.db', async (server) => {
    await visiting(server, '', async (page) => assert.match(await textOf(page, '#no-calls'), /soroprof ingest/));
    soroprof('demo', '--trace-output', 'pay.trace.json');
    const trace = readFileSync(join(folder, 'pay.trace.json'), 'utf8');
    writeFileSync(
      join(folder, 'pay.trace.json'),
      trace.replaceAll('"payroll"', `"${markup}"`).replaceAll('"scale"', `"${markup}"`),
    );
    soroprof('ingest', '--db', 'names.db', 'pay.trace.json', '--release', markup);
    await visiting(server, '', async (page) => {
      assert.equal((await cellsOf(page, '#transactions'))[0][0], `${markup}::pay`);
      for (const selector of ['#transactions tbody a', '#events tbody a']) {
        assert.equal(await page.locator('img').count(), 0);
        await follow(page, selector);
        assert.equal(await textOf(page, 'h1'), `${markup}::pay`);
      }
      await open(page, '#/event/999');
      assert.match(await textOf(page, '[role=alert]'), /There is no event 999/);
    });
  });
});

test('a call that was not replayed shows the totals of the chain, and why', async () => {
  const { hash, cpu, memory, options } = ownCall('add.xdr', 9);
  // Its own ledger, the last, does not show the contract.
  const stream = readFileSync(options[1]);
  let last = 0;
  for (let at = 0; at < stream.length; at += 4 + (stream.readUInt32BE(at) & 0x7fffffff)) last = at;
  writeFileSync(join(folder, 'last.xdr'), stream.subarray(last));
  soroprof('ingest', '--db', 'last.db', '--ledgers', 'last.xdr', ...options.slice(2));
  await withStore('last.db', (server) =>
    visiting(server, '', async (page) => {
      assert.match(await textOf(page, '#slowest'), /None of these calls has a profile/);
      await open(page, `#/search?hash=${hash}`);
      assert.match(await textOf(page, '#not-replayed'), new RegExp(`${grouped(cpu)}.*${grouped(memory)}.*instance`));
    }),
  );
});

test('so does one of mainnet’s, with its fee and a remedy', needsData, async () => {
  soroprof('ingest', '--db', 'mainnet.db', '--ledgers', dataFile('mainnet/ledger-63092982.xdr.gz'));
  await withStore('mainnet.db', (server) =>
    visiting(server, '', async (page) => {
      assert.match(await textOf(page, '#slowest'), /None of these calls has a profile/);
      await open(page, '#/search?hash=3c002a57dd14');
      assert.match(await textOf(page, '#not-replayed'), /1,654,849.*1,522,195.*18,773.*--wasm-dir/);
    }),
  );
});

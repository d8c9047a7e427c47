// The views that explain the bill: limits, fee, storage keys, advice and the post-mortem.
import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { gunzipSync } from 'node:zlib';
import { forever, growMemory, skip, work } from './contracts.js';
import { ownCall } from './ledgers.js';
import { goBack } from './navigation.js';
import {
  demo,
  expectText,
  folder,
  frame,
  grouped,
  press,
  root,
  rowsOf,
  run,
  sized,
  soroprof,
  withPage,
} from './support.js';

const report = demo();

test('the header has every limit, the fee and the top advice', () =>
  withPage('demo.html', {}, async (page) => {
    assert.equal(await page.locator('header .limits li').count(), report.limits.length - 2);
    await expectText(page, 'header .cards', 'of 400M allowed', grouped(report.fee.total));
    await expectText(page, '#top-advice', report.advice[0].title);
  }));

test('the limits are listed with their figures, and the fee’s parts sum to it', () =>
  withPage('demo.html#view=limits', {}, async (page) => {
    const table = (index) =>
      page
        .locator('#limits table')
        .nth(index)
        .evaluate((it) => [...it.rows].slice(1).map((row) => [...row.cells].map((cell) => cell.textContent)));
    assert.deepEqual(
      (await table(0)).map((row) => [row[1], row[3]]),
      report.limits.map(({ used, allowed }) => [grouped(used), grouped(allowed)]),
    );
    assert.equal(
      (await table(1)).reduce((sum, row) => sum + Number(row[1].replaceAll(',', '')), 0),
      report.fee.total,
    );
  }));

test('the fee can be drawn, and its root is the whole fee', () =>
  withPage('demo.html', {}, async (page) => {
    await page.selectOption('#metric', 'fee');
    await frame(page, 'transaction_invoke').hover();
    await expectText(page, '#tooltip', `Stroops ${grouped(report.fee.total)} 100.0%`);
  }));

test('a storage key has its reads and its line, and leads to its frames', () =>
  withPage('demo.html#view=storage', { viewport: { width: 1440, height: 1500 } }, async (page) => {
    // The loop in `pay` reads the raise once for each of the six employees.
    assert.deepEqual((await rowsOf(page)).find(([key]) => key === 'persistent MonthlyRaise').slice(1, 4), [
      'payroll',
      '6',
      '0',
    ]);
    assert.equal((await rowsOf(page)).find(([key]) => key.startsWith('code')).at(-1), '');
    await page.locator('.row', { hasText: 'MonthlyRaise' }).click();
    await expectText(page, '#details', 'read only', 'src/lib.rs:81');
    await press(page, 'Enter');
    assert.equal(await page.getAttribute('.frame.selected', 'data-name'), '[persistent MonthlyRaise]');
  }));

test('advice links to its frames and to its line', () =>
  withPage('demo.html', {}, async (page) => {
    await page.locator('#top-advice button').click();
    assert.equal(await page.locator('article').count(), report.advice.length);
    const card = page.locator('article', { hasText: 'An event repeats' }).first();
    await expectText(page, '#advice', 'Gives up: The event');
    await card.getByRole('button', { name: 'Show its frames' }).click();
    assert.equal(await page.getAttribute('.frame.selected', 'data-name'), 'contract_event');
    await goBack(page);
    await card.getByRole('button', { name: 'src/lib.rs:66' }).click();
    await expectText(page, '.row[aria-selected="true"]', 'Paid { to, amount }.publish');
  }));

test('with no advice, the page says that nothing is worth changing', () => {
  assert.deepEqual(run('plain', [{ name: 'sum', code: work(10) }]).advice, []);
  return withPage('plain.html#view=advice', {}, async (page) => {
    await expectText(page, '#top-advice', 'worth changing');
    await expectText(page, '#advice', 'worth changing');
  });
});

test('a call that ran out names the budget, the need and the place', () => {
  const { needed } = JSON.parse(
    soroprof('debug', ...ownCall('short-of-cpu.xdr', 9).words, '--json', '-o', 'over.html'),
  );
  return withPage('over.html', {}, async (page) => {
    await expectText(page, 'header .cards', 'Over budget', 'of 10,000 declared', `It needs ${grouped(needed.cpu)}`);
    await expectText(page, '#failure', 'ran out of CPU');
    await page.getByRole('button', { name: 'Show where' }).click();
    await expectText(page, '#failure', await page.getAttribute('.frame.selected', 'data-name'));
  });
});

for (const [limit, other, code, room] of [
  ['cpu', 'memory', forever(skip(work(5000))), '400M'],
  ['memory', 'cpu', growMemory, '40 MiB'],
]) {
  test(`the ${limit} card says that it ran out, though the call used less than it had`, () => {
    const ran = run(limit, [{ name: 'greedy', code }], { hasMemory: true });
    assert.deepEqual([ran.limit, ran.cost[limit] <= ran.budget[limit]], [limit, true]);
    return withPage(`${limit}.html#view=limits`, {}, async (page) => {
      await expectText(
        page,
        `#${limit}-card.broken`,
        `Ran out of ${room} allowed`,
        'It needs',
        grouped(ran.needed[limit]),
      );
      assert.doesNotMatch(await page.innerText(`#${other}-card:not(.broken)`), /Ran out|needs/);
      assert.equal(await page.locator('#limits .tag.bad').count(), 1);
      await expectText(page, '#limits tr:has(.tag.bad)', 'ran out', grouped(ran.cost[limit]));
    });
  });
}

for (const width of [1280, 1024, 400]) {
  test(`at ${width} pixels Storage has the columns of the metric, and is sorted by one`, () =>
    withPage('demo.html#view=storage', sized(width, 800), async (page) => {
      for (const [metric, needed] of [
        ['cpu', ['Host calls', 'Decoding']],
        ['memory', ['Host calls']],
        ['fee', ['Fee', 'Rent']],
      ]) {
        await page.selectOption('#metric', metric);
        await expectText(page, '#storage .head', ...needed);
        await expectText(page, '#storage [aria-sort]', needed[0]);
        assert.ok((await page.locator('#storage .row > *').first().boundingBox()).width >= 170, metric);
      }
    }));
}

test('under Fee every key that has one opens on the frames that make it up', () =>
  withPage('demo.html#view=storage&metric=fee', sized(1440, 1500), async (page) => {
    const paid = report.storage.filter((use) => use.read_fee + use.write_fee + use.rent > 0);
    for (const kind of ['temporary nonce', 'trustline'])
      assert.ok(
        paid.some(({ key }) => key.startsWith(kind)),
        kind,
      );
    for (const { key, read_fee: read, write_fee: write, rent } of paid) {
      await press(page, '7');
      await page.getByTitle(key, { exact: true }).first().click();
      await press(page, 'Enter');
      const names = await page.$$eval('.frame.selected', (all) => all.map((it) => it.dataset.name));
      const [phase] = [
        ['read', read],
        ['write', write],
        ['rent for', rent],
      ].sort((a, b) => b[1] - a[1])[0];
      assert.ok(
        names.some((name) => name.startsWith(`${phase} ${key}`)),
        `${key}: ${names}`,
      );
      assert.equal(await page.inputValue('#metric'), 'fee');
    }
  }));

test('the header says why a call failed, and what is about to fail', async () => {
  const cases = join(root, 'tests/cases');
  const lab = [
    'run',
    '--state',
    join(cases, 'states/expires-soon.json'),
    '--id',
    'CBUKY4CO37KJ7HRNXB76I37HLEXXPFS6BF5I2P5W3QHEETZQ4LO4GBEL',
  ];
  soroprof(...lab, '-o', 'risk.html', '--', 'read', '--id', '1');
  await withPage('risk.html', {}, async (page) => {
    await expectText(page, '#risks', 'persistent Row(1)', 'expires in 2 ledgers');
    await expectText(page, '#fidelity', 'Measured here');
  });
  soroprof('profile', join(root, 'tests/formats/trace/with-cause.trace.json.gz'), '-o', 'cause.html');
  await withPage('cause.html', {}, (page) =>
    expectText(
      page,
      '#failure',
      'which the snapshot does not hold',
      'At src/lib.rs:62, in read',
      'save the snapshot again',
    ),
  );
});

test('an extension opens on its fee, and a call that was not replayed has a page too', async () => {
  const cases = join(root, 'tests/cases');
  soroprof(
    'simulate',
    join(cases, 'envelopes/extend.xdr'),
    '--state',
    join(cases, 'states/archived.json'),
    '-o',
    'extend.html',
  );
  await withPage('extend.html', {}, (page) => expectText(page, '#details', '337,332,864'));

  // The first ledgers hold the contract's code, so the last one alone lacks it.
  const [hash] = soroprof('verify', '--ledgers', join(root, 'examples/ledgers'))
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line))
    .filter(({ status }) => status !== 'success')
    .map(({ transaction }) => transaction);
  const ledgers = gunzipSync(readFileSync(join(root, 'examples/ledgers/payroll.xdr.gz')));
  const records = [];
  for (let at = 0; at < ledgers.length; at += records.at(-1).length)
    records.push(ledgers.subarray(at, at + 4 + (ledgers.readUInt32BE(at) & 0x7fffffff)));
  writeFileSync(
    join(folder, 'alone.xdr'),
    records.find((record) => record.includes(Buffer.from(hash, 'hex'))),
  );
  soroprof('debug', hash, '--ledgers', 'alone.xdr', '-o', 'incomplete.html');
  await withPage('incomplete.html', {}, async (page) => {
    await expectText(page, 'header', 'Fidelity: incomplete', 'Missing: ', 'ran out of CPU');
    await expectText(page, '#cpu-card', 'Ran out');
    await expectText(page, '#details', 'Not replayed');
    await expectText(page, '.stage', 'CPU instructions');
  });
});

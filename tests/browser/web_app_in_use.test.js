// The web app as a team uses it: shared links, a sign-in, real traffic, and a store that keeps growing.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { startServers } from '../ledger/rpc/client.js';
import { contract, work } from './contracts.js';
import { dataFile, needsData, ownCall } from './ledgers.js';
import { reload } from './navigation.js';
import { program } from './server.js';
import {
  browser,
  cellsOf,
  choose,
  demo,
  folder,
  follow,
  going,
  grouped,
  here,
  open,
  paramsOf,
  settled,
  soroprof,
  textOf,
  visiting,
  withStore,
} from './web_app.js';

const refresh = (page) => going(page, () => reload(page));
const search = (page, text) => going(page, () => page.fill('#hash', text).then(() => page.keyboard.press('Enter')));

test('on Compare, moving from an edited start to the end applies it once', () =>
  visiting(demo, '#/compare', async (page) => {
    const { first } = await demo.api('store');
    const minute = 60 * Math.ceil(first / 60);
    await open(page, `#/compare?base_to=${minute + 86400}`);
    let asked = 0;
    page.on('request', (request) => (asked += request.url().includes('api/compare')));
    await page.fill('#base_from', new Date(1000 * minute).toISOString().slice(0, 16));
    await going(page, () => page.focus('#base_to'));
    await page.focus('#from');
    await choose(page, '#release', 'v1.1.0');
    const linked = await paramsOf(page);
    assert.deepEqual([linked.base_from, linked.base_to], [minute, minute + 86400].map(String));
    assert.equal(asked, 2);
    assert.equal((await cellsOf(page, '#compared-transactions')).length, 4);
  }));

test('“All releases” stays chosen on both sides', () =>
  visiting(demo, '#/compare', async (page) => {
    for (const menu of ['#base_release', '#release']) await choose(page, menu, '');
    await refresh(page);
    assert.deepEqual([await page.inputValue('#base_release'), await page.inputValue('#release')], ['', '']);
  }));

test('Compare shows every transaction, however many there are', async () => {
  writeFileSync(join(folder, 'many.wasm'), contract([{ name: 'sum', code: work(1) }]));
  const entry = (_, n) =>
    `[contracts.c${n}]\nwasm = "many.wasm"\n[[calls]]\nname = "c${n}"\ncontract = "c${n}"\nfunction = "main"\n`;
  writeFileSync(join(folder, 'many.toml'), Array.from({ length: 30 }, entry).join(''));
  mkdirSync(join(folder, 'many'));
  soroprof('run', 'many.toml', '--trace-output', 'many');
  soroprof('ingest', '--db', 'many.db', 'many');
  await withStore('many.db', (server) =>
    visiting(server, '#/compare', async (page) =>
      assert.equal((await cellsOf(page, '#compared-transactions')).length, 30),
    ),
  );
});

test('the page has the alerts of `soroprof alerts`, and a budget alert leads to its calls', async () => {
  // One call runs out of the instructions that it declared, and the other fails for a key that it did not declare.
  for (const stream of ['short-of-cpu.xdr', 'without-code-key.xdr'])
    soroprof('ingest', '--db', 'alerts.db', ...ownCall(stream, stream[0] === 's' ? 9 : 10).options);
  await withStore('alerts.db', async (server) => {
    await visiting(server, '', async (page) => {
      await follow(page, '#alerts li:has-text("Budget") a');
      assert.equal((await cellsOf(page, '#events')).length, 1);
      await choose(page, '#outcome', { label: 'All failures' });
      assert.equal((await cellsOf(page, '#events')).length, 2);
    });
    const later = String((await server.api('store')).last + 8 * 86400);
    writeFileSync(join(folder, 'later.wasm'), contract([{ name: 'sum', code: work(1) }]));
    soroprof('run', 'later.wasm', '--timestamp', later, '--trace-output', 'later.trace.json', '--', 'main');
    soroprof('ingest', '--db', 'alerts.db', 'later.trace.json');
    assert.deepEqual(await server.api('alerts'), JSON.parse(soroprof('alerts', '--db', 'alerts.db', '--json')));
    await visiting(server, '', async (page) => assert.equal(await page.locator('#alerts').count(), 0));
  });
});

test('an open page follows `ingest --follow`, says how old it is, and keeps its last hour', async (context) => {
  const servers = startServers();
  context.after(servers.stop);
  const url = await servers.open('storage.xdr', { end: 13 });
  soroprof('ingest', '--db', 'live.db');
  const ingest = spawn(program, ['ingest', '--db', 'live.db', '--rpc-url', url, '--follow', '--from-ledger', '12'], {
    ...here,
    stdio: 'ignore',
  });
  context.after(() => ingest.kill());
  await withStore('live.db', (server) =>
    visiting(server, '', async (page) => {
      const count = (calls) => page.waitForSelector(`#summary .card:first-child .headline:text-is("${calls}")`);
      await count(2);
      await choose(page, '#period', { label: 'Last hour of calls' });
      await page.locator('#period').blur();
      await servers.ask('grow', [url, 23]);
      await count(12);
      assert.match(await textOf(page, '#freshness'), /^Updated [\d:]+ UTC · latest call .* ago/);
      await refresh(page);
      assert.equal(await textOf(page, '#period option:checked'), 'Last hour of calls');
    }),
  );
});

test('an event that has a trace and made no calls still offers it', async () => {
  const { options } = ownCall('add.xdr', 9);
  soroprof('ingest', '--db', 'upload.db', ...options);
  await withStore('upload.db', async (server) => {
    const [{ event }] = (await server.api('events?call=upload Wasm')).items;
    assert.deepEqual([event.has_trace, (await server.api(`events/${event.id}/viewer`)).spans], [true, []]);
    await visiting(server, `#/event/${event.id}`, async (page) => {
      assert.match(await textOf(page, '#trail'), /Download trace/);
      assert.doesNotMatch(await textOf(page, '#trail'), /not kept/);
    });
  });
});

test('a shared link asks for the token and then opens, and two servers keep their own cookies', async () => {
  const tokens = ['one+token/with=signs&more#', 'another+token+of+more+letters'];
  soroprof('ingest', '--db', 'shared.db', ...ownCall('add.xdr', 9).options);
  const page = await (await browser.newContext()).newPage();
  const both = async (first, second) => {
    await page.goto(`${first.url}#/compare`);
    for (const token of ['wrong', tokens[0]]) {
      await page.fill('#token', token);
      await page.keyboard.press('Enter');
      await page.waitForSelector(token === 'wrong' ? ':text("That token is wrong")' : '#compared-transactions');
    }
    for (const address of [`${second.url}?token=${tokens[1]}`, first.url]) {
      await page.goto(address);
      await settled(page);
      assert.ok((await cellsOf(page, '#transactions')).length > 0);
    }
  };
  await withStore(
    'shared.db',
    (first) => withStore('shared.db', (second) => both(first, second), '--token', tokens[1]),
    '--token',
    tokens[0],
  );
  await page.context().close();
});

test('links keep their filters, and the summed flamegraph its view', () =>
  visiting(demo, '#/?outcome=success&period=2592000', async (page) => {
    const expectFilters = async () => {
      const { outcome, period } = await paramsOf(page);
      assert.deepEqual([outcome, period], ['success', '2592000']);
    };
    for (const link of ['#transactions a:text-is("payroll::pay")', '#events a:text-is("Profile")', '#trail a']) {
      await follow(page, link);
      await expectFilters();
    }
    const builds = await page.$$eval('#flamegraph .frame[data-name^="payroll::pay"]', (all) =>
      all.map((it) => it.dataset.name),
    );
    assert.equal(new Set(builds.filter((name) => /\(Wasm [0-9a-f]{8}\)$/.test(name))).size, 2, String(builds));
    await page.locator('#flamegraph').getByRole('tab', { name: 'Functions' }).click();
    await refresh(page);
    assert.equal(await textOf(page, '#flamegraph [role=tab][aria-selected=true]'), 'Functions');
    await expectFilters();
    await follow(page, 'a:text-is("Compare")');
    assert.equal(await page.inputValue('#outcome'), 'success');
  }));

test('an event with no trace suggests a command that can be run', async () => {
  const { items } = await demo.api('events?limit=100');
  const { event, transaction } = items.find((it) => !it.event.has_trace);
  await visiting(demo, `#/event/${event.id}`, async (page) =>
    assert.match(await textOf(page, '#trail code'), new RegExp(`^soroprof debug ${transaction} `)),
  );
});

test('real traffic has names, dates, and a word on what has no profile', needsData, async () => {
  soroprof('ingest', '--db', 'real.db', '--ledgers', dataFile('mainnet'));
  const nameless = await withStore('real.db', async (server) => {
    const { contracts } = await server.api('store');
    // These two addresses are as the assets' issuers and explorers publish them.
    const nameOf = (address) => contracts.find((it) => it.address === address).name;
    assert.equal(nameOf('CAS3J7GYLGXMF6TDJBBYYSE3HQ6BBSMLNUQ34T6TZMYMW2EVH34XOWMA'), 'XLM');
    assert.equal(nameOf('CCW67TSZV3SSS2HXMBQ5JFGCKJNXKZM7UQUWUZPUTHXSTZLEO7SJMI75'), 'USDC');
    return (await server.api('transactions')).items.filter(({ label }) => label.includes('…')).map((it) => it.contract);
  });
  const [aliased, named] = new Set(nameless);
  mkdirSync(join(folder, 'stellar/contract-ids'), { recursive: true });
  writeFileSync(join(folder, 'stellar/contract-ids/farm.json'), JSON.stringify({ ids: { mainnet: aliased } }));
  soroprof('ingest', '--db', 'named.db', '--ledgers', dataFile('mainnet'), '--config-dir', 'stellar');
  soroprof('ingest', '--db', 'named.db', '--name', `${named}=our <b>pool`);
  await withStore('named.db', (server) =>
    visiting(server, '', async (page) => {
      assert.match(await textOf(page, '#transactions'), /farm::.*our <b>pool::/);
      assert.match(await textOf(page, '#dates'), /^\d+ Jun 2026 [\d:]+ to \d+ Jun 2026/);
      const { count, replayed } = (await server.api('transactions')).all;
      assert.match(
        await textOf(page, '#coverage'),
        new RegExp(`covers .* of .* instructions.* ${grouped(count - replayed)} calls with no profile.*--wasm-dir`),
      );
      await search(page, ` https://explorer.example/contract/${named} `);
      assert.equal(await page.inputValue('#contract'), named);
    }),
  );
});

// Contracts that recurse, skip code, trap or have hostile names, and traces that are not ours.
import assert from 'node:assert/strict';
import { mkdirSync, readFileSync, renameSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { download } from './browsers.js';
import { atMost, call, skip, trap, work } from './contracts.js';
import { dataFile, needsData, ownCall } from './ledgers.js';
import {
  demo,
  expectText,
  folder,
  frame,
  frames,
  grouped,
  root,
  rowsOf,
  run,
  soroprof,
  soroprofIn,
  widthOf,
  withPage,
} from './support.js';

const read = (name) => readFileSync(join(folder, name), 'utf8');

async function visitEveryView(page) {
  for (const tab of await page.getByRole('tab').all()) {
    await tab.click();
    await page.locator('.stage [tabindex]').first().press('ArrowDown');
  }
}

test('recursion is counted once, and collapses', () => {
  const { functions } = run('recursive', [
    { name: 'ping', code: [...work(2000), ...atMost(3, call(1))] },
    { name: 'pong', code: [...work(2000), ...call(0)] },
  ]);
  const { total, self } = functions.find(({ name }) => name === 'ping');
  return withPage('recursive.html', {}, async (page) => {
    assert.equal(await frames(page, 'ping').count(), 4);
    await page.fill('#search', 'ping');
    await expectText(page, '#status', `4 matches: ${grouped(total.cpu)} CPU`);
    const before = await widthOf(page, 'ping');
    await page.getByRole('button', { name: 'Collapse recursion' }).click();
    assert.deepEqual(
      [await frames(page, 'ping').count(), await frames(page, 'pong').count(), await widthOf(page, 'ping')],
      [1, 1, before],
    );
    await frame(page, 'ping').hover();
    await expectText(page, '#tooltip', `of which its own ${grouped(self.cpu)}`, 'Calls 4');
    await frame(page, 'pong').click();
    await page.click('#hide');
    await frame(page, 'ping').hover();
    await expectText(page, '#tooltip', `of which its own ${grouped(total.cpu)}`);
  });
});

test('with no source the Wasm is shown, and code that was billed and skipped is marked', () => {
  run('skipping', [{ name: 'lazy', code: [...work(40), ...skip(work(2))] }]);
  return withPage('skipping.html#view=source', { viewport: { width: 1440, height: 2600 } }, async (page) => {
    const rows = await rowsOf(page);
    // The network bills 4 CPU instructions for each unit of fuel.
    assert.deepEqual([rows[1][0], rows[1][2].trim()], ['4', 'i32.const 1']);
    const marked = rows.flatMap((row, index) => (row[2].includes('billed, never run') ? [index] : []));
    assert.equal(marked.length, 4);
    assert.ok(marked.every((index) => index > rows.findIndex((row) => row[2].includes('br_if'))));
  });
});

test('a trap is named, and Show where goes to it', () => {
  run('trapping', [
    { name: 'outer', code: [...work(5), ...call(1)] },
    { name: 'doomed', code: [...work(5), ...trap] },
  ]);
  return withPage('trapping.html', {}, async (page) => {
    await expectText(page, 'header', 'Failed');
    await page.getByRole('button', { name: 'Show where' }).click();
    assert.equal(await page.getAttribute('.frame.selected', 'data-name'), 'doomed');
    await page.getByRole('tab', { name: 'Calls' }).click();
    await expectText(page, '.row', 'failed', 'Error(');
  });
});

test('what a contract logs stays text', () => {
  // The markup takes the place of the message, which has 49 bytes.
  const markup = '</script><img src=x onerror=window.ran=1><!--'.padEnd(49, '!');
  const wasm = readFileSync(join(root, 'tests/cases/desk/logged.wasm'));
  wasm.write(markup, wasm.indexOf('runtime_error'));
  writeFileSync(join(folder, 'logged.wasm'), wasm);
  soroprof('run', 'logged.wasm', '-o', 'logged.html', '--', 'take', '--n', '0');
  return withPage('logged.html', {}, async (page) => {
    await expectText(page, '#failure', markup);
    await expectText(page, '#log', markup);
    assert.deepEqual(await page.evaluate(() => [window.ran, document.images.length]), [undefined, 0]);
  });
});

test('names that are markup stay text', async () => {
  const names = [
    '</script><script>window.ran=1</script>',
    '<img src=x onerror=window.ran=1>',
    '<!--<script>',
    `"'&amp;]]>{data}`,
    '__proto__',
  ];
  run(
    'markup',
    names.map((_, index) => ({
      name: `NAME${index}`,
      code: [...work(3000), ...(index + 1 < names.length ? call(index + 1) : [])],
    })),
  );
  // They go in through the trace, because a name section's are shortened like Rust's generics.
  writeFileSync(
    join(folder, 'markup.json'),
    read('markup.json').replace(/"NAME(\d)"/g, (_, index) => JSON.stringify(names[index])),
  );
  for (const file of ['markup.html', 'markup.svg']) soroprof('profile', 'markup.json', '-o', file);
  await withPage('markup.html', {}, async (page) => {
    const shown = await page.$$eval('.frame', (all) => all.map((it) => it.dataset.name));
    assert.deepEqual(
      shown.filter((name) => names.includes(name)),
      names,
    );
    await frame(page, 'window.ran=1>').hover();
    await expectText(page, '#tooltip', names[1]);
    const name = await download(page.getByRole('button', { name: 'Export SVG' }), folder);
    renameSync(join(folder, name), join(folder, 'exported.svg'));
    await visitEveryView(page);
    assert.deepEqual(await page.evaluate(() => [window.ran, document.images.length, document.scripts.length]), [
      undefined,
      0,
      2,
    ]);
  });
  for (const image of ['markup.svg', 'exported.svg']) {
    await withPage(image, {}, async (page) => {
      assert.equal(await page.locator('script, img, parsererror').count(), 0);
      const titles = await page.locator('title').allTextContents();
      for (const name of names)
        assert.ok(
          titles.some((title) => title.startsWith(name)),
          name,
        );
    });
  }
});

test('a path in the symbols never brings in a file from outside the crate', () => {
  demo();
  const outside = join(folder, 'outside');
  const crate = join(folder, 'crate');
  for (const path of [outside, join(crate, 'src')]) mkdirSync(path, { recursive: true });
  for (const path of [outside, crate]) writeFileSync(join(path, 'Cargo.toml'), '');
  writeFileSync(join(outside, 'secret.rs'), 'SECRET\n'.repeat(100));
  writeFileSync(join(crate, 'src/own.rs'), 'OWN TEXT\n'.repeat(100));
  symlinkSync(join(outside, 'secret.rs'), join(crate, 'src/link.rs'));
  const pageWith = (workspace, file) => {
    const trace = JSON.parse(read('demo.json').replaceAll('"src/lib.rs"', JSON.stringify(file)));
    for (const [, table] of trace.symbols) Object.assign(table, { workspace, built_in_source: [] });
    writeFileSync(join(folder, 'paths.json'), JSON.stringify(trace));
    return soroprofIn(crate, 'profile', '../paths.json', '--profile-format', 'html', '-o', '-');
  };
  assert.ok(pageWith(crate, 'src/own.rs').includes('OWN TEXT'));
  for (const [workspace, file] of [
    [crate, '../outside/secret.rs'],
    [crate, join(outside, 'secret.rs')],
    [crate, 'src/link.rs'],
    [outside, 'secret.rs'],
  ]) {
    assert.ok(!pageWith(workspace, file).includes('SECRET'), file);
  }
});

test('a page holds 5,000 calls, and says how many it left out', () => {
  const states = Array.from({ length: 5003 }, (_, step) => ({
    contract_id: 'C1',
    function: 'tick',
    arguments: [step],
    host_state: { gas_used: 2 },
  }));
  writeFileSync(join(folder, 'long.json'), JSON.stringify({ transaction_hash: 'long', states }));
  soroprof('profile', 'long.json', '-o', 'long.html');
  return withPage('long.html#view=calls', {}, async (page) => {
    await expectText(page, '.caption', '5,000 calls', '3 later calls are left out');
    await page.locator('#calls').press('End');
    await expectText(page, '.row[aria-selected="true"]', 'tick(4999)');
    await expectText(page, 'header', '10,006');
  });
});

test('a trace with no costs says so, and every view still opens', () => {
  writeFileSync(join(folder, 'free.json'), JSON.stringify({ states: [{ operation: 'init' }] }));
  soroprof('profile', 'free.json', '-o', 'free.html');
  return withPage('free.html', {}, async (page) => {
    await expectText(page, 'header', 'This trace has no costs');
    await visitEveryView(page);
  });
});

test('Erst’s sample has its steps as calls', needsData, () => {
  soroprof('profile', dataFile('formats/erst-trace.json'), '-o', 'erst.html');
  return withPage('erst.html#view=calls', {}, async (page) => {
    await expectText(page, '#calls', '::initialize(admin, 1000000)', 'insufficient balance');
    await visitEveryView(page);
  });
});

test('a past call has stellar-its fuel in its Wasm functions', () => {
  soroprof('debug', ...ownCall('add.xdr', 9).words, '-o', 'add.html');
  return withPage('add.html#view=source', { viewport: { width: 1440, height: 9000 } }, async (page) => {
    const billed = async () => (await rowsOf(page)).reduce((sum, [cpu]) => sum + Number(cpu), 0);
    assert.equal(await billed(), 71 * 4);
    await page.selectOption('#listing', 'wasm-1');
    assert.equal(await billed(), 9 * 4);
    await expectText(page, 'header', 'Fidelity: exact');
  });
});

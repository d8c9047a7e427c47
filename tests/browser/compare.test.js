import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { call, work } from './contracts.js';
import { ownCall } from './ledgers.js';
import { goBack, reload } from './navigation.js';
import {
  demo,
  expectText,
  folder,
  grouped,
  isInSight,
  press,
  rowsOf,
  sized,
  run,
  soroprof,
  withPage,
} from './support.js';

const hostile = '</script <img src=x onerror=alert(1) <!--';
const before = run('old', [
  { name: 'outer', code: [...call(1), ...call(2), ...call(3)] },
  { name: 'steady', code: work(7500) },
  { name: 'shrinks', code: work(21000) },
  { name: 'goes', code: work(10000) },
]);
const after = run('new', [
  { name: 'outer', code: [...call(1), ...call(2), ...call(3)] },
  { name: hostile, code: work(5000) },
  { name: 'shrinks', code: work(7000) },
  { name: 'steady', code: work(7500) },
]);
soroprof('compare', 'old.json', 'new.json', '-o', 'diff.html');

const own = (report, name) => report.functions.find((each) => each.name === name).self.cpu;
const box = (page, graph, name) => page.locator(`#${graph} .frame[data-name^="${name}"] rect`);
const widthOf = async (page, graph, name) => Number(await box(page, graph, name).getAttribute('width'));

async function hueOf(page, name) {
  const [red, , blue] = (await box(page, 'either', name).getAttribute('fill')).match(/\d+/g).map(Number);
  if (Math.abs(red - blue) < 15) return 'grey';
  return red > blue ? 'red' : 'blue';
}

test('the difference shows what grew, shrank, came and went', () =>
  withPage('diff.html', {}, async (page) => {
    await expectText(page, '.total', `${grouped(before.cost.cpu)} → ${grouped(after.cost.cpu)}`);
    await expectText(page, '#behaviour', 'Behaviour is the same');
    assert.equal(await hueOf(page, 'steady'), 'grey');
    assert.equal(await hueOf(page, 'shrinks'), 'blue');
    assert.equal(await hueOf(page, 'goes (removed)'), 'blue');
    assert.equal(await hueOf(page, `${hostile} (new)`), 'red');
    assert.equal(await page.locator('img').count(), 0);
    await box(page, 'either', 'shrinks').hover({ force: true });
    await expectText(page, '#tooltip', grouped(own(before, 'shrinks')), grouped(own(after, 'shrinks')));
  }));

test('side by side, both graphs have one scale and zoom together', () =>
  withPage('diff.html#view=sides', {}, async (page) => {
    assert.ok(Math.abs((await widthOf(page, 'before', 'steady')) - (await widthOf(page, 'after', 'steady'))) < 1);
    assert.equal(await box(page, 'after', 'goes').count(), 0);
    await box(page, 'before', 'shrinks').click({ force: true });
    const ratio = (await widthOf(page, 'after', 'shrinks')) / (await widthOf(page, 'before', 'shrinks'));
    assert.ok(Math.abs(ratio - 1 / 3) < 0.01, String(ratio));
    assert.equal(await box(page, 'after', 'steady').count(), 0);
    await goBack(page);
    await box(page, 'after', 'steady').waitFor();
  }));

test('the table ranks functions by their change, and sums to the total', () =>
  withPage('diff.html#view=functions', {}, async (page) => {
    assert.ok(
      (await rowsOf(page)).findIndex((row) => row[4] === 'shrinks') <
        (await rowsOf(page)).findIndex((row) => row[4] === 'goes'),
    );
    await expectText(page, '.caption', `by −${grouped(before.cost.cpu - after.cost.cpu)} in all`);
    await page.fill('#search', 'goes');
    assert.deepEqual(
      (await rowsOf(page)).map((row) => row.slice(0, 2)),
      [[`−${grouped(own(before, 'goes'))}`, 'removed']],
    );
  }));

test('each side is named by its call and its code', () =>
  withPage('diff.html', {}, async (page) => {
    for (const [side, file] of [
      ['before', 'old.wasm'],
      ['after', 'new.wasm'],
    ]) {
      const hash = createHash('sha256')
        .update(readFileSync(join(folder, file)))
        .digest('hex');
      await expectText(page, `#run-${side}`, '::main()', 'protocol');
      assert.ok((await page.locator(`#run-${side} b`).allInnerTexts()).includes(`Wasm ${hash.slice(0, 8)}`));
    }
  }));

test('a past call is named by its arguments and its transaction', () => {
  const { hash, words } = ownCall('add.xdr', 9);
  soroprof('debug', ...words, '--trace-output', 'add.json');
  soroprof('compare', 'old.json', 'add.json', '-o', 'past.html');
  return withPage('past.html', {}, async (page) => {
    assert.match(await page.innerText('#run-after .code'), /::add\(\d+\w*, \d+\w*\)$/);
    await expectText(page, '#run-after', `transaction ${hash}`);
  });
});

test('a workload’s page sums its calls, and gives the change in code rent', () => {
  const calls = ['a', 'b'].map((name) => `[[calls]]\nname = "${name}"\ncontract = "c"\nfunction = "main"\n`);
  writeFileSync(join(folder, 'twice.toml'), `contracts.c = { wasm = "old.wasm" }\n${calls.join('')}`);
  const words = ['compare', '--scenario', 'twice.toml', '--wasm', 'new.wasm', '--json', '-o', 'twice.html'];
  const [code] = JSON.parse(soroprof(...words)).code;
  const sizeOf = (file) => grouped(readFileSync(join(folder, file)).length);
  return withPage('twice.html#view=functions&search=goes', {}, async (page) => {
    await expectText(page, '#behaviour', 'Behaviour is the same in each call');
    await expectText(
      page,
      '.rents',
      `${grouped(code.before.code_rent)} → ${grouped(code.after.code_rent)}`,
      `for ${sizeOf('old.wasm')} → ${sizeOf('new.wasm')} bytes`,
    );
    assert.equal((await rowsOf(page))[0][0], `−${grouped(2 * own(before, 'goes'))}`);
  });
});

test('an empty table says why it is empty', async () => {
  demo();
  soroprof('compare', 'demo.json', 'demo.json', '-o', 'same.html');
  for (const [address, words] of [
    ['diff.html#view=lines', 'Neither run has source lines'],
    ['diff.html#view=functions&search=Nowhere', 'No function matches “Nowhere”.'],
    ['diff.html#view=functions&search=steady', 'No function that matches “steady” changed.'],
    ['diff.html#view=functions&search=shrinks&measure=1', 'changed in bytes of memory, only in CPU instructions'],
    ['same.html#view=lines', 'No line changed.'],
  ]) {
    await withPage(address, {}, (page) => expectText(page, '.caption', words));
  }
});

test('the search is in the link, and Back skips its keystrokes', () =>
  withPage('diff.html', {}, async (page) => {
    await page.getByRole('tab', { name: 'Side by side' }).click();
    await page.locator('#search').pressSequentially('SHRINKS');
    await reload(page);
    assert.equal(await page.inputValue('#search'), 'SHRINKS');
    assert.equal(await page.getAttribute('#after .match', 'data-name'), 'shrinks');
    assert.equal(await page.innerText('#status'), '1 match');
    await goBack(page);
    await box(page, 'either', 'shrinks').waitFor();
    assert.equal(await page.inputValue('#search'), '');
  }));

for (const [width, height] of [
  [1366, 650],
  [400, 800],
]) {
  test(`the keys show a frame’s figures and a row’s, at ${width} pixels`, () =>
    withPage('diff.html', sized(width, height), async (page) => {
      const change = `${grouped(own(before, 'shrinks'))} → ${grouped(own(after, 'shrinks'))}`;
      await page.focus('.chart');
      await press(page, 'ArrowUp');
      await expectText(page, '#figures', `${grouped(before.cost.cpu)} → ${grouped(after.cost.cpu)}`);
      assert.ok(await isInSight(page.locator('#figures')));
      assert.ok(await isInSight(page.locator('.frame.selected')));
      await box(page, 'either', 'goes').click({ force: true });
      await page.click('#reset');
      await page.locator('.chart').press('ArrowLeft');
      await expectText(page, '#figures', 'shrinks', change, 'of its own');
      await page.getByRole('tab', { name: 'Functions' }).click();
      await page.fill('#search', 'shrinks');
      await page.locator('#changes').press('ArrowDown');
      await expectText(page, '#figures', 'shrinks', change);
    }));
}

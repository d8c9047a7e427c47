import assert from 'node:assert/strict';
import { test } from 'node:test';
import { call, work } from './contracts.js';
import { expectText, grouped, rowsOf, run, soroprof, withPage } from './support.js';

const hostile = '</script <img src=x onerror=alert(1) <!--';
const before = run('old', [
  { name: 'outer', code: [...call(1), ...call(2), ...call(3)] },
  { name: 'steady', code: work(9000) },
  { name: 'shrinks', code: work(24000) },
  { name: 'goes', code: work(12000) },
]);
const after = run('new', [
  { name: 'outer', code: [...call(1), ...call(2), ...call(3)] },
  { name: hostile, code: work(6000) },
  { name: 'shrinks', code: work(8000) },
  { name: 'steady', code: work(9000) },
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
    await page.goBack();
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

// The page and the image of a real transaction, whose figures are stellar-core's own.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { needsDarkTheme } from './browsers.js';
import { ownCall } from './ledgers.js';
import { frame, grouped, soroprof, widthOf, withPage } from './support.js';

const addition = ownCall('add.xdr', 9);
const MAGENTA = 'rgb(230, 0, 230)';

function additionPage() {
  soroprof('debug', ...addition.words, '-o', 'add.html');
  return 'add.html';
}

const styleOf = (locator, property) => locator.evaluate((node, name) => getComputedStyle(node)[name], property);

async function magentaFrames(page) {
  return page.$$eval(
    '#flamegraph .frame',
    (frames, color) =>
      frames.filter((it) => getComputedStyle(it.firstChild).fill === color).map((it) => it.dataset.name),
    MAGENTA,
  );
}

test('the root is at the bottom, and hovering gives the figures', () =>
  withPage(additionPage(), {}, async (page) => {
    const root = await frame(page, 'transaction_invoke').boundingBox();
    assert.ok(root.y > (await frame(page, '::add').boundingBox()).y);
    await frame(page, 'transaction_invoke').hover();
    const text = await page.innerText('#tooltip');
    for (const part of ['transaction_invoke', grouped(addition.cpu), '100.0%', grouped(addition.memory)])
      assert.ok(text.includes(part), text);
  }));

test('a click zooms, and Reset Zoom returns', () =>
  withPage(additionPage(), {}, async (page) => {
    const [whole, before] = [await widthOf(page, 'transaction_invoke'), await widthOf(page, 'instantiate VM')];
    assert.ok(before < whole - 10);
    await frame(page, 'instantiate VM').click();
    assert.equal(await widthOf(page, 'instantiate VM'), whole);
    await page.getByRole('button', { name: 'Reset Zoom' }).click();
    assert.equal(await widthOf(page, 'instantiate VM'), before);
  }));

test('search ignores case, finds addresses and paints magenta until Clear', () =>
  withPage(additionPage(), {}, async (page) => {
    await page.fill('#search', 'INSTANTIATE vm');
    assert.deepEqual(await magentaFrames(page), ['instantiate VM']);
    const { functions } = JSON.parse(soroprof('debug', ...addition.words, '--json'));
    const contract = functions.find(({ kind }) => kind === 'contract');
    await page.fill('#search', contract.contract.slice(10, 30).toLowerCase());
    assert.ok((await magentaFrames(page)).includes(contract.name));
    await page.getByRole('button', { name: 'Clear' }).click();
    assert.deepEqual(await magentaFrames(page), []);
    assert.equal(await page.inputValue('#search'), '');
  }));

test('the page follows the system theme', needsDarkTheme, () =>
  withPage(additionPage(), { colorScheme: 'dark' }, async (page) => {
    assert.equal(await styleOf(page.locator('body'), 'backgroundColor'), 'rgb(30, 30, 46)');
    assert.equal(await styleOf(page.locator('body'), 'color'), 'rgb(205, 214, 244)');
    await page.emulateMedia({ colorScheme: 'light' });
    assert.equal(await styleOf(page.locator('body'), 'backgroundColor'), 'rgb(255, 255, 255)');
  }),
);

test('the image has no script, and follows the theme too', needsDarkTheme, () => {
  soroprof('debug', ...addition.words, '-o', 'add.svg');
  return withPage('add.svg', { colorScheme: 'dark' }, async (page) => {
    assert.equal(await page.locator('script').count(), 0);
    const title = await page.locator('g title').first().textContent();
    assert.ok(title.includes(`transaction_invoke (${grouped(addition.cpu)} CPU instructions, 100.0%)`), title);
    assert.equal(await styleOf(page.locator('.page'), 'fill'), 'rgb(30, 30, 46)');
    await page.emulateMedia({ colorScheme: 'light' });
    assert.equal(await styleOf(page.locator('.page'), 'fill'), 'rgb(255, 255, 255)');
  });
});

// The page and the image of a real transaction, whose figures are stellar-core's own.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { additionCall, frame, needsData, soroprof, widthOf, withPage } from './support.js';

const MAGENTA = 'rgb(230, 0, 230)';

function additionPage() {
  soroprof('debug', ...additionCall(), '-o', 'add.html');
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

test('the root is at the bottom, and hovering gives the figures', needsData, () =>
  withPage(additionPage(), {}, async (page) => {
    const root = await frame(page, 'transaction_invoke').boundingBox();
    assert.ok(root.y > (await frame(page, '::add').boundingBox()).y);
    await frame(page, 'transaction_invoke').hover();
    const text = await page.innerText('#tooltip');
    for (const part of ['transaction_invoke', '297,895', '100.0%', '1,146,417']) assert.ok(text.includes(part), text);
  }),
);

test('a click zooms, and Reset Zoom returns', needsData, () =>
  withPage(additionPage(), {}, async (page) => {
    const [whole, before] = [await widthOf(page, 'transaction_invoke'), await widthOf(page, 'instantiate VM')];
    assert.ok(before < whole - 10);
    await frame(page, 'instantiate VM').click();
    assert.equal(await widthOf(page, 'instantiate VM'), whole);
    await page.getByRole('button', { name: 'Reset Zoom' }).click();
    assert.equal(await widthOf(page, 'instantiate VM'), before);
  }),
);

test('search ignores case, finds addresses and paints magenta until Clear', needsData, () =>
  withPage(additionPage(), {}, async (page) => {
    await page.fill('#search', 'INSTANTIATE vm');
    assert.deepEqual(await magentaFrames(page), ['instantiate VM']);
    const { functions } = JSON.parse(soroprof('debug', ...additionCall(), '--json'));
    const contract = functions.find(({ kind }) => kind === 'contract');
    await page.fill('#search', contract.contract.slice(10, 30).toLowerCase());
    assert.ok((await magentaFrames(page)).includes(contract.name));
    await page.getByRole('button', { name: 'Clear' }).click();
    assert.deepEqual(await magentaFrames(page), []);
    assert.equal(await page.inputValue('#search'), '');
  }),
);

test('the page follows the system theme', needsData, () =>
  withPage(additionPage(), { colorScheme: 'dark' }, async (page) => {
    assert.equal(await styleOf(page.locator('body'), 'backgroundColor'), 'rgb(30, 30, 46)');
    assert.equal(await styleOf(page.locator('body'), 'color'), 'rgb(205, 214, 244)');
    await page.emulateMedia({ colorScheme: 'light' });
    assert.equal(await styleOf(page.locator('body'), 'backgroundColor'), 'rgb(255, 255, 255)');
  }),
);

test('the image has no script, and follows the theme too', needsData, () => {
  soroprof('debug', ...additionCall(), '-o', 'add.svg');
  return withPage('add.svg', { colorScheme: 'dark' }, async (page) => {
    assert.equal(await page.locator('script').count(), 0);
    assert.match(
      await page.locator('g title').first().textContent(),
      /transaction_invoke \(297,895 CPU instructions, 100.0%\)/,
    );
    assert.equal(await styleOf(page.locator('.page'), 'fill'), 'rgb(30, 30, 46)');
    await page.emulateMedia({ colorScheme: 'light' });
    assert.equal(await styleOf(page.locator('.page'), 'fill'), 'rgb(255, 255, 255)');
  });
});

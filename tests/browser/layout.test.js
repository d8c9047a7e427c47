// The page in a laptop's window and on a phone.
import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { call, trap, work } from './contracts.js';
import { ownCall } from './ledgers.js';
import { addressOf } from './navigation.js';
import { demo, folder, frame, isInSight, press, run, sized, soroprof, withPage } from './support.js';

demo();
// It traps 40 frames deep, which is more than a window has room for.
run('deep', [
  ...Array.from({ length: 40 }, (_, index) => ({ name: `level_${index}`, code: [...work(900), ...call(index + 1)] })),
  { name: 'doomed', code: [...work(900), ...trap] },
]);

/** Writes wordy.html: the failed call, with long words and far more to say than a header has room for. */
function wordyPage() {
  const word = 'a_very_long_name_'.repeat(6);
  const page = readFileSync(join(folder, 'deep.html'), 'utf8').replace(
    /(?<=type="application\/json">).*?(?=<\/script>)/s,
    (text) => {
      const data = JSON.parse(text);
      Object.assign(data.report, { call: `token::${word}`, transaction: 'ab'.repeat(32), result: word });
      data.report.post_mortem = Array(12).fill(`It failed in ${word}, for a reason that takes a sentence to give.`);
      data.caveats = [...Array(5).fill(`Missing: ${word}.`), `Pass --${'long-'.repeat(14)}option.`, 'The last word.'];
      return JSON.stringify(data);
    },
  );
  writeFileSync(join(folder, 'wordy.html'), page);
  return 'wordy.html';
}

for (const [width, height] of [
  [1366, 650],
  [1280, 800],
]) {
  test(`at ${width} by ${height} the views have half of the window, however much the header says`, async () => {
    for (const file of ['demo.html', wordyPage()]) {
      await withPage(file, sized(width, height), async (page) => {
        const stage = await page.locator('.stage').boundingBox();
        assert.ok(stage.height >= height / 2 && stage.y + stage.height <= height + 1, JSON.stringify(stage));
        assert.ok(await isInSight(frame(page, 'transaction_invoke')));
        assert.equal(await page.isVisible('#more-notes'), file === 'wordy.html');
      });
    }
  });
}

test('More shows all that the header has to say', () =>
  withPage(wordyPage(), sized(1366, 650), async (page) => {
    assert.ok(await isInSight(page.getByRole('button', { name: 'Show where' })));
    assert.ok(!(await isInSight(page.getByText('The last word.'))));
    await page.getByRole('button', { name: 'More' }).click();
    assert.ok(await isInSight(page.getByText('The last word.')));
    await page.getByRole('button', { name: 'Less' }).click();
    assert.ok(await isInSight(frame(page, 'transaction_invoke')));
  }));

for (const [width, height] of [
  [400, 800],
  [1366, 650],
]) {
  test(`at ${width} pixels a selection comes into sight, from a button, the keys or a link`, async () => {
    const expectInSight = async (page, selector) =>
      assert.ok(await isInSight(page.locator(selector).first()), selector);
    let link;
    await withPage('deep.html', sized(width, height), async (page) => {
      for (let time = 0; time < 2; time++) {
        await page.getByRole('button', { name: 'Show where' }).click();
        await expectInSight(page, '.frame.selected[data-name="doomed"]');
        await page.locator('.chart').evaluate((chart) => (chart.scrollTop = chart.scrollHeight));
      }
      link = (await addressOf(page)).split('#')[1];
      await press(page, '2');
      await expectInSight(page, '#timeline .selected');
    });
    await withPage(`deep.html#${link}`, sized(width, height), (page) => expectInSight(page, '.frame.selected'));
    await withPage('demo.html', sized(width, height), async (page) => {
      await page.locator('#details .entry', { hasText: 'src/lib.rs' }).first().click();
      await expectInSight(page, '.row[aria-selected="true"]');
      await page.locator('#top-advice button').click();
      await expectInSight(page, 'article.current h2');
    });
  });
}

test('no page scrolls sideways on a phone', async () => {
  soroprof('debug', ...ownCall('short-of-cpu.xdr', 9).words, '-o', 'over.html');
  soroprof('compare', 'demo.json', 'deep.json', '-o', 'diff.html');
  for (const file of ['demo.html', 'deep.html', 'over.html', wordyPage(), 'diff.html']) {
    await withPage(file, sized(400, 800), async (page) => {
      for (const tab of await page.getByRole('tab').all()) {
        await tab.click();
        const excess = await page.$$eval('html, #notes', (all) => all.map((it) => it.scrollWidth - it.clientWidth));
        assert.equal(Math.max(...excess), 0, `${file}, ${await tab.innerText()}`);
      }
    });
  }
});

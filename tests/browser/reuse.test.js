// The viewer inside another page.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { demo, folder, frame, root, withPage } from './support.js';

test('another page can mount the viewer, drive it and take it away', () => {
  demo();
  const bundle = (file, ...options) =>
    execFileSync('esbuild', [join(root, 'viewer', file), '--bundle', ...options], { encoding: 'utf8' });
  const data = readFileSync(join(folder, 'demo.html'), 'utf8').match(/type="application\/json">(.*?)<\/script>/s)[1];
  writeFileSync(
    join(folder, 'host.html'),
    `<!doctype html><meta charset="utf-8"><link rel="icon" href="data:,"><style>${bundle('styles/viewer.css')}</style>
     <button id="theirs">theirs</button><div id="slot" style="height: 800px"></div>
     <script>${bundle('mount.js', '--global-name=soroprof')}
     var states = [], viewer = soroprof.mount(slot, ${data}, { onChange: (state) => states.push(state) });</script>`,
  );
  return withPage('host.html', {}, async (page) => {
    await frame(page, 'USDC::transfer').click();
    await page.locator('#theirs').press('3');
    assert.deepEqual(await page.evaluate('[states.length, states[0].zoom !== "", location.hash]'), [1, true, '']);
    assert.equal(await page.locator('#theirs').evaluate((it) => getComputedStyle(it).borderRadius), '0px');
    await page.evaluate('viewer.setState({ ...states[0], view: "functions" })');
    await page.locator('#functions .row').first().waitFor();
    await page.evaluate('viewer.unmount(); document.activeElement.blur()');
    await page.keyboard.press('3');
    assert.deepEqual(await page.evaluate('[states.length, slot.innerHTML]'), [1, '']);
  });
});

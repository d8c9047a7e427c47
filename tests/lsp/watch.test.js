// --watch, with real builds and a real browser.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { test } from 'node:test';
import { folder as pages, withPage } from '../browser/support.js';
import { copyWorkspace, edit, grouped, program, soroprof, until, workspace } from './workspace.js';

const extraWrite = 'env.storage().temporary().set(&who, &total); // write';
const cpu = () => JSON.parse(soroprof('run', '--json')).cost.cpu;

/** Returns a function that waits for the end of the next run, and gives what it printed. */
function watch(context, ...words) {
  copyWorkspace();
  // Both outputs share one pipe, so that a run's report always arrives before the line that ends it.
  const child = spawn('sh', ['-c', 'exec "$@" --watch 2>&1', 'sh', program, ...words], { cwd: workspace });
  context.after(() => child.kill());
  let text = '';
  let ended = false;
  child.stdout.setEncoding('utf8');
  child.stdout.on('data', (more) => (text += more)).on('end', () => (ended = true));
  return async () => {
    await until(() => text.includes('Press Ctrl-C to stop.\n') || ended);
    const printed = text;
    text = '';
    return printed;
  };
}

test('run prints what each save changed, survives a broken build, and refreshes its page', async (context) => {
  const nextRun = watch(context, 'run', '-o', join(pages, 'watched #1.html'));
  assert.match(await nextRun(), /Call +jar::put/);
  const before = cpu();
  await withPage('watched %231.html', { refreshes: true }, async (page) => {
    edit('// write', 'not Rust');
    assert.match(await nextRun(), /could not build jar/);
    edit('not Rust', extraWrite);
    const printed = await nextRun();
    const after = cpu();
    assert.ok(printed.includes(`+${grouped(after - before)}`), printed);
    assert.doesNotMatch(printed, /Call +jar::put/);
    await page.locator('header', { hasText: grouped(after) }).waitFor();
  });
});

test('bench and test compare each run with the one before', async (context) => {
  for (const [command, firstText] of [
    ['bench', /put \(jar::put\)/],
    ['test', /Tightest limit/],
  ]) {
    await context.test(command, async (each) => {
      const nextRun = watch(each, command);
      assert.match(await nextRun(), firstText);
      edit('// write', extraWrite);
      assert.match(await nextRun(), /regressed[^]*jar\/src\/lib\.rs:25/);
    });
  }
});

// It needs the linters' tools, so scripts/lint.sh runs it.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';

const lint = fileURLToPath(new URL('../../scripts/lint/browser_support.js', import.meta.url));

test('the lint refuses what the oldest browsers lack', (context) => {
  const sources = mkdtempSync(join(tmpdir(), 'soroprof-'));
  context.after(() => rmSync(sources, { recursive: true }));
  writeFileSync(
    join(sources, 'a.js'),
    'structuredClone(["a"].at(0)); document.createElement("dialog").showModal(); /(?<=a)b/.test("");',
  );
  writeFileSync(join(sources, 'a.css'), 'a:has(b) { display: flex; gap: 1px; aspect-ratio: 1; }');
  const { status, stderr } = spawnSync(process.execPath, [lint, sources], {
    encoding: 'utf8',
  });
  assert.equal(status, 1);
  for (const feature of [
    'structuredClone',
    'Array.at',
    'showModal',
    'lookbehind',
    ':has',
    'gap in a flex box',
    'aspect-ratio',
  ]) {
    assert.ok(stderr.includes(feature), `${feature} is not in: ${stderr}`);
  }
});

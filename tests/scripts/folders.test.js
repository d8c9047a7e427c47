// The build's check that includes point the way that src/CMakeLists.txt says.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { fileURLToPath } from 'node:url';

const script = fileURLToPath(new URL('../../cmake/folders.cmake', import.meta.url));
const root = mkdtempSync(join(tmpdir(), 'soroprof-'));
after(() => rmSync(root, { recursive: true }));

for (const folder of ['base', 'model', 'cli']) {
  mkdirSync(join(root, folder));
  writeFileSync(join(root, folder, 'some.h'), '');
}

function checkModelWith(include) {
  writeFileSync(join(root, 'model/other.cpp'), `#include <sys/types.h>\n#include ${include}\n`);
  return spawnSync('cmake', [`-DROOT=${root}`, '-DFOLDER=model', '-DALLOWED=model;base', '-P', script], {
    encoding: 'utf8',
  });
}

test('a folder may include itself, what it uses, and libraries', () => {
  for (const include of ['"model/some.h"', '"base/some.h"', '<fmt/format.h>']) {
    const { status, stderr } = checkModelWith(include);
    assert.equal(status, 0, stderr);
  }
});

test('an include that points the wrong way fails, however it is written', () => {
  for (const include of ['"cli/some.h"', '<cli/some.h>', '"../cli/some.h"', '"base/../cli/some.h"']) {
    const { status, stderr } = checkModelWith(include);
    assert.notEqual(status, 0, include);
    assert.match(stderr, /model\/other\.cpp includes/);
  }
});

// ./run, with the real CMake and Ninja, on a project that takes no time to build.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { after, test } from 'node:test';
import { fileURLToPath } from 'node:url';

const root = fileURLToPath(new URL('../..', import.meta.url));
const scratch = mkdtempSync(join(tmpdir(), 'soroprof-'));
after(() => rmSync(scratch, { recursive: true }));

const project = (extra = '', step = 'cp ${PROJECT_SOURCE_DIR}/program program-built') => `
  cmake_minimum_required(VERSION 3.22)
  project(small NONE)
  ${extra}
  add_custom_command(OUTPUT program-built COMMAND ${step} COMMAND cp program-built soroprof)
  add_custom_target(soroprof DEPENDS program-built)`;

class Checkout {
  constructor() {
    this.folder = mkdtempSync(join(scratch, 'checkout-'));
    for (const name of ['run', 'scripts', 'CMakePresets.json', 'cmake', 'bridge/Cargo.toml']) {
      cpSync(join(root, name), join(this.folder, name), { recursive: true });
    }
    this.write('CMakeLists.txt', project());
    this.write('program', '#!/bin/sh\necho "ran $*"\n');
    // No test may install anything. These two only note that they were asked to.
    for (const name of ['apt-get', 'dpkg']) this.write(`fakes/${name}`, `#!/bin/sh\necho "${name} $*" >>"$0.log"\n`);
    this.write('fakes/sudo', '#!/bin/sh\n[ "$1" = -v ] || exec "$@"\n');
  }

  write(name, text) {
    mkdirSync(dirname(join(this.folder, name)), { recursive: true });
    writeFileSync(join(this.folder, name), text, { mode: 0o755 });
  }

  run(...words) {
    const env = {
      ...process.env,
      PATH: `${this.folder}/fakes:${process.env.PATH}`,
      SOROPROF_BUILD_CACHE: join(this.folder, 'cache'),
    };
    return spawnSync(join(this.folder, 'run'), words, { env, encoding: 'utf8' });
  }

  expectToRun() {
    const { status, stdout, stderr } = this.run('demo', 'two words');
    assert.deepEqual([status, stdout], [0, 'ran demo two words\n'], stderr);
    return stderr;
  }

  expectToStop(cause) {
    const { status, stdout, stderr } = this.run('demo');
    assert.deepEqual([status, stdout], [3, '']);
    assert.match(stderr, cause);
    assert.doesNotMatch(stderr, /build\.ninja/);
  }

  /** Makes dpkg say that the package is half installed. */
  spoil(name) {
    this.write(
      'fakes/dpkg-query',
      `#!/bin/sh\n/usr/bin/dpkg-query "$@" | sed 's/^installed ${name}$/unpacked ${name}/'\n`,
    );
  }

  logOf(name) {
    return readFileSync(join(this.folder, `fakes/${name}.log`), 'utf8');
  }
}

const onDebian = { skip: !existsSync('/usr/bin/dpkg-query') && 'this system has no dpkg' };

test('a second run says nothing', () => {
  const checkout = new Checkout();
  checkout.expectToRun();
  assert.equal(checkout.expectToRun(), '');
});

test('a configuration that fails stops there, and is not remembered', () => {
  const checkout = new Checkout();
  const needing = `set(found "\${found}")\nif(NOT DEFINED found_before)\nfile(GLOB found lib*)\nendif()
    set(found_before 1 CACHE STRING "")\nif(NOT found)\nmessage(FATAL_ERROR "half of a library")\nendif()`;
  checkout.write('CMakeLists.txt', project(needing));
  checkout.expectToStop(/half of a library[^]*Configuring the build failed/);
  checkout.write('library', '');
  checkout.expectToRun();
});

test('a build that fails stops there, though an older program is at hand', () => {
  const checkout = new Checkout();
  checkout.expectToRun();
  checkout.write('CMakeLists.txt', project('', 'cat absent-header.h'));
  checkout.expectToStop(/absent-header.h[^]*The build failed/);
});

test('a build folder that was cut short, or has moved, is mended', () => {
  const checkout = new Checkout();
  checkout.expectToRun();
  checkout.write('build/release/build.ninja', 'rule cut sho');
  checkout.expectToRun();
  renameSync(checkout.folder, `${checkout.folder} moved`);
  checkout.folder += ' moved';
  checkout.expectToRun();
});

test('an install that was interrupted is finished, and one that fails stops there', onDebian, () => {
  const checkout = new Checkout();
  checkout.spoil('libevent-dev');
  checkout.expectToRun();
  assert.match(checkout.logOf('dpkg'), /--configure/);
  assert.match(checkout.logOf('apt-get'), /install .* libevent-dev\n$/);
  checkout.write('fakes/apt-get', '#!/bin/sh\necho "E: no space left" >&2\nexit 100\n');
  checkout.expectToStop(/no space left/);
});

test('the product needs no test library', onDebian, () => {
  const checkout = new Checkout();
  checkout.spoil('libgmock-dev');
  checkout.expectToRun();
  assert.ok(!existsSync(join(checkout.folder, 'fakes/apt-get.log')));
});

test('a program on the PATH that is too old gives way to the system’s', onDebian, () => {
  const checkout = new Checkout();
  checkout.write('fakes/cmake', '#!/bin/sh\necho "cmake version 3.5.1"\n');
  assert.match(checkout.expectToRun(), /cmake on the PATH is older than 3.22/);
  assert.equal(checkout.expectToRun(), '');
});

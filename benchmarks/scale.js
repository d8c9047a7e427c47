// Whether ten times the work takes about ten times as long. Usage: node benchmarks/scale.js
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { root } from '../tests/browser/ledgers.js';
import { program } from '../tests/browser/server.js';
import { timed } from './timing.js';

const cwd = mkdtempSync(join(tmpdir(), 'soroprof-'));
const env = { ...process.env, SOROPROF_CACHE: join(cwd, 'cache') };
const contract = `[contracts.registry]\nwasm = "${join(root, 'build/release/rust/contracts/registry.wasm')}"\n`;

// Every call writes a key of its own, so the state grows with the work.
const put = (name, key, more = '') =>
  `[[calls]]\nname = "${name}"\ncontract = "registry"\nfunction = "put"\nargs = { key = "${key}", value = 1 }\n${more}\n`;

function scenario(calls) {
  writeFileSync(join(cwd, 'soroprof.toml'), contract + calls);
}

const named = (count) => scenario(Array.from({ length: count }, (_, i) => put(`put-${i}`, `key${i}`)).join(''));

function chain(count) {
  execFileSync(join(root, 'build/release/soroprof-tests'), ['--make-chain', String(count), join(cwd, 'chain.xdr')]);
  return ['--ledgers', 'chain.xdr', '--settings', join(root, 'build/release/ledgers/streams/settings.json')];
}

const works = [
  ['named calls, `run`', 10_000, (count) => (named(count), ['run', '--scenario', 'soroprof.toml'])],
  ['named calls, `bench`', 10_000, (count) => (named(count), ['bench'])],
  [
    'repeats of a call',
    100_000,
    (count) => (scenario(put('put', 'key{i}', `repeat = ${count}`)), ['run', '--scenario', 'soroprof.toml']),
  ],
  ['ledgers, `verify`', 1000, (count) => ['verify', ...chain(count)]],
  ['ledgers, `ingest`', 1000, (count) => ['ingest', '--db', `${count}.db`, ...chain(count)]],
];

console.log('| Work | A tenth | All | Ratio | Memory |\n| --- | ---: | ---: | ---: | ---: |');
for (const [name, size, prepare] of works) {
  const [small, large] = [size / 10, size].map((count) => timed([program, ...prepare(count)], { cwd, env }));
  const cells = [small.wall.toFixed(2) + ' s', large.wall.toFixed(2) + ' s', (large.wall / small.wall).toFixed(1)];
  console.log(`| ${size.toLocaleString('en-US')} ${name} | ${cells.join(' | ')} | ${Math.round(large.memory)} MB |`);
}
rmSync(cwd, { recursive: true });

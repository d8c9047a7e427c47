// What an author waits for, in elapsed time. Each PROGRAM, such as an earlier release, is timed in turn with ours.
//   . scripts/environment.sh && node benchmarks/waits.js [--scenario FILE --edit FILE.rs] [PROGRAM…]
// It uses a copy of examples/payroll, unless it is given a scenario and a source file to edit.
import { execFileSync } from 'node:child_process';
import { chmodSync, cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { root } from '../tests/browser/ledgers.js';
import { program } from '../tests/browser/server.js';
import { median, timed } from './timing.js';

const cwd = mkdtempSync(join(tmpdir(), 'soroprof-'));
const payroll = join(cwd, 'payroll');
cpSync(join(root, 'examples/payroll'), payroll, { recursive: true });
const { values, positionals } = parseArgs({
  options: { scenario: { type: 'string' }, edit: { type: 'string' } },
  allowPositionals: true,
});
const { scenario = join(payroll, 'soroprof.toml'), edit = join(payroll, 'src/lib.rs') } = values;
const programs = [program, ...positionals];

// This stands in for Cargo, and notes when each run of it starts and ends.
const log = join(cwd, 'cargo.log');
const cargo = execFileSync('sh', ['-c', 'command -v cargo'], { encoding: 'utf8' }).trim();
mkdirSync(join(cwd, 'bin'));
writeFileSync(
  join(cwd, 'bin/cargo'),
  `#!/bin/sh\nstart=$(date +%s%3N)\n'${cargo}' "$@" || exit\necho $(($(date +%s%3N) - start)) >>'${log}'\n`,
);
chmodSync(join(cwd, 'bin/cargo'), 0o755);
const env = { ...process.env, PATH: `${join(cwd, 'bin')}:${process.env.PATH}`, SOROPROF_DATA: join(cwd, 'data') };
const run = (words, more = {}) => timed(words, { cwd, env: { ...env, ...more } });

function afterAnEdit(soroprof) {
  const source = readFileSync(edit, 'utf8');
  // No cache has seen this code.
  writeFileSync(edit, `${source}\n#[no_mangle]\npub extern "C" fn edited() -> u64 { ${Date.now()} }\n`);
  writeFileSync(log, '');
  try {
    const { wall } = run([soroprof, 'run', '--scenario', scenario, '--profile']);
    const inCargo = readFileSync(log, 'utf8').split('\n').map(Number);
    return wall - inCargo.reduce((sum, time) => sum + time) / 1000;
  } finally {
    writeFileSync(edit, source);
  }
}

const debugBuild = join(root, 'build/release/rust/contracts/hot.wasm');
execFileSync(join(process.env.SOROPROF_BUILD_CACHE, 'binaryen/node_modules/binaryen/bin/wasm-opt'), [
  ...[debugBuild, '--strip-debug', '-o', join(cwd, 'hot.wasm'), '-Oz', '--converge', '--mvp-features'],
  ...['--enable-mutable-globals', '--enable-sign-ext', '--enable-bulk-memory'],
]);
const withSymbols = ['run', 'hot.wasm', '--symbols', debugBuild, '--', 'churn', '--rounds', '9'];

const waits = [
  ['`demo`, to its written page', 21, (soroprof) => run([soroprof, 'demo']).wall],
  ['`--symbols` on optimised code, again', 3, (soroprof) => run([soroprof, ...withSymbols]).wall],
  ['from an edit to a profile, beyond Cargo', 3, afterAnEdit],
];
console.log(`| Wait | ${programs.join(' | ')} |\n| --- |${' ---: |'.repeat(programs.length)}`);
for (const [name, rounds, time] of values.scenario ? waits.slice(-1) : waits) {
  const times = Array.from({ length: rounds + 1 }, () => programs.map(time)).slice(1);
  const cells = programs.map((_, at) => `${Math.round(1000 * median(times.map((round) => round[at])))} ms`);
  console.log(`| ${name} | ${cells.join(' | ')} |`);
}
rmSync(cwd, { recursive: true });

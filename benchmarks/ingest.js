// Ingest against real time, on ledger files. `verify` does the same replays and stores nothing.
//   node benchmarks/ingest.js --ledgers PATH [--settings FILE] [--wasm-dir DIR]
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { loadavg, tmpdir } from 'node:os';
import { join } from 'node:path';
import { program } from '../tests/browser/server.js';

const SECONDS_PER_LEDGER = 5;
const ROUNDS = 3;
const folder = mkdtempSync(join(tmpdir(), 'soroprof-'));

/** CPU time, which is what one core would take, however busy the machine is. */
function timed(...words) {
  const shell = ['-c', 'TIMEFORMAT="%R %U %S"; time "$@"', 'bash', program, ...words, ...process.argv.slice(2)];
  const { status, stdout, stderr } = spawnSync('bash', shell, { encoding: 'utf8', maxBuffer: 2 ** 30 });
  if (status > 1) throw new Error(stderr);
  const [wall, user, system] = stderr.trim().split('\n').at(-1).split(' ').map(Number);
  return { wall, cpu: user + system, stdout };
}

const best = (run) => Array.from({ length: ROUNDS }, (_, round) => run(round)).sort((a, b) => a.cpu - b.cpu)[0];
const verify = best(() => timed('verify'));
const ingest = best((round) => timed('ingest', '--db', join(folder, `${round}.db`)));
const reports = verify.stdout
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line));
const ledgers = new Set(reports.map(({ ledger }) => ledger)).size;
const exact = reports.filter(({ fidelity }) => fidelity === 'exact').length;
console.log(
  `${reports.length} calls, ${exact} exact, in ${ledgers} ledgers. Best of ${ROUNDS}, at load ${loadavg()[0].toFixed(1)}:`,
);
const row = ({ wall, cpu }) => ({
  'wall, s': wall,
  'CPU, s': Number(cpu.toFixed(2)),
  'times real time': Math.round((ledgers * SECONDS_PER_LEDGER) / cpu),
});
console.table({ ingest: row(ingest), verify: row(verify) });
rmSync(folder, { recursive: true });

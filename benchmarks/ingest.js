// Ingest against real time, on ledger files. `verify` does the same replays and stores nothing.
//   node benchmarks/ingest.js --ledgers PATH [--settings FILE] [--wasm-dir DIR]
import { mkdtempSync, rmSync } from 'node:fs';
import { loadavg, tmpdir } from 'node:os';
import { join } from 'node:path';
import { program } from '../tests/browser/server.js';
import { timed } from './timing.js';

const SECONDS_PER_LEDGER = 5;
const ROUNDS = 7;
const folder = mkdtempSync(join(tmpdir(), 'soroprof-'));

// CPU time is what one core would take, however busy the machine is.
const run = (...words) => timed([program, ...words, ...process.argv.slice(2)]);
const best = (once) => Array.from({ length: ROUNDS }, (_, round) => once(round)).sort((a, b) => a.cpu - b.cpu)[0];
const verify = best(() => run('verify'));
const ingest = best((round) => run('ingest', '--db', join(folder, `${round}.db`)));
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
  'wall, s': Number(wall.toFixed(2)),
  'CPU, s': Number(cpu.toFixed(2)),
  'times real time': Math.round((ledgers * SECONDS_PER_LEDGER) / cpu),
});
console.table({ ingest: row(ingest), verify: row(verify) });
rmSync(folder, { recursive: true });

// Searches a seeded sample of the Wasm files in a folder, each from its spec alone, and replays what
// is confirmed. It prints only counts, since the files may be live contracts.
//
//   node benchmarks/growth.js FOLDER [HOW_MANY] [SECONDS_EACH] [FOLDER_FOR_REPORTS]
import { createHash } from 'node:crypto';
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { program } from '../tests/browser/server.js';
import { median, timed } from './timing.js';

const [folder, count = '500', seconds = '15', kept] = process.argv.slice(2);
if (!folder) throw new Error('Give a folder of Wasm files.');
const scratch = mkdtempSync(join(tmpdir(), 'soroprof-'));

/** @type {(name: string) => string} */
const draw = (name) => createHash('sha256').update(`seed 1 ${name}`).digest('hex');
const sample = readdirSync(folder)
  .filter((name) => name.endsWith('.wasm'))
  .sort((a, b) => (draw(a) < draw(b) ? -1 : 1))
  .slice(0, Number(count));

/** @param {{ scenario: string, limit: string }} finding */
function replays(finding) {
  const report = JSON.parse(timed([program, 'run', '--scenario', finding.scenario, '--json']).stdout);
  return report.status !== 'success' && report.limit === finding.limit;
}

const counts = new Map();
/** @type {(what: string, more: number | boolean) => void} */
const add = (what, more) => void counts.set(what, (counts.get(what) ?? 0) + Number(more));
const times = [];
const findings = [];
for (const name of sample) {
  const words = ['sweep', join(folder, name), '--json', '--time-limit', seconds];
  const { wall, stdout } = timed([program, ...words, '--save-scenarios', kept ?? scratch]);
  times.push(wall);
  const report = JSON.parse(stdout);
  if (kept) writeFileSync(join(kept, `${name}.json`), JSON.stringify({ wall, ...report }));
  const confirmed = report.findings.filter((it) => it.confirmed);
  add('Contracts', 1);
  add('  with a call that could be repeated', report.repeated.length > 0);
  add('  with a finding', report.findings.length > 0);
  add('  with a confirmed finding', confirmed.length > 0);
  add(
    '  with one that comes of repeating a call',
    confirmed.some((it) => it.repeat.length > 0 && !it.argument),
  );
  add(
    '  with one that anyone can cause',
    confirmed.some((it) => it.anyone),
  );
  add(
    '  with a cap or a plateau',
    report.bounds.some((it) => ['cap', 'plateau'].includes(it.kind)),
  );
  add(
    '  that ran out of time',
    report.unknowns.some((it) => it.name === 'not-run:search'),
  );
  add('Functions', report.exercised.length + report.not_exercised.length);
  add('  exercised', report.exercised.length);
  add('Confirmed findings', confirmed.length);
  findings.push(...confirmed);
}
for (const [what, number] of counts) console.log(what.padEnd(45), String(number).padStart(6));
times.sort((a, b) => a - b);
const slow = times[Math.floor(times.length * 0.9)];
console.log(
  `Seconds: median ${median(times).toFixed(2)}, ninth decile ${slow.toFixed(1)}, most ${times.at(-1).toFixed(1)}`,
);
console.log(`Of the confirmed findings, ${findings.filter(replays).length} replay.`);
rmSync(scratch, { recursive: true });

// The store's size, and the time of each page's queries, on the demo's generated traffic.
//   node benchmarks/store.js [CALLS] [postgres://…, an empty database]
import { mkdtempSync, readFileSync, rmSync, statSync } from 'node:fs';
import { loadavg, tmpdir } from 'node:os';
import { join } from 'node:path';
import { startServer } from '../tests/browser/server.js';

const calls = Number(process.argv[2] || 1e6);
const folder = mkdtempSync(join(tmpdir(), 'soroprof-'));
const store = process.argv[3] || join(folder, 'calls.db');

/** The server's own CPU time so far, in milliseconds, where the system shows it. */
function cpuOf({ pid }) {
  if (process.platform !== 'linux') return NaN;
  const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').split(' ');
  return 10 * (Number(fields[13]) + Number(fields[14]));
}

/** As the app does it: `store` first, and then all the rest at once. */
async function open(server, paths) {
  const [cpu, start] = [cpuOf(server), performance.now()];
  const load = async (path) => {
    const response = await fetch(`${server.url}api/${path}`);
    const body = await response.text();
    if (!response.ok) throw new Error(`${path}: ${body}`);
  };
  await load('store');
  await Promise.all(paths.map(load));
  return `${Math.round(performance.now() - start)} (${cpuOf(server) - cpu})`;
}

const filler = await startServer(['demo', '--serve', '--calls', calls, '--db', store]);
console.log(`Generated and stored ${calls} calls in ${(cpuOf(filler) / 1000).toFixed(0)} s of CPU.`);
const { first, last } = await filler.api('store');
const [{ call }] = (await filler.api('transactions')).items;
const [{ transaction }] = (await filler.api('events?limit=1')).items;
await filler.stop();
if (!process.argv[3]) console.log(`The file takes ${Math.round(statSync(store).size / calls)} bytes a call.`);

const panels = (filter) =>
  ['transactions?', 'alerts?', 'percentiles?', 'trends?limit=4&', 'functions?limit=10&'].map((path) => path + filter);
const pages = {
  overview: panels(''),
  'overview, 3 days cut mid-hour': panels(`from=${last - 3 * 86400 - 1234}&to=${last - 1234}`),
  'overview, 1 hour': panels(`from=${last - 3600}`),
  transaction: [...panels(`call=${call}`), `viewer?call=${call}`, `events?limit=15&call=${call}`],
  'compare releases': ['compare?limit=25&base_release=v1.0.0&release=v1.1.0'],
  'compare periods': [`compare?limit=25&base_to=${first + 7 * 86400}&from=${first + 7 * 86400}`],
  event: ['events/1', 'events/1/viewer'],
  search: [`events?hash=${transaction.slice(0, 8)}`],
};
const times = {};
for (const [name, paths] of Object.entries(pages)) {
  const server = await startServer(['serve', '--db', store]);
  times[name] = { 'just started': await open(server, paths), again: await open(server, paths) };
  await server.stop();
}
console.log(`Milliseconds for all of a page's queries (and the server's CPU), at load ${loadavg()[0].toFixed(1)}:`);
console.table(times);
rmSync(folder, { recursive: true });

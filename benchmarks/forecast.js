// Times a year's forecast at each rate, and holds that of 100 calls a day to making every call.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { root } from '../tests/browser/ledgers.js';
import { program } from '../tests/browser/server.js';
import { median, timed } from './timing.js';

const folder = mkdtempSync(join(tmpdir(), 'soroprof-'));
const rates = [1, 100, 1000, 100_000];

/** @type {(contract: string, name: string, args: string) => string} */
const call = (contract, name, args) =>
  `[[calls]]\nname = "call"\ncontract = "${contract}"\nfunction = "${name}"\nsource = "alice"\nargs = { ${args} }\n`;
/** @type {(name: string, args: string) => string} */
const policy = (name, args) => `[contracts]
USDC = { asset = "USDC", balances = { alice = 100 } }
app = { wasm = "${join(root, 'build/release/rust/contracts/policies.wasm')}", constructor = { token = "USDC" } }
${call('app', name, args)}`;
const supply = '[{ request_type = 2, address = "XLM", amount = 1_0000000 }]';

const scenarios = {
  "Blend's supply": `include = "${join(root, 'examples/blend/pool.toml')}"
${call('$pool', 'submit', `from = "alice", spender = "alice", to = "alice", requests = ${supply}`)}`,
  'Extends in every call': policy('touch', 'who = "alice"'),
  'Has 100 users': policy('touch', 'who = "user{i % 100}"'),
  'Creates an entry in every call': policy('order', 'amount = 5'),
  'Has an entry that expires each day': policy('use_quota', ''),
  'Grows a list until it fails': policy('append', 'who = "user{i}"'),
  'Fills pages of 20': policy('file', 'who = "alice"'),
  'Goes round a ring of 300': policy('rotate', 'slots = 300'),
  'Does more in each thousandth call': policy('tally', 'every = 1000'),
  'Does more at random': policy('draw', 'odds = 10'),
};

/** @type {(rate: number, ...more: string[]) => { wall: number, stdout: string }} */
const forecast = (rate, ...more) =>
  timed([program, 'forecast', '--json', `--calls-per-day=${rate}`, ...more], {
    cwd: folder,
  });

console.log(
  `| Seconds for a year | ${rates.map((rate) => `${rate} a day`).join(' | ')} | Every call, at 100 | Error |`,
);
for (const [name, text] of Object.entries(scenarios)) {
  writeFileSync(join(folder, 'soroprof.toml'), text);
  const counted = JSON.parse(forecast(100).stdout);
  const times = rates.map((rate) => median([1, 2, 3].map(() => forecast(rate).wall)).toFixed(1));
  const every = forecast(100, '--every-call');
  const made = JSON.parse(every.stdout);
  const errors = ['calls', 'rent', 'upkeep'].map((part) => Math.abs(counted[part] - made[part]) / (made[part] || 1));
  console.log(
    `| ${name} | ${times.join(' | ')} | ${every.wall.toFixed(1)} | ${(100 * Math.max(...errors)).toFixed(3)}% |`,
  );
}
rmSync(folder, { recursive: true });

// The language server, through a real client. Each test goes on from the one before it.
import assert from 'node:assert/strict';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { openInNeovim } from './neovim.js';
import { copyWorkspace, grouped, scenario, soroprof, source, until, workspace } from './workspace.js';

const write = '// write';
const secondWrite = 'env.storage().temporary().set(&who, &total); // again';
const run = (...words) => JSON.parse(soroprof('run', '--json', ...words));
const includes = (text, ...parts) => parts.forEach((part) => assert.ok(text.includes(part), `${part} in ${text}`));
const ownCpu = (line) => line.guest_cpu + line.host_cpu;
const reportedLine = async (report, text) => {
  const line = (await editor.lineOf(text)) + 1;
  return report.lines.find((it) => it.file === 'jar/src/lib.rs' && it.line === line);
};
const diagnostic = async (code) =>
  (await editor.diagnostics()).find((it) => (it.code ?? it.user_data.lsp.code) === code);

let editor;
let first;
before(async () => {
  copyWorkspace();
  editor = await openInNeovim(workspace, source);
  await editor.measured();
  first = run('--trace-output', '../put.trace.json');
});
after(() => editor.quit());

test('each costly line has a hint at its end, with the figure of --json', async () => {
  const lines = await editor.lines();
  const hints = await editor.hints();
  const costly = first.lines.filter((it) => it.file === 'jar/src/lib.rs' && it.total_cpu * 1000 >= first.cost.cpu);
  assert.ok(costly.length >= 3);
  assert.deepEqual(
    hints.map((hint) => [hint.position.line + 1, hint.label.split(' ')[0]]),
    costly.map((it) => [it.line, grouped(ownCpu(it))]).sort((a, b) => a[0] - b[0]),
  );
  // JavaScript counts in UTF-16 units, as the protocol does.
  for (const { position } of hints) assert.equal(position.character, lines[position.line].length);
  includes(JSON.stringify(await editor.heard('$/progress')), 'begin', 'Measuring put', 'end');
});

test('a hover has the exact figures, the host calls and the keys', async () => {
  const line = await reportedLine(first, write);
  includes(
    await editor.hover(write),
    grouped(line.guest_cpu),
    grouped(line.host_cpu),
    'put_contract_data',
    'persistent G',
  );
});

test('each contract function has a lens, which opens its flamegraph', async () => {
  const lens = await editor.lens('fn put');
  includes(
    lens.title,
    `${grouped(first.cost.cpu)} CPU`,
    grouped(first.cost.memory),
    grouped(first.fee.total),
    'of the limit',
  );
  assert.equal((await editor.lens('fn forgotten')).title, 'No measured call');
  await editor.request('workspace/executeCommand', lens);
  const [{ uri }] = await editor.heard('window/showDocument');
  includes(readFileSync(fileURLToPath(uri), 'utf8'), '<!doctype html>', `"cpu":${first.cost.cpu}`);
});

test('the hints are in the metric that is chosen', async () => {
  await editor.configure({ metric: 'fee' });
  const { label } = await editor.hint(write);
  await editor.configure({ metric: 'cpu' });
  // The rest is the fee for the line's instructions.
  const { rent, write_fee } = first.storage.find(({ key }) => key.startsWith('persistent'));
  const rest = Number(label.replace(/,| stroops/g, '')) - rent - write_fee;
  assert.ok(rest >= 0 && rest < 10, label);
});

test('figures follow their lines, and are stale until the text is saved and measured', async () => {
  const { label } = await editor.hint(write);
  await editor.replace('who.require_auth();', `who.require_auth();\n        // Noted.\n        // Twice.`);
  assert.equal((await editor.hint(write)).label, `${label}, stale`);
  assert.equal(await editor.hint('Noted'), undefined);
  includes((await editor.lens('fn put')).title, 'stale');

  await editor.replace('café 🍯', `café 🍯\n        ${secondWrite}`);
  await editor.save();
  await editor.measured();
  const second = run();
  assert.equal((await editor.hint('// again')).label, `${grouped(ownCpu(await reportedLine(second, '// again')))} CPU`);
  includes((await editor.lens('fn put')).title, `(+${grouped(second.cost.cpu - first.cost.cpu)})`, 'the previous run');
  assert.equal((await diagnostic('regression')).lnum, await editor.lineOf('// again'));
});

test('a broken build keeps the last figures, and says so', async () => {
  const { label } = await editor.hint(write);
  await editor.replace('// Noted.', 'not Rust');
  await editor.save();
  await until(async () => (await editor.lens('fn put')).title.includes('could not build'));
  includes((await until(async () => (await editor.heard('window/showMessage'))[0])).message, 'could not build jar');
  assert.equal((await editor.hint(write)).label, `${label}, stale`);
});

test('a save cancels the run that it has put out of date', async () => {
  const script = join(workspace, 'jar/build.rs');
  const mark = join(workspace, 'started');
  writeFileSync(script, `fn main() { std::fs::write("../started", "").unwrap(); loop { std::thread::park(); } }`);
  await editor.replace('not Rust', '// Mended.');
  await editor.save();
  await until(() => existsSync(mark));
  rmSync(script);
  await editor.save();
  await editor.measured();
  includes(JSON.stringify(await editor.heard('window/logMessage')), 'cancelled');
});

test('changes are since the baseline, once there is one', async () => {
  soroprof('bench', '--save-baseline', 'main');
  await editor.measured(async () => (await editor.lens('fn put')).title.includes('no change since the baseline main'));
  rmSync(join(workspace, 'baselines'), { recursive: true });
});

test('a failure and a limit that is passed are errors on their lines', async () => {
  const overflow = `[[calls]]\nname = "too much"\ncontract = "jar"\nfunction = "put"\nargs = { who = "alice", amount = "${2n ** 127n - 1n}" }`;
  writeFileSync(join(workspace, 'soroprof.toml'), `${scenario}limit = { cpu = 1000 }\n${overflow}`);
  await editor.measured(() => diagnostic('panic'));
  const [panic, limit] = [await diagnostic('panic'), await diagnostic('limit')];
  assert.deepEqual([panic.lnum, panic.severity], [await editor.lineOf('+ amount'), 1]);
  assert.deepEqual([limit.lnum, limit.severity], [await editor.lineOf('fn put'), 1]);
  includes(limit.message, 'past its limit of 1,000');
  writeFileSync(join(workspace, 'soroprof.toml'), scenario);
  await editor.measured(async () => !(await diagnostic('panic')));
});

test('a trace of another build is marked as such, and one of this build has today’s lines', async () => {
  await editor.configure({ trace: '../put.trace.json' });
  await editor.measured(async () => (await editor.lens('fn put'))?.title.includes('another build'));
  await editor.replace(secondWrite, '');
  await editor.save();
  await editor.measured();
  assert.equal((await editor.hint(write)).label, `${grouped(ownCpu(await reportedLine(run(), write)))} CPU`);
});

test('a store’s traffic is shown as a mean', async () => {
  writeFileSync(join(workspace, 'more.toml'), `${scenario}\n${scenario.split('\n\n')[1].replace('"put"', '"again"')}`);
  const reports = soroprof('run', 'more.toml', '--json', '--trace-output', '../traffic.trace.json')
    .trim()
    .split('\n')
    .map(JSON.parse);
  soroprof('ingest', '--db', '../calls.db', '../put.traffic.trace.json', '../again.traffic.trace.json');
  await editor.configure({ store: '../calls.db' });
  await editor.measured();
  const sum = ownCpu(await reportedLine(reports[0], write)) + ownCpu(await reportedLine(reports[1], write));
  assert.equal((await editor.hint(write)).label, `mean ${grouped(Math.floor(sum / 2))} CPU`);
  includes(await editor.hover(write), 'Summed over 2 calls', grouped(sum));
});

test('with no scenario it measures the tests, and a new server starts with their figures', async () => {
  await editor.quit();
  rmSync(join(workspace, 'soroprof.toml'));
  editor = await openInNeovim(workspace, source);
  await editor.measured();
  const reports = soroprof('test', '--json').trim().split('\n').map(JSON.parse);
  const most = Math.max(...reports.filter((it) => it.call === 'jar::put').map((it) => it.cost.cpu));
  const { title } = await editor.lens('fn put');
  includes(title, `${grouped(most)} CPU`);
  await editor.quit();
  editor = await openInNeovim(workspace, source);
  assert.equal((await editor.lens('fn put')).title, title);
});

test('the advice on the stack has an action that follows it', async () => {
  // A call that pays no rent is cheap enough for the stack to be 1% of its fee.
  writeFileSync(join(workspace, 'soroprof.toml'), `${scenario}source = "alice"\nrepeat = 2\n`);
  await editor.save();
  await editor.measured(async () => (await editor.lens('fn put')).title.endsWith('· put'));
  const [action] = await editor.actions((await diagnostic('untouched_memory')).lnum);
  assert.deepEqual(await editor.request('workspace/executeCommand', action.command), { applied: true });
  includes(readFileSync(join(workspace, 'jar/build.rs'), 'utf8'), '-zstack-size=');
  await editor.measured(async () => !(await diagnostic('untouched_memory')));
  const report = run();
  assert.ok(report.cost.memory < first.cost.memory / 4);
  includes((await editor.lens('fn put')).title, grouped(report.cost.memory));
});

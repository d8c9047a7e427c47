// A copy of tests/workspace to edit, in a folder whose name has a space and an accent.
import { execFileSync } from 'node:child_process';
import { cpSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { root } from '../browser/ledgers.js';

export const program = join(root, 'build/release/soroprof');
export const folder = realpathSync(mkdtempSync(join(tmpdir(), 'soroprof-')));
export const workspace = join(folder, 'my wörk space');
export const source = join(workspace, 'jar/src/lib.rs');
process.on('exit', () => rmSync(folder, { recursive: true, force: true }));

Object.assign(process.env, {
  CARGO_NET_OFFLINE: 'true',
  CARGO_PROFILE_DEV_DEBUG: 'false',
  SOROPROF_DATA: join(folder, 'data'),
  SOROPROF_CACHE: join(folder, 'cache'),
  SOROPROF_WASM_OPT: join(process.env.SOROPROF_BUILD_CACHE, 'binaryen/node_modules/binaryen/bin/wasm-opt'),
});

export const scenario = `[contracts.jar]
crate = "jar"

[[calls]]
name = "put"
contract = "jar"
function = "put"
args = { who = "alice", amount = 5 }
`;

export function copyWorkspace() {
  cpSync(join(root, 'tests/workspace'), workspace, { recursive: true });
  writeFileSync(join(workspace, 'soroprof.toml'), scenario);
  edit('// write', '// write café 🍯');
}

export const edit = (from, to) => writeFileSync(source, readFileSync(source, 'utf8').replace(from, to));
export const soroprof = (...words) =>
  execFileSync(program, words, { cwd: workspace, encoding: 'utf8', stdio: 'pipe', maxBuffer: 1 << 28 });
export const grouped = (number) => number.toLocaleString('en-US');

/** Asks again and again until the answer is true. The limit is only there to end a test that hangs. */
export async function until(ask, describe = () => '') {
  for (const end = Date.now() + 900_000; Date.now() < end; await setTimeout(50)) {
    const answer = await ask();
    if (answer) return answer;
  }
  throw new Error(`This never came true: ${ask}\n${await describe()}`);
}

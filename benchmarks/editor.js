// Times the language server on a copy of examples/amm. Usage: . scripts/environment.sh && node benchmarks/editor.js
import { execFileSync } from 'node:child_process';
import { chmodSync, cpSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { root } from '../tests/browser/ledgers.js';
import { startServer } from '../tests/lsp/raw_client.js';
import { folder, workspace } from '../tests/lsp/workspace.js';

const ROUNDS = 5;
cpSync(join(root, 'examples/amm'), workspace, { recursive: true });
const manifest = join(workspace, 'Cargo.toml');
writeFileSync(manifest, readFileSync(manifest, 'utf8').replace('../../capture', join(root, 'capture')));

// This stands in for Cargo, and notes when each compilation starts and ends.
const log = join(folder, 'cargo.log');
const cargo = execFileSync('sh', ['-c', 'command -v cargo'], { encoding: 'utf8' }).trim();
mkdirSync(join(folder, 'bin'));
writeFileSync(
  join(folder, 'bin/cargo'),
  `#!/bin/sh\n[ "$1" = rustc ] || exec '${cargo}' "$@"\ndate +-%s%3N >>'${log}'\n'${cargo}' "$@" || exit\ndate +%s%3N >>'${log}'\n`,
);
chmodSync(join(folder, 'bin/cargo'), 0o755);
process.env.PATH = `${join(folder, 'bin')}:${process.env.PATH}`;

/** @param {number[]} figures */
const median = (figures) => Math.round([...figures].sort((a, b) => a - b)[figures.length >> 1]);

/**
 * @param {ReturnType<typeof startServer>} client
 * @param {string} file
 */
async function freshHints(client, file) {
  const range = { start: { line: 0, character: 0 }, end: { line: 1000, character: 0 } };
  for (; ; await setTimeout(10)) {
    const { result } = await client.request('textDocument/inlayHint', {
      textDocument: { uri: pathToFileURL(file) },
      range,
    });
    if (result.length > 0 && !result[0].label.includes('stale')) return;
    const failure = client.messages.find((message) => message.method === 'window/showMessage');
    if (failure) throw new Error(failure.params.message);
  }
}

const router = join(workspace, 'router/src/lib.rs');
let client = startServer(workspace);
await client.initialize();
await freshHints(client, router);

for (const [name, file, pattern] of [
  ['the router', router, /received < least( - \d+)?/],
  ['the arithmetic that the pair uses', join(workspace, 'maths/src/lib.rs'), /\+ kept( - \d+)?/],
]) {
  const whole = [];
  const beyond = [];
  for (let round = 1; round <= ROUNDS; ++round) {
    writeFileSync(log, '');
    writeFileSync(
      file,
      readFileSync(file, 'utf8').replace(pattern, (old) => `${old.split(' - ')[0]} - ${round}`),
    );
    const start = performance.now();
    client.notify('textDocument/didSave', { textDocument: { uri: pathToFileURL(file) } });
    await freshHints(client, router);
    whole.push(performance.now() - start);
    beyond.push(
      whole.at(-1) -
        readFileSync(log, 'utf8')
          .split('\n')
          .reduce((sum, time) => sum + Number(time), 0),
    );
  }
  console.log(`An edit to ${name}: ${median(whole)} ms, of which ${median(beyond)} ms is not Cargo's compiling`);
}

const starts = [];
const requests = [];
for (let round = 0; round < ROUNDS; ++round) {
  await client.stop();
  const start = performance.now();
  client = startServer(workspace);
  await client.initialize();
  await freshHints(client, router);
  starts.push(performance.now() - start);
  await freshHints(client, router);
  requests.push(performance.now() - start - starts[round]);
}
await client.stop();
console.log(
  `Cached hints: ${median(starts)} ms from the server's start, and ${median(requests)} ms for a later request`,
);

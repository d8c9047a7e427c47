// Drives the servers of server/main.js from a script.
import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { dataFile, root } from '../../browser/ledgers.js';

const streams = join(root, 'build/release/ledgers/streams');

export function startServers() {
  const words = [join(root, 'tests/ledger/rpc/server/main.js'), dataFile('formats/stellar-rpc.openrpc.json')];
  const child = spawn(process.execPath, words, { stdio: ['pipe', 'pipe', 'inherit'] });
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  async function ask(command, argument) {
    child.stdin.write(`${JSON.stringify([command, argument])}\n`);
    return JSON.parse((await lines.next()).value);
  }
  const usual = { settings: join(streams, 'settings.json'), passphrase: 'Standalone Network ; February 2017' };
  return {
    ask,
    /** Returns the URL of a server for one of our own streams. */
    open: (stream, options) => ask('open', { file: join(streams, stream), ...usual, ...options }),
    stop: () => child.stdin.end(),
  };
}

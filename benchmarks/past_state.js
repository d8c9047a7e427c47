// What `debug HASH` downloads to find an oracle's past value, among ledgers of mainnet's size. It needs GNU time.
import { spawnSync } from 'node:child_process';
import { dataFile, ownCall } from '../tests/browser/ledgers.js';
import { program } from '../tests/browser/server.js';
import { startServers } from '../tests/ledger/rpc/client.js';

const [HOUR, DAY] = [720, 17280];
const mainnet = { size: 1_050_000, padWith: dataFile('mainnet/ledger-63092982.xdr.gz') };
const servers = startServers();

console.log("| Entry rewritten | Call's age | Downloaded | Memory | Result |\n| --- | --- | ---: | ---: | --- |");
for (const [name, age, options] of [
  ['every 5 minutes', DAY, { minutes: 5 }],
  ['every 30 minutes', DAY, { minutes: 30 }],
  ['every 30 minutes', 6 * DAY, { minutes: 30 }],
  ['never, but the replay differs', HOUR, { differs: true }],
  ['every 5 minutes or so, at random', DAY, { minutes: 5, irregular: true }],
  ['every 30 minutes or so, at random', 6 * DAY, { minutes: 30, irregular: true }],
  ['the same, with an event each time', 6 * DAY, { minutes: 30, irregular: true, events: true }],
]) {
  const url = await servers.open('storage.xdr', { ...mainnet, ...options, age });
  const words = [
    '-f',
    '%M',
    program,
    'debug',
    ownCall('storage.xdr', 13).hash,
    '--rpc-url',
    url,
    '--no-cache',
    '--json',
  ];
  const { stdout, stderr } = spawnSync('time', words, { encoding: 'utf8' });
  const bytes = (await servers.ask('requests', url)).reduce((sum, request) => sum + request.bytes, 0);
  const memory = 1024 * Number(stderr.trim().split('\n').at(-1));
  const when = age === HOUR ? '1 hour' : age === DAY ? '1 day' : '6 days';
  const megabytes = [bytes, memory].map((figure) => `${Math.round(figure / 1e6)} MB`);
  console.log(`| ${[name, when, ...megabytes, JSON.parse(stdout).fidelity].join(' | ')} |`);
}
servers.stop();

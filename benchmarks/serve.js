// How long light requests take while `serve` is busy. Usage: node benchmarks/serve.js [CALLS]
import { once } from 'node:events';
import { connect } from 'node:net';
import { setTimeout } from 'node:timers/promises';
import { startServer } from '../tests/browser/server.js';

const CLIENTS = 50;
const server = await startServer(['demo', '--serve', '--calls', process.argv[2] || 300_000]);

/** @param {string} path */
async function timed(path) {
  const start = performance.now();
  const response = await fetch(`${server.url}api/${path}`);
  await response.arrayBuffer();
  if (!response.ok) throw new Error(`${path}: ${response.status}`);
  return performance.now() - start;
}

/**
 * Each client asks about four times a second, for five seconds.
 * @param {number} clients
 * @param {boolean} withSlowQuery
 */
async function measure(clients, withSlowQuery) {
  const end = performance.now() + 5000;
  const [light, slow] = [[], []];
  const repeat = async (/** @type {() => Promise<unknown>} */ work) => {
    while (performance.now() < end) await work();
  };
  const client = () =>
    repeat(() => setTimeout(500 * Math.random()).then(async () => light.push(await timed('events/1'))));
  await Promise.all([
    ...Array.from({ length: clients }, client),
    withSlowQuery && repeat(async () => slow.push(await timed('viewer'))),
  ]);
  const at = (/** @type {number[]} */ times, /** @type {number} */ share) =>
    times.sort((a, b) => a - b)[Math.floor(share * times.length)];
  return { median: at(light, 0.5), p95: at(light, 0.95), slow: at(slow, 0.5) };
}

await measure(CLIENTS, true);
const alone = await measure(1, false);
const idle = Array.from({ length: 200 }, () => connect(Number(new URL(server.url).port), '127.0.0.1'));
await Promise.all(idle.map((socket) => once(socket, 'connect')));
const busy = await measure(CLIENTS, true);
for (const socket of idle) socket.destroy();
await server.stop();
console.log(`A light request alone: median ${alone.median.toFixed(1)} ms, p95 ${alone.p95.toFixed(1)} ms.`);
console.log(
  `With ${CLIENTS} clients, ${idle.length} idle connections and a flamegraph of ${busy.slow.toFixed(0)} ms always under way: ` +
    `median ${(busy.median / alone.median).toFixed(1)} times that, p95 ${(busy.p95 / alone.p95).toFixed(1)} times.`,
);

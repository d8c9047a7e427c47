// Stellar RPC servers on the loopback interface, each serving one stream of ledgers. The tests
// drive it with a line of JSON in and a line out (see support/stellar_xdr.h), and it ends with its input.
//   node main.js stellar-rpc.openrpc.json
import { existsSync, readFileSync } from 'node:fs';
import http from 'node:http';
import https from 'node:https';
import { createInterface } from 'node:readline';
import Ajv from 'ajv';
import { Chain } from './chain.js';
import { bucketOf } from './lake.js';
import { longChainMethods } from './long_chain.js';
import { methodsFor, RpcError } from './methods.js';
import { decode, encode } from './xdr.js';

// It is among the shared data, without which the replies go unchecked.
const specification = existsSync(process.argv[2]) && JSON.parse(readFileSync(process.argv[2], 'utf8'));
const ajv = new Ajv({ strict: false });
const validators = new Map();

function validate(method, result) {
  if (!specification) return result;
  if (!validators.has(method)) {
    validators.set(method, ajv.compile(specification.methods.find(({ name }) => name === method).result.schema));
  }
  const valid = validators.get(method);
  if (!valid(JSON.parse(JSON.stringify(result)))) throw new Error(`${method}: ${ajv.errorsText(valid.errors)}`);
  return result;
}

function answer(methods, { jsonrpc, id, method, params = {} }) {
  try {
    if (jsonrpc !== '2.0' || id === undefined) throw new RpcError(-32600, 'invalid request');
    if (!methods[method]) throw new RpcError(-32601, 'method not found');
    if (Array.isArray(params)) throw new RpcError(-32602, 'invalid parameters');
    return { jsonrpc, id, result: validate(method, methods[method](params)) };
  } catch (error) {
    if (!(error instanceof RpcError)) throw error;
    return { jsonrpc, id, error: { code: error.code, message: error.message } };
  }
}

const page = '<html><body><h1>Something went wrong</h1></body></html>';
const refusal = (code, message) => JSON.stringify({ jsonrpc: '2.0', id: 1, error: { code, message } });

// Each gets the response, the body that it should have had, and the request.
const faults = {
  silent: () => {},
  hang_up: (response) => response.destroy(),
  cut: (response, body) =>
    response.writeHead(200, { 'Content-Length': body.length }).write(body.slice(0, 20), () => response.destroy()),
  half: (response, body) => response.end(body.slice(0, body.length / 2)),
  html: (response) => response.end(page),
  bad_gateway: (response) => response.writeHead(502).end(page),
  busy: (response) => response.writeHead(503).end(),
  limited: (response) => response.writeHead(429).end('slow down'),
  wait_a_second: (response) => response.writeHead(429, { 'Retry-After': 1 }).end(),
  wait_an_hour: (response) => response.writeHead(429, { 'Retry-After': 3600 }).end(),
  wait_six_seconds: (response) => response.writeHead(429, { 'Retry-After': 6 }).end(),
  no_credit: (response) => response.writeHead(402).end('the plan has no requests left'),
  timed_out: (response) => response.end(refusal(-32001, 'request exceeded processing limit threshold')),
  wrong_shape: (response) => response.end('{"jsonrpc":"2.0","id":1,"result":{}}'),
  // The test starts the client so that it sends its own process id.
  kill_client: (response, body, { headers }) => process.kill(Number(headers['x-pid']), 'SIGKILL'),
  echo: (response, body, { url, headers }) =>
    response.end(refusal(-32602, `\u001b[2J${url} ${headers.authorization} ${headers['x-api-key']}`)),
};

// `behind` gives some methods an earlier last ledger, as if another server answered them.
function methodsWith({ behind = {}, ...options }) {
  const upTo = (end) => methodsFor(new Chain({ ...options, end }), options);
  const late = Object.entries(behind).map(([name, end]) => [name, upTo(end)[name]]);
  return { ...upTo(options.end), ...Object.fromEntries(late) };
}

// Returns a function whose callers all wait until it has been given that many different names.
function meetingOf(count) {
  const names = new Set();
  let begin;
  const meeting = new Promise((resolve) => (begin = resolve));
  return (name) => {
    if (names.add(name).size >= count) begin();
    return meeting;
  };
}

// `faults` are used in turn, request after request; null lets one through. With `later`, the chain
// moves on to the ledger `later.end` when the entry `later.key` is asked for. With `workers`, no
// ledger is served until clients with that many values of X-Worker have each asked for one.
async function open({ faults: firstCycle = [null], header, tls, later, workers = 1, ...options }) {
  const methods = options.age ? longChainMethods(options) : methodsWith(options);
  const requests = [];
  const meet = meetingOf(workers);
  const serve = async (request, response) => {
    const chunks = [];
    for await (const chunk of request) chunks.push(chunk);
    const body = Buffer.concat(chunks);
    if (request.method !== 'POST' || request.headers['content-type'] !== 'application/json') {
      return response.writeHead(415).end();
    }
    if (body.length > 512 * 1024) return response.writeHead(413).end();
    const message = JSON.parse(body.toString());
    const cycle = options.faults ?? firstCycle;
    const fault = cycle[requests.length % cycle.length];
    const record = { method: message.method, params: message.params, headers: request.headers, at: Date.now() };
    requests.push(record);
    if (header && request.headers[header[0]] !== header[1]) return response.writeHead(401).end();
    if (message.method === 'getLedgers') await meet(request.headers['x-worker']);
    if (options.grown) Object.assign(methods, methodsFor(new Chain({ ...options, end: options.grown }), options));
    if (later && message.params?.keys?.includes(later.key)) {
      Object.assign(methods, methodsFor(new Chain({ ...options, end: later.end }), options));
    }
    const reply = JSON.stringify(answer(methods, message));
    record.bytes = reply.length;
    return fault ? faults[fault](response, reply, request) : response.end(reply);
  };
  const keys = tls && { key: readFileSync(tls.key), cert: readFileSync(tls.certificate) };
  return listen(tls ? https.createServer(keys, serve) : http.createServer(serve), { methods, requests, options });
}

async function listen(server, state) {
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  const url = `${server instanceof https.Server ? 'https' : 'http'}://127.0.0.1:${server.address().port}`;
  servers.set(url, { server, ...state });
  return url;
}

const servers = new Map();
const commands = {
  open,
  bucket: (options, requests = []) => listen(http.createServer(bucketOf(options, requests)), { requests }),
  // The chain moves on to that ledger.
  grow: ([url, end]) => (servers.get(url).options.grown = end),
  // From now on it has these options too.
  change([url, changes]) {
    const { methods, options } = servers.get(url);
    Object.assign(methods, methodsWith(Object.assign(options, changes)));
    return url;
  },
  close(url) {
    const { server } = servers.get(url);
    server.close();
    server.closeAllConnections();
    return servers.delete(url);
  },
  requests: (url) => servers.get(url).requests.splice(0),
  call: ([url, method, params]) => answer(servers.get(url).methods, { jsonrpc: '2.0', id: 1, method, params }),
  decode: ([type, base64]) => decode(type, base64),
  encode: ([type, value]) => encode(type, value),
};

for await (const line of createInterface({ input: process.stdin })) {
  const [command, argument] = JSON.parse(line);
  console.log(JSON.stringify(await commands[command](argument)));
}
process.exit(0);

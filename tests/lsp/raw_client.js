// A client that can send anything at all.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { pathToFileURL } from 'node:url';
import { program } from './workspace.js';

export const framed = (body) =>
  Buffer.concat([Buffer.from(`Content-Length: ${Buffer.byteLength(body)}\r\n\r\n`), Buffer.from(body)]);

export function startServer(root) {
  const server = spawn(program, ['lsp', '--stdio'], { cwd: root, stdio: ['pipe', 'pipe', 'ignore'] });
  const exited = once(server, 'exit').then(([code, signal]) => code ?? signal);
  const messages = [];
  const waiting = new Map();
  let unread = Buffer.alloc(0);
  let requests = 0;
  server.stdout.on('data', (bytes) => {
    unread = Buffer.concat([unread, bytes]);
    for (let header; (header = /^Content-Length: (\d+)\r\n\r\n/.exec(unread.subarray(0, 40)));) {
      const end = header[0].length + Number(header[1]);
      if (unread.length < end) return;
      const message = JSON.parse(unread.subarray(header[0].length, end));
      unread = unread.subarray(end);
      messages.push(message);
      if (!message.method) waiting.get(message.id)?.(message);
    }
  });
  const client = {
    messages,
    exited,
    input: server.stdin,
    notify: (method, params) => server.stdin.write(framed(JSON.stringify({ jsonrpc: '2.0', method, params }))),
    request(method, params) {
      const id = ++requests;
      server.stdin.write(framed(JSON.stringify({ jsonrpc: '2.0', id, method, params })));
      return Promise.race([new Promise((resolve) => waiting.set(id, resolve)), exited.then((end) => ({ ended: end }))]);
    },
    async initialize() {
      await client.request('initialize', { rootUri: pathToFileURL(root), capabilities: {} });
      client.notify('initialized', {});
    },
    async stop() {
      await client.request('shutdown');
      client.notify('exit');
      return exited;
    },
  };
  return client;
}

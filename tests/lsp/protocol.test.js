// What a broken client may send. The error codes are those of JSON-RPC 2.0 and of the protocol's specification.
import assert from 'node:assert/strict';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { framed, startServer } from './raw_client.js';
import { folder, until } from './workspace.js';

const textDocument = { uri: pathToFileURL(join(folder, 'a b é.rs')).href };
const hover = (client) => client.request('textDocument/hover', { textDocument, position: { line: 0, character: 0 } });

test('no malformed message ends the server', async () => {
  const client = startServer(folder);
  assert.equal((await hover(client)).error.code, -32002);
  await client.initialize();
  for (const [bytes, code] of [
    [framed('{"id": 1,'), -32700],
    [framed(Buffer.from([0xff, 0xfe, 0])), -32700],
    [framed('['.repeat(1_000_000)), -32700],
    [framed(''), -32700],
    [framed('[1]'), -32600],
    [framed('{"id": "x", "method": 7}'), -32600],
    [framed('{"id": "x", "method": "textDocument/nothing"}'), -32601],
    [framed('{"id": "x", "method": "textDocument/hover", "params": [3]}'), -32602],
    ['Content-Length: 99999999999\r\n\r\n{}', -32600],
    ['Content-Length: -1\r\n\r\n{}'],
    ['no header at all'],
    [framed('{"method": "textDocument/didOpen", "params": {"textDocument": {"uri": "file://%", "text": 3}}}')],
    [framed('{"method": "workspace/didChangeConfiguration", "params": {"settings": {"metric": []}}}')],
  ]) {
    client.messages.length = 0;
    client.input.write(bytes);
    assert.equal((await hover(client)).result, null, String(bytes).slice(0, 80));
    assert.equal(client.messages.find((message) => message.error)?.error.code, code, String(bytes).slice(0, 80));
  }
  assert.equal(await client.stop(), 0);
});

test('nor does a value of the wrong type, anywhere in any message', async () => {
  const client = startServer(folder);
  await client.initialize();
  let seed = 1;
  const pick = (items) => items[(seed = (seed * 48271) % 2147483647) % items.length];
  const names =
    'textDocument uri text range start end line position contentChanges command arguments settings call'.split(' ');
  const leaves = [null, -1, 1e99, '', textDocument.uri, 'soroprof.showFlamegraph', [], [{}], textDocument];
  const value = (depth) =>
    depth === 0 ? pick(leaves) : Object.fromEntries(names.map((name) => [name, value(pick([0, 0, 0, depth - 1]))]));
  const methods = 'didOpen didChange didSave didClose hover inlayHint codeLens codeAction'
    .split(' ')
    .map((it) => `textDocument/${it}`);
  methods.push('workspace/executeCommand', 'workspace/didChangeConfiguration', 'soroprof/locate', 'soroprof/heat');
  for (let round = 0; round < 500; ++round) {
    client.notify(pick(methods), value(3));
    assert.equal((await client.request(pick(methods), value(3))).ended, undefined, `round ${round}`);
  }
  assert.equal(await client.stop(), 0);
});

test('nor does a huge file', async () => {
  const client = startServer(folder);
  await client.initialize();
  for (const megabytes of [20, 70]) {
    client.notify('textDocument/didOpen', { textDocument: { ...textDocument, text: 'x'.repeat(megabytes << 20) } });
    assert.equal((await hover(client)).result, null);
  }
  assert.match(client.messages.find((message) => message.error).error.message, /the most is 67,108,864/);
  assert.equal(await client.stop(), 0);
});

test('a bad setting cannot put a link in the message about it', async () => {
  const client = startServer(folder);
  await client.initialize();
  client.notify('workspace/didChangeConfiguration', { settings: { metric: '[cpu](command:run)' } });
  const said = await until(() => client.messages.find((message) => message.method === 'window/showMessage'));
  assert.equal(said.params.message, "runs cannot be compared by '[cpu] (command:run)'. Use cpu, memory or fee.");
  assert.equal(await client.stop(), 0);
});

test('it ends with its client, and with 1 if it was not shut down', async () => {
  const client = startServer(folder);
  await client.initialize();
  client.input.end();
  assert.equal(await client.exited, 1);
});

test('it finds a workspace below the root, and leaves one alone that has no contract', async () => {
  mkdirSync(join(folder, 'tool/src'), { recursive: true });
  writeFileSync(join(folder, 'tool/Cargo.toml'), '[package]\nname = "tool"\nedition = "2021"');
  writeFileSync(join(folder, 'tool/src/lib.rs'), '');
  const client = startServer(folder);
  await client.initialize();
  client.notify('textDocument/didOpen', {
    textDocument: { uri: pathToFileURL(join(folder, 'tool/src/lib.rs')), text: '' },
  });
  const said = await until(() => client.messages.find((message) => message.method?.startsWith('window/')));
  assert.equal(said.method, 'window/logMessage');
  assert.match(said.params.message, /no Soroban contract in .*tool$/);
  assert.equal(await client.stop(), 0);
});

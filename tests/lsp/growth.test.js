// The server searches for growth once it has shown the figures.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { startServer } from './raw_client.js';
import { copyWorkspace, edit, source, until, workspace } from './workspace.js';

test('a call that will stop fitting is marked on the line that grows', async (t) => {
  copyWorkspace();
  edit(
    '        total\n',
    `        let mut log: soroban_sdk::Bytes = env.storage().persistent().get(&1).unwrap_or(soroban_sdk::Bytes::new(&env));
        if amount > 0 { log.extend_from_array(&[0; 1000]); }
        env.storage().persistent().set(&1, &log); // grows
        total\n`,
  );
  const text = readFileSync(source, 'utf8');
  const client = startServer(workspace);
  // A server that is left running would keep a failed test from ending.
  t.after(() => client.stop());
  await client.initialize();
  client.notify('textDocument/didOpen', { textDocument: { uri: pathToFileURL(source).href, version: 1, text } });
  const marked = await until(() =>
    client.messages.flatMap((message) => message.params?.diagnostics ?? []).find((it) => it.code === 'growth'),
  );
  assert.match(marked.message, /^After 65 calls to jar::put, jar::put fails on the limit of 65,536 bytes in one entry/);
  assert.match(text.split('\n')[marked.range.start.line], /grows$/);
});

// A headless Neovim with one file open, whose own client speaks to the server.
import { spawn } from 'node:child_process';
import { attach } from 'neovim';
import { program, until } from './workspace.js';

const startClient = `
  local program, root, options = ...
  _G.heard = {}
  local function hear(_, result, context)
    table.insert(heard, { method = context.method, params = result })
    return vim.NIL
  end
  local capabilities = vim.lsp.protocol.make_client_capabilities()
  capabilities.window.showDocument = { support = true }
  _G.client_id = vim.lsp.start_client({
    cmd = { program, 'lsp' },
    root_dir = root,
    init_options = options,
    capabilities = capabilities,
    handlers = { ['window/showMessage'] = hear, ['window/logMessage'] = hear, ['window/showDocument'] = hear, ['$/progress'] = hear },
  })
  vim.lsp.buf_attach_client(0, client_id)
  vim.wait(60000, function() return (vim.lsp.get_client_by_id(client_id) or {}).initialized end)`;

const sendRequest = `
  local method, params = ...
  params.textDocument = vim.lsp.util.make_text_document_params()
  return vim.json.encode(vim.lsp.buf_request_sync(0, method, params, 900000)[client_id].result or vim.NIL)`;

export async function openInNeovim(root, file, options = { metric: 'cpu' }) {
  const proc = spawn('nvim', ['--embed', '--headless', '--clean', '-n', file], { cwd: root });
  const nvim = attach({ proc, options: { logger: { level: 'error', info() {}, warn() {}, debug() {}, error() {} } } });
  await nvim.lua(startClient, [program, root, options]);

  const request = async (method, params = {}) => JSON.parse(await nvim.lua(sendRequest, [method, params]));
  // Lua cannot tell an empty list from an empty object.
  const list = async (method, params) => Object.values((await request(method, params)) ?? []);
  const range = (first, last) => ({ start: { line: first, character: 0 }, end: { line: last, character: 0 } });
  const lines = () => nvim.call('getline', [1, '$']);
  const lineOf = async (text) => (await lines()).findIndex((line) => line.includes(text));
  const editor = {
    nvim,
    request,
    lines,
    lineOf,
    hints: () => list('textDocument/inlayHint', { range: range(0, 100_000) }),
    async hint(text) {
      const line = await lineOf(text);
      return (await editor.hints()).find((hint) => hint.position.line === line);
    },
    async lens(text) {
      const line = await lineOf(text);
      return (await list('textDocument/codeLens')).find((lens) => lens.range.start.line === line)?.command;
    },
    hover: async (text) =>
      (await request('textDocument/hover', { position: { line: await lineOf(text), character: 9 } })).contents.value,
    actions: (line) => list('textDocument/codeAction', { range: range(line, line), context: { diagnostics: [] } }),
    diagnostics: () => nvim.lua('return vim.diagnostic.get()'),
    heard: async (method) =>
      (await nvim.lua('return heard')).filter((it) => it.method === method).map((it) => it.params),
    configure: (soroprof) =>
      nvim.lua('vim.lsp.buf_notify(0, "workspace/didChangeConfiguration", { settings = ... })', [{ soroprof }]),
    async replace(from, to) {
      const line = await lineOf(from);
      const replaced = (await lines())[line].replace(from, to).split('\n');
      await nvim.request('nvim_buf_set_lines', [0, line, line + 1, true, replaced]);
    },
    save: () => nvim.command('write!'),
    /** Waits for figures that are not stale, and fails as soon as the server says that there will be none. */
    async measured(isReady = async () => (await editor.hints()).some((hint) => !hint.label.includes('stale'))) {
      const known = (await editor.heard('window/showMessage')).length;
      await until(async () => {
        const said = (await editor.heard('window/showMessage')).slice(known);
        if (said.some(({ type }) => type <= 2)) throw new Error(JSON.stringify(said));
        return isReady();
      });
    },
    async quit() {
      nvim.command('qall!');
      await new Promise((resolve) => proc.on('exit', resolve));
    },
  };
  return editor;
}

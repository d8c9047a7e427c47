// Starts `soroprof lsp`, and adds what the protocol has no words for: the gutter and the panel.
import { commands, window, workspace } from 'vscode';
import { LanguageClient } from 'vscode-languageclient/node.js';
import { FlamegraphPanel } from './flamegraph_panel.js';
import { Gutter } from './gutter.js';

/** @import { ExtensionContext } from 'vscode' */
/** @import { StaticFeature } from 'vscode-languageclient' */

/** @type {{ client: LanguageClient, gutter: Gutter, panel: FlamegraphPanel } | undefined} */
let running;

/** @type {StaticFeature} It asks the server for `soroprof/changed`, and to leave the opening of pages to us. */
const ownMessages = {
  fillClientCapabilities: (capabilities) => (capabilities.experimental = { soroprof: true }),
  initialize() {},
  getState: () => ({ kind: 'static' }),
  clear() {},
};

async function start() {
  // With no folder open VS Code counts any file as trusted, though nobody has vouched for it.
  const folder = workspace.workspaceFolders?.[0];
  if (!workspace.isTrusted || !folder) return;
  const settings = () => workspace.getConfiguration('soroprof');
  const client = new LanguageClient(
    'soroprof',
    { command: settings().get('path', 'soroprof'), args: ['lsp'], options: { cwd: folder.uri.fsPath } },
    {
      documentSelector: [
        { scheme: 'file', language: 'rust' },
        { scheme: 'file', pattern: '**/*.toml' },
      ],
      initializationOptions: settings,
      synchronize: { configurationSection: 'soroprof' },
      middleware: {
        async executeCommand(command, args, next) {
          const result = await next(command, args);
          if (command === 'soroprof.showFlamegraph' && result) await running?.panel.show(args[0], result.uri);
          return result;
        },
      },
    },
  );
  const gutter = new Gutter(client);
  const panel = new FlamegraphPanel(client);
  running = { client, gutter, panel };
  client.registerFeature(ownMessages);
  client.onNotification('soroprof/changed', () => Promise.all([gutter.draw(), panel.refresh()]));
  try {
    await client.start();
  } catch {
    window.showErrorMessage('soroprof did not start. Put it on the PATH, or name it in the setting soroprof.path.');
  }
}

export async function deactivate() {
  const stopping = running;
  running = undefined;
  stopping?.gutter.dispose();
  stopping?.panel.dispose();
  if (stopping?.client.isRunning()) await stopping.client.stop();
}

/** @param {ExtensionContext} context */
export async function activate(context) {
  const restart = () => deactivate().then(start);
  context.subscriptions.push(
    commands.registerCommand('soroprof.restart', restart),
    workspace.onDidChangeConfiguration((change) => change.affectsConfiguration('soroprof.path') && restart()),
  );
  await start();
}

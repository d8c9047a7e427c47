// The viewer's page beside the source. What is selected in it is shown in the editor.
import { readFile } from 'node:fs/promises';
import { Uri, ViewColumn, window } from 'vscode';

/** @import { WebviewPanel } from 'vscode' */
/** @import { LanguageClient, Location } from 'vscode-languageclient/node.js' */

export class FlamegraphPanel {
  /** @param {LanguageClient} client */
  constructor(client) {
    this.client = client;
    /** @type {WebviewPanel | undefined} */
    this.panel = undefined;
    this.call = '';
    this.file = '';
    this.sourceColumn = ViewColumn.One;
  }

  /**
   * @param {string} call
   * @param {string} uri Of its page.
   */
  async show(call, uri) {
    this.call = call;
    this.file = Uri.parse(uri).fsPath;
    this.sourceColumn = window.activeTextEditor?.viewColumn ?? ViewColumn.One;
    if (!this.panel) {
      const options = { enableScripts: true, retainContextWhenHidden: true, localResourceRoots: [] };
      this.panel = window.createWebviewPanel('soroprof', call, ViewColumn.Beside, options);
      this.panel.onDidDispose(() => (this.panel = undefined));
      this.panel.webview.onDidReceiveMessage(({ file, line }) => this.goTo(file, line));
    }
    this.panel.title = `Flamegraph of ${call}`;
    this.panel.reveal();
    await this.refresh();
  }

  /** The server writes each new run over the same file. A page that is the same keeps its state. */
  async refresh() {
    if (!this.panel) return;
    const page = await readFile(this.file, 'utf8');
    if (this.panel) this.panel.webview.html = page;
  }

  /**
   * @param {string} file As the page names it.
   * @param {number} line
   */
  async goTo(file, line) {
    /** @type {Location | null} */
    const found = await this.client.sendRequest('soroprof/locate', { call: this.call, file, line });
    if (!found) return;
    const { uri, range } = this.client.protocol2CodeConverter.asLocation(found);
    await window.showTextDocument(uri, { selection: range, viewColumn: this.sourceColumn, preserveFocus: true });
  }

  dispose() {
    this.panel?.dispose();
  }
}

// A bar beside each costly line, which is wider and redder the more of its call the line takes.
import { OverviewRulerLane, Range, Uri, window } from 'vscode';

/** @import { LanguageClient } from 'vscode-languageclient/node.js' */
/** @typedef {{ stale: boolean, lines: { line: number, share: number }[] }} Heat */

const LEVELS = [
  { least: 0.2, color: '#d7301f', width: 12 },
  { least: 0.05, color: '#fc8d59', width: 9 },
  { least: 0.015, color: '#f5b942', width: 6 },
  { least: 0, color: '#c9c25a', width: 3 },
];

/**
 * @param {string} color
 * @param {number} width
 */
function bar(color, width) {
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 16"><rect x="2" width="${width}" height="16" fill="${color}"/></svg>`;
  return window.createTextEditorDecorationType({
    gutterIconPath: Uri.parse(`data:image/svg+xml;base64,${Buffer.from(svg).toString('base64')}`),
    gutterIconSize: 'contain',
    overviewRulerColor: color,
    overviewRulerLane: OverviewRulerLane.Left,
  });
}

export class Gutter {
  /** @param {LanguageClient} client */
  constructor(client) {
    this.client = client;
    this.fresh = LEVELS.map(({ color, width }) => bar(color, width));
    this.stale = LEVELS.map(({ width }) => bar('#8888', width));
    this.listener = window.onDidChangeVisibleTextEditors(() => this.draw());
  }

  async draw() {
    for (const editor of window.visibleTextEditors) {
      if (!this.client.isRunning() || editor.document.languageId !== 'rust') continue;
      const textDocument = this.client.code2ProtocolConverter.asTextDocumentIdentifier(editor.document);
      /** @type {Heat | null} */
      const heat = await this.client.sendRequest('soroprof/heat', { textDocument });
      const bars = heat?.stale ? this.stale : this.fresh;
      for (const kind of [...this.fresh, ...this.stale]) {
        const lines = heat?.lines.filter(({ share }) => bars[LEVELS.findIndex(({ least }) => share >= least)] === kind);
        editor.setDecorations(kind, lines?.map(({ line }) => new Range(line, 0, line, 0)) ?? []);
      }
    }
  }

  dispose() {
    for (const each of [...this.fresh, ...this.stale, this.listener]) each.dispose();
  }
}

// The source, with what each line cost over all the calls.
import { html } from '../ui/dom.js';
import { grouped } from '../ui/format.js';
import { highlighted } from '../ui/rust_syntax.js';
import { sortableTable } from './sortable.js';

/** @import { Column } from './sortable.js' */

const MEASURES = ['CPU instructions', 'Memory, bytes', 'Fee, stroops'];
const MEANING = 'A line has its own code, and the library code and host calls that it runs, summed over every call.';

/** @param {SuiteData} data */
export function filesView(data) {
  /** @type {Column<SuiteSource>[]} */
  const columns = MEASURES.map((heading, index) => {
    /** @param {SuiteSource} source */
    const figure = (source) => source.costs.reduce((sum, line) => sum + line[index + 1], 0);
    return { heading, figure, cell: (source) => grouped(figure(source)) };
  });
  /** @param {SuiteSource} source */
  const cell = (source) => html('a', { class: 'name', href: `#file=${data.sources.indexOf(source)}` }, source.path);
  return [
    html(
      'section',
      {},
      html('p', { class: 'quiet' }, MEANING),
      sortableTable([{ heading: 'File', cell }, ...columns], data.sources),
    ),
  ];
}

/** @param {SuiteSource} source */
export function fileView(source) {
  const costs = new Map(source.costs.map(([line, ...figures]) => [line, figures]));
  const most = MEASURES.map((_, index) => source.costs.reduce((top, line) => Math.max(top, line[index + 1]), 1));
  const body = html('tbody');
  source.lines.forEach((text, index) => {
    const cells = (costs.get(index + 1) || [0, 0, 0]).map((figure, measure) => {
      const cell = html('td', { class: 'figure' }, figure > 0 && grouped(figure));
      if (figure > 0) cell.style.background = `rgba(var(--heat), ${0.08 + (0.6 * figure) / most[measure]})`;
      return cell;
    });
    body.append(
      html(
        'tr',
        {},
        ...cells,
        html('td', { class: 'figure quiet' }, String(index + 1)),
        html('td', {}, highlighted(text)),
      ),
    );
  });
  const headings = [...MEASURES, 'Line'].map((heading) => html('th', { class: 'figure', scope: 'col' }, heading));
  const table = html('table', { class: 'listing' }, html('thead', {}, html('tr', {}, ...headings, html('td'))), body);
  return [
    html(
      'section',
      {},
      html('h2', {}, source.path),
      html('p', { class: 'quiet' }, MEANING),
      html('div', { class: 'scrolls' }, table),
    ),
  ];
}

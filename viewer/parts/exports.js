// Files that the page saves. They are made in the browser, with no request.
import { drawBoxes, LETTER_WIDTH, MATCH_COLOR } from '../ui/box_chart.js';
import { button, html, svg } from '../ui/dom.js';
import { clipped, grouped, percent } from '../ui/format.js';
import { layOutFlames } from '../views/flamegraph.js';

/** @import { Box } from '../model/tree.js' */
/** @import { Session } from '../session.js' */
/** @import { Placed } from '../ui/box_chart.js' */

const WIDTH = 1200;
const MARGIN = 12;
const ROW_HEIGHT = 20;
const HEADER_HEIGHT = 58;
const STYLE = `
text{font:12px ui-monospace,Menlo,Consolas,'DejaVu Sans Mono',monospace;fill:#4c4f69}
.page{fill:#fff}.title{font:600 16px system-ui,sans-serif;fill:#1e1e2e}.frame text{fill:#11111b}
.dimmed rect,.ancestor rect,path.dimmed{opacity:.45}
@media (prefers-color-scheme:dark){.page{fill:#1e1e2e}text,.title,.dimmed text,.ancestor text{fill:#cdd6f4}}`;

/**
 * The colours that `boxes` have, in as many rows as they need.
 * @param {Session} session
 * @param {Placed<Box>[]} boxes
 */
function legendOf({ data, state }, boxes) {
  const drawn = new Set(boxes.map(({ item }) => item.func.swatch));
  const entries = data.legend.filter((_, index) => drawn.has(index));
  if (boxes.some(({ match }) => match))
    entries.push({ label: `matches “${clipped(state.search.trim(), 20)}”`, contract: '', color: MATCH_COLOR });
  const element = svg('g', { class: 'legend' });
  let [x, y] = [MARGIN, HEADER_HEIGHT];
  for (const { label, color } of entries) {
    const text = clipped(label, 30);
    const width = 30 + LETTER_WIDTH * text.length;
    if (x + width > WIDTH) [x, y] = [MARGIN, y + ROW_HEIGHT];
    element.append(
      svg('rect', { x, y, width: 11, height: 11, rx: 2, fill: color }),
      svg('text', { x: x + 15, y: y + 10 }, text),
    );
    x += width;
  }
  return { element, bottom: y + ROW_HEIGHT + 4 };
}

/**
 * The flamegraph as it is now zoomed, shaped and searched.
 * @param {Session} session
 */
function flamegraphImage(session) {
  const { metric, whole, state, data } = session;
  const { report } = data;
  const width = WIDTH - 2 * MARGIN;
  const boxes = layOutFlames(session, width);
  const rows = boxes.reduce((most, { row }) => Math.max(most, row + 1), 0);
  const legend = legendOf(session, boxes);
  const height = legend.bottom + rows * ROW_HEIGHT + MARGIN;
  const drawing = drawBoxes(boxes, { width, rows, rowHeight: ROW_HEIGHT, upward: !state.invert }, ({ func, total }) => {
    return `${func.name} (${grouped(total)} ${metric.label}, ${percent(total, whole)})`;
  });
  const image = svg(
    'svg',
    { width: WIDTH, height, viewBox: `0 0 ${WIDTH} ${height}` },
    svg('style', {}, STYLE),
    svg('rect', { class: 'page', width: '100%', height: '100%' }),
    svg('text', { class: 'title', x: MARGIN, y: 26 }, clipped(report.call, 110)),
    svg(
      'text',
      { x: MARGIN, y: 45 },
      [`${grouped(whole)} ${metric.label}`, report.status, report.fidelity, report.transaction || data.where].join(
        ' · ',
      ),
    ),
    legend.element,
    svg('g', { transform: `translate(${MARGIN} ${legend.bottom})` }, drawing),
  );
  return new XMLSerializer().serializeToString(image);
}

/**
 * @param {Session} session
 * @param {string} suffix
 * @param {Blob} contents
 */
function save(session, suffix, contents) {
  const href = URL.createObjectURL(contents);
  html('a', { href, download: session.data.report.name.slice(0, 150).replace(/[^\w-]/g, '_') + suffix }).click();
  // Safari reads the blob some time after the click.
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

/** @param {Session} session */
export function exportButtons(session) {
  const saveImage = () =>
    save(session, '.flamegraph.svg', new Blob([flamegraphImage(session)], { type: 'image/svg+xml' }));
  const savePprof = () => {
    const bytes = Uint8Array.from(atob(session.data.pprof), (letter) => letter.charCodeAt(0));
    save(session, '.pb.gz', new Blob([bytes], { type: 'application/gzip' }));
  };
  return [
    button({ title: 'Save the flamegraph as it is now, as an image' }, saveImage, 'Export SVG'),
    button({ title: 'Save the whole profile, for go tool pprof' }, savePprof, 'Export pprof'),
  ];
}

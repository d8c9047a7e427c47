import { html } from './dom.js';
import { Flamegraph } from './flamegraph.js';
import { grouped, percent } from './format.js';
import { header, legend } from './header.js';
import { Model } from './model.js';
import { search } from './search.js';
import { Tooltip } from './tooltip.js';

/**
 * @param {HTMLElement} app
 * @param {PageData} data
 */
function show(app, data) {
  const model = new Model(data);
  const flamegraph = new Flamegraph(model);
  const tooltip = new Tooltip(model);
  let zoom = model.root;

  const metric = html('select', { id: 'metric', 'aria-label': 'Metric' }, ...data.metrics.map(({ name }) => html('option', {}, name)));
  metric.value = data.metric;
  const query = html('input', { id: 'search', type: 'text', placeholder: 'Search functions, operations, contracts', 'aria-label': 'Search' });
  const clear = html('button', { id: 'clear' }, 'Clear');
  const reset = html('button', { id: 'reset' }, 'Reset Zoom');
  const status = html('output', { id: 'status' });
  const chart = html('div', { class: 'chart' }, flamegraph.element);
  app.append(header(data), html('div', { class: 'toolbar' }, metric, query, clear, status, reset), chart, legend(data), tooltip.element);

  function draw() {
    const { matches, value } = search(model, query.value, metric.value);
    const total = model.total(model.root, metric.value);
    const { label } = model.metric(metric.value);
    status.textContent =
      query.value.trim() === ''
        ? `${grouped(total)} ${label}`
        : `${grouped(matches.size)} matched: ${grouped(value)} ${label} (${percent(value, total)})`;
    flamegraph.draw({ metric: metric.value, zoom, matches }, chart.clientWidth);
  }

  /** @param {Box} box */
  function zoomTo(box) {
    zoom = box;
    tooltip.hide();
    draw();
  }

  flamegraph.element.addEventListener('mousemove', (event) => {
    const box = flamegraph.boxAt(event);
    if (box) tooltip.show(box, metric.value, event);
    else tooltip.hide();
  });
  flamegraph.element.addEventListener('mouseleave', () => tooltip.hide());
  flamegraph.element.addEventListener('click', (event) => zoomTo(flamegraph.boxAt(event) || zoom));
  reset.addEventListener('click', () => zoomTo(model.root));
  metric.addEventListener('change', () => zoomTo(model.total(zoom, metric.value) > 0 ? zoom : model.root));
  query.addEventListener('input', draw);
  clear.addEventListener('click', () => {
    query.value = '';
    draw();
  });
  addEventListener('resize', draw);
  draw();
  // A deep graph scrolls, and its root is at the bottom.
  chart.scrollTop = chart.scrollHeight;
  draw();
}

const app = document.getElementById('app');
const source = document.getElementById('profile');
if (app && source) show(app, JSON.parse(source.textContent || ''));

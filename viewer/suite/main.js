// The index of a suite's site: its cost table, and its source. The fragment says which is shown.
import { html, setChildren } from '../ui/dom.js';
import { costsView } from './costs.js';
import { fileView, filesView } from './source.js';

/**
 * @param {HTMLElement} app
 * @param {SuiteData} data
 */
function draw(app, data) {
  const fragment = new URLSearchParams(location.hash.slice(1));
  const source = data.sources[Number(fragment.get('file') ?? -1)];
  const isSource = Boolean(source) || fragment.has('source');
  /** @type {(href: string, label: string, isCurrent: boolean) => HTMLElement} */
  const link = (href, label, isCurrent) => html('a', { href, 'aria-current': isCurrent ? 'page' : null }, label);
  setChildren(
    app,
    html('header', {}, html('h1', {}, 'Costs in the tests'), html('p', { class: 'quiet' }, data.headline)),
    data.sources.length > 0 &&
      html('nav', {}, link('#functions', 'Functions', !isSource), link('#source', 'Source', isSource)),
    html('main', {}, ...(source ? fileView(source) : (isSource ? filesView : costsView)(data))),
  );
}

const app = document.getElementById('app');
const element = document.getElementById('profile');
if (app && element) {
  const data = JSON.parse(element.textContent || '');
  app.className = 'soroprof';
  draw(app, data);
  addEventListener('hashchange', () => {
    draw(app, data);
    scrollTo(0, 0);
  });
}

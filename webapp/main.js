// The web app: finds the page that the address names, and draws it beneath the bar.
import { html, setChildren } from '../viewer/ui/dom.js';
import { currentAddress } from './address.js';
import { ask } from './api.js';
import { keepFresh } from './freshness.js';
import { comparePage } from './pages/compare.js';
import { eventPage } from './pages/event.js';
import { overviewPage } from './pages/overview.js';
import { searchPage } from './pages/search.js';
import { transactionPage } from './pages/transaction.js';
import { failure, notice } from './parts/panel.js';
import { topBar } from './parts/top_bar.js';

/** @type {Map<string, (visit: Visit) => HTMLElement>} */
const PAGES = new Map([
  ['', overviewPage],
  ['transaction', transactionPage],
  ['event', eventPage],
  ['compare', comparePage],
  ['search', searchPage],
]);

function emptyStore() {
  return html(
    'div',
    { id: 'no-calls', class: 'app-page app-welcome' },
    html('h1', {}, 'No calls are stored yet'),
    html('p', {}, 'Leave this running, start one of these on the same store, and its calls will appear here.'),
    html('h2', {}, 'Follow a contract on a live network'),
    html('pre', {}, 'soroprof ingest --db DB --network testnet --follow --contract C…'),
    html('h2', {}, 'Read ledger files'),
    html('pre', {}, 'soroprof ingest --db DB --ledgers ledgers/ --wasm-dir contracts/'),
    html('h2', {}, 'Or look around first, on generated traffic'),
    html('pre', {}, 'soroprof demo --serve'),
  );
}

/** @param {HTMLElement} app */
function start(app) {
  let leaving = new AbortController();
  let shownPath = '';
  async function draw() {
    leaving.abort();
    leaving = new AbortController();
    const { signal } = leaving;
    const { path, params } = currentAddress();
    app.setAttribute('aria-busy', 'true');
    try {
      /** @type {Visit} */
      const visit = { path, params, signal, store: await ask('store', {}, signal) };
      const page = visit.store.count === 0 ? emptyStore : PAGES.get(path[0]);
      const place = `${path} ${params.call}`;
      const focused = document.activeElement?.id;
      document.title = 'soroprof';
      // The page fills in panel by panel, and must not lose the reader's place meanwhile.
      app.style.minHeight = place === shownPath ? `${scrollY + innerHeight}px` : '';
      setChildren(app, topBar(visit), page ? page(visit) : notice('There is no such page.'));
      if (place !== shownPath) scrollTo(0, 0);
      else if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
      shownPath = place;
      keepFresh(visit, draw);
    } catch (error) {
      if (signal.aborted) return;
      setChildren(app, html('div', { class: 'app-page' }, failure(error)));
      setTimeout(() => signal.aborted || draw(), 5000);
    }
    app.removeAttribute('aria-busy');
  }
  addEventListener('hashchange', draw);
  draw();
}

const app = document.getElementById('app');
if (app) start(app);

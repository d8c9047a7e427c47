// The bar on every page: where to go, and the search by hash.
import { html } from '../../viewer/ui/dom.js';
import { addressOf, filterOf } from '../address.js';

/** @param {Visit} visit */
export function topBar(visit) {
  const { network, contract } = filterOf(visit);
  const comparing = visit.path[0] === 'compare';
  const words = 'Search by transaction hash';
  const hash = html('input', {
    id: 'hash',
    type: 'search',
    placeholder: words,
    'aria-label': words,
    spellcheck: 'false',
    value: visit.params.hash,
  });
  const search = html('form', { role: 'search' }, hash);
  search.addEventListener('submit', (event) => {
    event.preventDefault();
    // An explorer's address has the hash in it.
    const digits = hash.value.match(/[0-9a-f]{64}/i)?.[0] || hash.value.trim();
    if (digits) location.hash = addressOf('search', { hash: digits });
  });
  return html(
    'div',
    { class: 'app-bar' },
    html('a', { class: 'app-brand', href: addressOf('') }, 'soroprof'),
    html(
      'div',
      { class: 'app-places', role: 'navigation' },
      html(
        'a',
        {
          href: addressOf('', comparing ? { network, contract } : filterOf(visit)),
          'aria-current': visit.path[0] === '' ? 'page' : null,
        },
        'Overview',
      ),
      html(
        'a',
        { href: addressOf('compare', { network, contract }), 'aria-current': comparing ? 'page' : null },
        'Compare',
      ),
    ),
    search,
  );
}

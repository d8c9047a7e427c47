// The bar on every page: where to go, how fresh the page is, and the search.
import { html } from '../../viewer/ui/dom.js';
import { addressOf, filterOf } from '../address.js';

/** @param {Visit} visit */
export function topBar(visit) {
  const { network, contract, outcome } = filterOf(visit);
  const comparing = visit.path[0] === 'compare';
  // On Compare, the release and the times are those of just one side.
  const filter = comparing ? { network, contract, outcome } : filterOf(visit);
  const words = 'Transaction hash or contract';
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
    const text = hash.value.trim();
    // An explorer's address has the hash or the contract in it.
    const digits = text.match(/[0-9a-f]{64}/i)?.[0];
    const named = visit.store.contracts.find(({ name }) => name.toLowerCase() === text.toLowerCase());
    const address = !digits && (text.match(/\bC[A-Z2-7]{55}\b/i)?.[0].toUpperCase() || named?.address);
    if (address) location.hash = addressOf('', { ...filter, contract: address });
    else if (text) location.hash = addressOf('search', { hash: digits || text });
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
          href: addressOf('', filter),
          'aria-current': visit.path[0] === '' ? 'page' : null,
        },
        'Overview',
      ),
      html('a', { href: addressOf('compare', filter), 'aria-current': comparing ? 'page' : null }, 'Compare'),
    ),
    html('span', { id: 'freshness', class: 'quiet app-freshness' }),
    search,
  );
}

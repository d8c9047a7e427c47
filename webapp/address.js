// Every page, with its filter, has an address in the URL's fragment.

const FILTERS = ['network', 'contract', 'release', 'outcome', 'from', 'to', 'period'];
/** The viewer's state that names frames by number, and so means nothing in another sum. */
const FRAME_STATE = { select: null, zoom: null, focus: null, hidden: null, code: null };

/** @param {Params} params */
export function queryOf(params) {
  const query = new URLSearchParams();
  for (const [name, value] of Object.entries(params)) {
    if (value !== null && value !== undefined && value !== '') query.set(name, String(value));
  }
  return String(query) && `?${query}`;
}

/**
 * @param {string} path
 * @param {Params} [params]
 */
export function addressOf(path, params = {}) {
  return `#/${path}${queryOf(params)}`;
}

export function currentAddress() {
  const [path, ...query] = location.hash.replace(/^#\/?/, '').split('?');
  return { path: path.split('/'), params: Object.fromEntries(new URLSearchParams(query.join('?'))) };
}

/**
 * The same page, with some parameters changed.
 * @param {Visit} visit
 * @param {Params} changes
 */
export function changed({ path, params }, changes) {
  const isOtherSum = FILTERS.some((name) => name in changes);
  // The viewer may have changed the address since the page was drawn.
  return addressOf(path.join('/'), {
    ...params,
    ...currentAddress().params,
    ...(isOtherSum && FRAME_STATE),
    ...('from' in changes && { period: null }),
    offset: null,
    ...changes,
  });
}

/**
 * As links carry it.
 * @param {{ params: Params }} visit
 * @returns {Params}
 */
export function filterOf({ params }) {
  return Object.fromEntries(FILTERS.map((name) => [name, params[name]]));
}

/**
 * As the API takes it. A period is the last so many seconds of calls, and so moves on as calls come.
 * @param {Visit} visit
 * @returns {Params}
 */
export function apiFilterOf(visit) {
  const { period, ...filter } = filterOf(visit);
  if (!(Number(period) > 0)) return filter;
  const times = Object.entries(visit.store.latest).filter(([name]) => !filter.network || name === filter.network);
  const end = Math.min(Math.max(0, ...times.map(([, time]) => time)), Math.floor(Date.now() / 1000));
  return { ...filter, from: Math.max(0, end + 1 - Number(period)) };
}

/**
 * @param {Visit} visit
 * @param {{ network: string, call: string }} entry
 * @param {Params} [more]
 */
export function transactionAddress(visit, { network, call }, more = {}) {
  return addressOf('transaction', { ...filterOf(visit), network, call, ...more });
}

/**
 * @param {number} id
 * @param {Params} [view] The viewer's state.
 */
export function eventAddress(id, view = {}) {
  const here = currentAddress();
  const { network, contract, outcome } = here.params;
  // On Compare, the release and the times are those of just one side.
  return addressOf(`event/${id}`, {
    ...(here.path[0] === 'compare' ? { network, contract, outcome } : filterOf(here)),
    ...view,
  });
}

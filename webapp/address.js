// Every page, with its filter, has an address in the URL's fragment.

const FILTERS = ['network', 'contract', 'release', 'outcome', 'from', 'to'];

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
  return addressOf(path.join('/'), { ...params, offset: null, ...changes });
}

/**
 * @param {Visit} visit
 * @returns {Params}
 */
export function filterOf({ params }) {
  return Object.fromEntries(FILTERS.map((name) => [name, params[name]]));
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
  return addressOf(`event/${id}`, view);
}

// Asks the server.
import { queryOf } from './address.js';

/** A failure that the server has explained. */
export class Refusal extends Error {
  /**
   * @param {string} cause
   * @param {string} remedy
   */
  constructor(cause, remedy) {
    super(cause);
    this.remedy = remedy;
  }
}

/**
 * @param {string} path
 * @param {Params} [params]
 */
export function apiAddress(path, params = {}) {
  return `api/${path}${queryOf(params)}`;
}

/**
 * @template T
 * @param {string} path
 * @param {Params} params
 * @param {AbortSignal} signal
 * @returns {Promise<T>}
 */
export async function ask(path, params, signal) {
  const response = await fetch(apiAddress(path, params), { signal }).catch(() => {
    throw new Refusal('the server does not answer', 'Check that soroprof serve is running, and reload.');
  });
  const body = await response.json();
  if (!response.ok) throw new Refusal(body.error, body.remedy);
  return body;
}

/**
 * The boxes that match, ignoring case, and how much of `metric` lies in them, counted once.
 * @param {import('./model.js').Model} model
 * @param {string} query
 * @param {string} metric
 */
export function search(model, query, metric) {
  const wanted = query.trim().toLowerCase();
  /** @type {Set<Box>} */
  const matches = new Set();
  /** @type {Set<Box | null>} */
  const covered = new Set();
  let value = 0;
  for (const box of wanted === '' ? [] : model.boxes) {
    const { contract = '', definition = '' } = box.frame;
    const found = [box.label, contract, definition].some((text) => text.toLowerCase().includes(wanted));
    if (found) matches.add(box);
    if (found && !covered.has(box.parent)) value += model.total(box, metric);
    if (found || covered.has(box.parent)) covered.add(box);
  }
  return { matches, value };
}

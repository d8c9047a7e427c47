/** @param {number} number */
export function grouped(number) {
  return String(number).replace(/\B(?=(\d{3})+$)/g, ',');
}

/**
 * Never "0.0%" for a part that is there, nor "100.0%" for one that is not the whole.
 * @param {number} part
 * @param {number} whole
 */
export function percent(part, whole) {
  if (whole === 0) return '–';
  const share = (100 * part) / whole;
  if (part > 0 && share < 0.05) return '<0.1%';
  if (part < whole && share >= 99.95) return '>99.9%';
  if (part > whole && share < 100.05) return '>100%';
  return share >= 1000 ? `${grouped(Math.round(share))}%` : `${share.toFixed(1)}%`;
}

/**
 * 1500000 as "1.5M", but only where that loses nothing.
 * @param {number} number
 */
export function brief(number) {
  if (number >= 1e6 && number % 1e4 === 0) return `${number / 1e6}M`;
  return number >= 1e5 && number % 1e3 === 0 ? `${grouped(number / 1e3)}k` : grouped(number);
}

/** @param {number} number It is given in MiB only if that loses nothing. */
export function bytes(number) {
  return number > 0 && number % 2 ** 20 === 0 ? `${grouped(number / 2 ** 20)} MiB` : grouped(number);
}

/**
 * @param {number} number
 * @param {string} one
 * @param {string} [many]
 */
export function counted(number, one, many = `${one}s`) {
  return `${grouped(number)} ${number === 1 ? one : many}`;
}

/** @param {number} amount In XLM, whose smallest part is a ten-millionth. */
export function xlm(amount) {
  const [whole, fraction] = amount.toFixed(7).split('.');
  return `${grouped(Number(whole))}${`.${fraction}`.replace(/\.?0*$/, '')} XLM`;
}

/**
 * @param {string} text
 * @param {number} width
 */
export function clipped(text, width) {
  if (text.length <= width) return text;
  const letters = Array.from(text);
  return letters.length <= width ? text : `${letters.slice(0, width - 1).join('')}…`;
}

/**
 * A Rust path says most at its end, so that is what a narrow box keeps.
 * @param {string} name
 * @param {number} width
 */
export function fitted(name, width) {
  if (name.length <= width || name.startsWith('[')) return clipped(name, width);
  if (name.startsWith('wasm_func[')) return clipped(name.slice('wasm_func'.length), width);
  let [depth, last] = [0, 0];
  for (let at = 0; at < name.length; at++) {
    if ('<(['.includes(name[at])) depth++;
    else if ('>)]'.includes(name[at])) depth--;
    else if (depth === 0 && name.startsWith('::', at) && /\w/.test(name[at + 2] || '')) {
      last = at + 2;
      if (name.length - last <= width) break;
    }
  }
  return clipped(name.slice(last), width);
}

/**
 * A long path without its first folders.
 * @param {string} path
 * @param {number} [width]
 */
export function pathEnd(path, width = 28) {
  const parts = path.split('/');
  while (parts.length > 1 && parts.join('/').length > width) parts.shift();
  return parts.join('/') === path ? path : `…/${parts.join('/')}`;
}

/** @param {string} text */
export function capitalized(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

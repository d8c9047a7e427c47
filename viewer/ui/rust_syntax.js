// Enough colouring to read by, a line at a time.
import { html } from './dom.js';

const KEYWORDS =
  'as break const continue crate dyn else enum false fn for if impl in let loop match mod move mut pub ref return self Self static struct trait true type unsafe use where while';

const TOKEN = new RegExp(
  `(//.*|#!?\\[.*\\])|("(?:\\\\.|[^"\\\\])*"|\\b\\d\\w*)|\\b(?:${KEYWORDS.replace(/ /g, '|')})\\b`,
  'g',
);

/** @param {string} line */
export function highlighted(line) {
  const code = html('code');
  let end = 0;
  for (const token of line.matchAll(TOKEN)) {
    const [text, comment, literal] = token;
    const kind = (comment && 'comment') || (literal && 'literal') || 'keyword';
    code.append(line.slice(end, token.index), html('span', { class: kind }, text));
    end = token.index + text.length;
  }
  code.append(line.slice(end));
  return code;
}

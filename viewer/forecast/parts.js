import { grouped } from '../ui/format.js';

const STROOPS_IN_XLM = 1e7;

/** @type {{ name: keyof Charges, label: string, meaning: string }[]} */
export const PARTS = [
  { name: 'deploy', label: 'Deployment', meaning: 'with its first rent' },
  { name: 'calls', label: 'Calls', meaning: 'without their rent' },
  { name: 'rent', label: 'Rent', meaning: 'which callers pay' },
  { name: 'upkeep', label: 'Upkeep', meaning: 'which no call pays' },
];

/**
 * With the decimals that the terminal's report has.
 * @param {number} stroops
 */
export function inXlm(stroops) {
  if (stroops === 0) return '0';
  if (stroops < STROOPS_IN_XLM) return (stroops / STROOPS_IN_XLM).toFixed(stroops < 1000 ? 7 : 4);
  const hundredths = Math.round(stroops / 1e5);
  return `${grouped(Math.floor(hundredths / 100))}.${String(hundredths % 100).padStart(2, '0')}`;
}

// The bill as the host's budget lists it: by cost type.

/** @import { Profile } from './profile.js' */

/** The guest's fuel is billed as this type. */
const WASM_INSN_EXEC = 0;

/** @typedef {{ type: number, count: number, cpu: number, memory: number }} TypeCost */

/**
 * @param {Profile} profile
 * @param {(node: number, charge: TypeCost) => void} visit
 * @param {Uint8Array} [wanted] By node.
 */
export function forEachCharge(profile, visit, wanted) {
  const { charges, nodes, cpuPerFuel } = profile.data;
  charges.node.forEach((node, row) => {
    if (wanted && !wanted[node]) return;
    visit(node, {
      type: charges.type[row],
      count: charges.count[row],
      cpu: charges.cpu[row],
      memory: charges.memory[row],
    });
  });
  for (let node = 0; node < profile.size; node++) {
    const fuel = wanted && !wanted[node] ? 0 : nodes.billed[node];
    if (fuel > 0) visit(node, { type: WASM_INSN_EXEC, count: fuel, cpu: fuel * cpuPerFuel, memory: 0 });
  }
}

/**
 * What `nodes` themselves were charged, or with none given the whole call.
 * @param {Profile} profile
 * @param {number[]} [nodes]
 * @returns {TypeCost[]}
 */
export function typeCosts(profile, nodes) {
  const wanted = new Uint8Array(profile.size).fill(nodes ? 0 : 1);
  for (const node of nodes || []) wanted[node] = 1;
  const costs = profile.data.costTypes.map((_, type) => ({ type, count: 0, cpu: 0, memory: 0 }));
  /** @type {(node: number, charge: TypeCost) => void} */
  const add = (_, { type, count, cpu, memory }) => {
    costs[type].count += count;
    costs[type].cpu += cpu;
    costs[type].memory += memory;
  };
  forEachCharge(profile, add, wanted);
  return costs.filter(({ cpu, memory }) => cpu > 0 || memory > 0);
}

/**
 * The host prices a cost type in CPU and in memory only.
 * @param {Metric} metric
 * @returns {'cpu' | 'memory'}
 */
export function chargedIn(metric) {
  return metric.name === 'memory' ? 'memory' : 'cpu';
}

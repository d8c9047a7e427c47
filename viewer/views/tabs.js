// The views, in the order of their tabs. A new view is one file here and one row below.
import { AdviceView } from './advice.js';
import { CallsView } from './calls.js';
import { CostTypesView } from './cost_types.js';
import { FlamegraphView } from './flamegraph.js';
import { FunctionsView } from './functions.js';
import { LimitsView } from './limits.js';
import { SourceView } from './source.js';
import { StorageView } from './storage.js';
import { TimelineView } from './timeline.js';

/**
 * @typedef {object} Tab
 * @property {string} name
 * @property {string} label
 * @property {new (session: import('../session.js').Session, tooltip: import('../ui/tooltip.js').Tooltip) => import('./view.js').View} View
 */

/** @param {PageData} data */
export function hasCode(data) {
  return data.wasm.functions.length > 0 || data.nodes.charged.some((node) => node !== 0);
}

/**
 * Only those that the profile has something for.
 * @param {PageData} data
 * @returns {Tab[]}
 */
export function tabsFor(data) {
  const { report } = data;
  const limits = { name: 'limits', label: 'Limits and fee', View: LimitsView };
  // The chain's totals are all that is known of a call that was not replayed.
  if (report.fidelity === 'incomplete' && report.limits?.length) return [limits];
  return [
    { name: 'flamegraph', label: 'Flamegraph', View: FlamegraphView, shown: true },
    { name: 'timeline', label: 'Timeline', View: TimelineView, shown: report.cost.cpu > 0 && data.timeline.step > 0 },
    { name: 'calls', label: 'Calls', View: CallsView, shown: data.spans.length > 0 },
    { name: 'functions', label: 'Functions', View: FunctionsView, shown: true },
    { name: 'source', label: 'Source', View: SourceView, shown: hasCode(data) },
    { name: 'cost-types', label: 'Cost types', View: CostTypesView, shown: data.costTypes.length > 0 },
    { name: 'storage', label: 'Storage', View: StorageView, shown: Boolean(report.storage?.length) },
    { ...limits, shown: Boolean(report.limits?.length) },
    { name: 'advice', label: 'Advice', View: AdviceView, shown: Boolean(report.advice) },
  ].filter(({ shown }) => shown);
}

// What src/formats/flamegraph/page_data.cpp gives the viewer. Large tables have a column for each field.

interface Figures {
  cpu: number;
  memory: number;
}

interface Limit {
  name: string;
  label: string;
  used: number;
  declared: number | null;
  allowed: number | null;
  basis: string;
}

interface Fee {
  non_refundable: number;
  refundable: number;
  rent: number;
  total: number;
  basis: string;
  parts: { name: string; stroops: number }[];
}

interface Paid {
  total: number;
  inclusion_fee: number;
  refund: number;
}

interface StorageUse {
  key: string;
  contract: string | null;
  writable: boolean;
  used: boolean;
  /** Null where the host reaches the entry with no call that is logged. */
  reads: number | null;
  writes: number | null;
  size_before: number | null;
  size_after: number | null;
  live_until_before: number | null;
  live_until_after: number | null;
  read_fee: number;
  write_fee: number;
  rent: number;
  decode_cpu: number;
  lines: string[];
  nodes: number[];
}

interface Advice {
  kind: string;
  title: string;
  finding: string;
  change: string;
  line: string | null;
  cpu: number | null;
  stroops: number | null;
  saving: string;
  basis: 'measured' | 'estimated';
  gives_up: string | null;
  xlm_per_year: number | null;
  worst_fee: number | null;
  nodes: number[];
}

/** The part of the JSON report that the page shows. A trace with no call in it explains nothing. */
interface RunReport {
  name: string;
  transaction: string | null;
  call: string;
  status: 'success' | 'failed' | 'over_budget';
  result: string | null;
  fidelity: 'exact' | 'differs' | 'incomplete' | 'unchecked';
  cost: Figures;
  budget: Figures;
  limits?: Limit[];
  /** The name of the limit that stopped the call. */
  limit?: string | null;
  fee?: Fee | null;
  paid?: Paid;
  storage?: StorageUse[];
  advice?: Advice[];
  post_mortem?: string[];
  failure?: { message: string; details: string[]; remedy: string | null; site: { text: string | null } | null };
  risks?: { message: string }[];
  log?: { name: string; text: string }[];
  needed?: (Figures & { more_than: boolean }) | null;
}

/** Every column but the last two holds indices into `strings`. The root's function is first. */
interface FunctionColumns {
  strings: string[];
  name: number[];
  kind: number[];
  contract: number[];
  definition: number[];
  wasm: number[];
  color: number[];
  /** Its place in the legend. */
  swatch: number[];
  library: number[];
}

/** A node is one line of one function on one call path. Parents come before their children. */
interface NodeColumns {
  parent: number[];
  func: number[];
  /** The function that stands for a host call's storage key, or 0. */
  key: number[];
  file: number[];
  line: number[];
  /** The node whose source line this node's own cost is charged to, or 0. */
  charged: number[];
  /** Of its Wasm function, in the module. */
  index: number[];
  calls: number[];
  billed: number[];
  executed: number[];
}

/** The host's charges: a row for each node and cost type. */
interface ChargeColumns {
  node: number[];
  type: number[];
  count: number[];
  cpu: number[];
  memory: number[];
}

interface Metric {
  name: string;
  /** What follows a figure. */
  label: string;
  /** Each node's own value. */
  values: number[];
}

/** One call, in the order in which they began. Its start and its end are the CPU spent so far. */
interface Span {
  /** -1 for none. */
  parent: number;
  node: number;
  start: number;
  end: number;
  arguments: string[];
  result: string;
  ok: boolean;
  suspicion?: { tag: string; reason: string };
}

interface WasmFunction {
  wasm: string;
  index: number;
  name: string;
  offset: number[];
  depth: number[];
  /** Indices into `texts`. */
  text: number[];
  billed: number[];
  executed: number[];
}

interface PageData {
  report: RunReport;
  where: string;
  fidelityReason: string;
  caveats: string[];
  /** It is on no chain, so that `unchecked` is no doubt about it. */
  isLocal: boolean;
  isSum: boolean;
  /** The author's line at which it failed, in words, or empty. */
  site: string;
  failure: { node: number; reason: string } | null;
  legend: { label: string; contract: string; color: string }[];
  costTypes: string[];
  cpuPerFuel: number;
  files: string[];
  functions: FunctionColumns;
  nodes: NodeColumns;
  charges: ChargeColumns;
  metrics: Metric[];
  /** The one that the page opens with. */
  metric: string;
  /** Its step is 0 where the order is not known, as in a sum of calls. */
  timeline: { step: number; cpu: number[]; memory: number[]; node: number[] };
  spans: Span[];
  spansLeftOut: number;
  sources: { file: string; lines: string[] }[];
  wasm: { functions: WasmFunction[]; texts: string[]; leftOut: number };
  /** Gzipped, in base64. */
  pprof: string;
}

interface Window {
  /** A panel of VS Code has this, for messages to the extension. */
  acquireVsCodeApi?: () => { postMessage: (message: unknown) => void };
}

// What src/report/page_data.cpp gives the viewer.

interface Figures {
  cpu: number;
  memory: number;
}

/** The part of the JSON report that the page shows. */
interface RunReport {
  transaction: string | null;
  call: string;
  status: 'success' | 'failed' | 'over_budget';
  result: string | null;
  fidelity: 'exact' | 'differs' | 'incomplete' | 'unchecked';
  cost: Figures;
  budget: Figures;
}

interface FrameData {
  name: string;
  kind: 'phase' | 'contract' | 'wasm' | 'inlined' | 'host';
  category: string;
  color: string;
  contract?: string;
  key?: string;
  definition?: string;
}

/** A column for each field. Parents come before their children. */
interface NodeColumns {
  parent: number[];
  frame: number[];
  file: number[];
  line: number[];
  calls: number[];
  billed: number[];
  executed: number[];
  /** Runs of four: cost type, count, CPU, memory. */
  types: number[][];
}

interface MetricData {
  name: string;
  label: string;
  /** Each node's own value. */
  values: number[];
}

interface PageData {
  report: RunReport;
  where: string;
  fidelityReason: string;
  caveats: string[];
  legend: { label: string; contract: string; color: string }[];
  costTypes: string[];
  files: string[];
  frames: FrameData[];
  nodes: NodeColumns;
  metrics: MetricData[];
  metric: string;
}

/** One function on one path, whatever its lines: a box of the flamegraph. */
interface Box {
  label: string;
  frame: FrameData;
  parent: Box | null;
  children: Box[];
  depth: number;
  nodes: number[];
}

// What the server answers. docs/json.md describes each field.

type Params = Record<string, string | number | null | undefined>;

interface StoreInfo {
  count: number;
  first: number | null;
  last: number | null;
  networks: string[];
  latest: Record<string, number>;
  contracts: { address: string; name: string }[];
  releases: { name: string; first: number; last: number }[];
}

interface CpuFigures {
  count: number;
  total: number;
  p50: number;
  p75: number;
  p95: number;
  p99: number;
  max: number;
}

interface EntryPoint {
  network: string;
  call: string;
  contract: string | null;
  function: string;
  label: string;
}

interface TrafficSummary {
  count: number;
  failed: number;
  replayed: number;
  cpu: CpuFigures | null;
  fee: { count: number; total: number } | null;
  tightest_limit: { name: string; label: string; used: number; allowed: number } | null;
}

interface TransactionList {
  total: number;
  all: TrafficSummary;
  items: (EntryPoint & TrafficSummary)[];
}

interface Bucket {
  start: number;
  count: number;
  failed: number;
  cpu: CpuFigures | null;
}

interface PercentileSeries {
  from: number;
  to: number;
  width: number;
  items: Bucket[];
}

interface TrackedFunction {
  name: string;
  kind: string;
  contract: string | null;
  contract_name: string | null;
  definition: string | null;
}

interface SlowFunction extends TrackedFunction {
  cpu: CpuFigures;
  example: number;
  transaction_count: number;
  transactions: (EntryPoint & { count: number; cpu: number })[];
}

interface Coverage {
  cpu: number;
  profiled_cpu: number;
  without_profile: number;
  example: number | null;
  cause: string | null;
}

type CauseKind = 'upgrade' | 'protocol' | 'prices' | 'state' | 'mix' | 'unknown';

interface Cause {
  kind: CauseKind;
  evidence: string;
}

interface FunctionChange {
  function: TrackedFunction;
  transaction: EntryPoint;
  before: { count: number; mean: number; example: number };
  after: { count: number; mean: number; example: number };
}

interface FunctionShift extends FunctionChange {
  time: number;
  cause: Cause;
  means: [number, number][];
}

interface Trends {
  regressed: FunctionShift[];
  improved: FunctionShift[];
  transactions: { transaction: EntryPoint; time: number; cause: Cause; before: number; after: number }[];
}

interface Alert {
  kind: 'budget_failure' | 'low_headroom' | 'heading_for_limit' | 'regression';
  network: string;
  call: string;
  label: string;
  title: string;
  detail: string;
}

type ComparedSide = TrafficSummary & { success_cpu: CpuFigures | null };

interface Comparison {
  transactions: (EntryPoint & { base: ComparedSide; head: ComparedSide })[];
  functions: (FunctionChange & { significant: boolean })[];
  total_transactions: number;
  total_functions: number;
}

interface EventReport extends RunReport {
  network: string;
  ledger: number;
  close_time: number;
  cause: string | null;
  missing: string[];
  event: {
    id: number;
    call: string;
    release: string | null;
    fee: number | null;
    has_profile: boolean;
    has_trace: boolean;
  };
}

interface EventList {
  total: number;
  items: EventReport[];
}

/** What a page is drawn from. */
interface Visit {
  /** The steps of the address, such as ['event', '12']. */
  path: string[];
  params: Record<string, string>;
  store: StoreInfo;
  /** Aborts when the reader moves on. */
  signal: AbortSignal;
}

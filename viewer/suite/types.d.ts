// What src/tools/cost_table/site.cpp gives the page: the cost table's JSON, and a little more.

interface SuiteSpread {
  least: number;
  median: number;
  most: number;
}

interface SuiteFunction {
  contract: string;
  /** The package whose name this Wasm has, if it is not that package's build. */
  not_build_of?: string;
  function: string;
  calls: number;
  failed: number;
  cpu: SuiteSpread;
  memory: SuiteSpread;
  fee_without_rent: SuiteSpread;
  rent: SuiteSpread;
  rent_per_day: number | null;
  tightest_limit: { name: string; used: number; allowed: number };
  costliest: { test: string; call: string };
  /** What the names of its two pages start with. */
  page: string;
  notes: string;
}

interface SuiteSource {
  path: string;
  lines: string[];
  /** A line's number, and its own CPU, memory and fee over all calls. */
  costs: [number, number, number, number][];
}

interface SuiteData {
  headline: string;
  notes: string[];
  isPartial: boolean;
  folder: string;
  rent_ledgers: number;
  functions: SuiteFunction[];
  contracts: { name: string; wasm_bytes: number; code_rent: number; uncalled: string[] }[];
  differing: { call: string; difference: string }[];
  not_profiled: { function: string; reason: string; calls: number }[];
  sources: SuiteSource[];
}

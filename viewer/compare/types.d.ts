// What src/tools/compare/diff_flamegraph.cpp gives the page.

/** One figure for each measure, or null where the run has no such thing. */
type DiffFigures = number[] | null;

interface DiffRow {
  name: string;
  place: string;
  before: DiffFigures;
  after: DiffFigures;
}

interface DiffSide {
  /** With its arguments. */
  call: string;
  /** Its transaction, its code and where it ran. */
  details: string[];
  hasLines: boolean;
}

/** Each pair is before and after. Before is 0 for a contract that is new. */
interface DiffCode {
  name: string;
  bytes: [number, number];
  rent: [number, number];
}

interface DiffData {
  call: string;
  before: DiffSide;
  after: DiffSide;
  measures: string[];
  measure: number;
  warnings: string[];
  notes: string[];
  behaviour: string[];
  sameBehaviour: boolean;
  /** Empty for two single calls. */
  code: DiffCode[];
  functions: DiffRow[];
  lines: DiffRow[];
  keys: DiffRow[];
  /** The parent, the function, and the path's own cost before and after. Parents come first. */
  paths: [number, number, DiffFigures, DiffFigures][];
}

// What src/features/compare/diff_flamegraph.cpp gives the page.

/** One figure for each measure, or null where the run has no such thing. */
type DiffFigures = number[] | null;

interface DiffRow {
  name: string;
  place: string;
  before: DiffFigures;
  after: DiffFigures;
}

interface DiffData {
  call: string;
  measures: string[];
  measure: number;
  warnings: string[];
  notes: string[];
  behaviour: string[];
  sameBehaviour: boolean;
  functions: DiffRow[];
  lines: DiffRow[];
  keys: DiffRow[];
  /** The parent, the function, and the path's own cost before and after. Parents come first. */
  paths: [number, number, DiffFigures, DiffFigures][];
}

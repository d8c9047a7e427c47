// Small contracts, assembled here, for profiles of a chosen shape.

function unsigned(number) {
  return number < 128 ? [number] : [(number & 127) | 128, ...unsigned(number >>> 7)];
}

const sized = (bytes) => [...unsigned(bytes.length), ...bytes];
const text = (words) => sized([...Buffer.from(words)]);
const list = (items) => [...unsigned(items.length), ...items.flat()];
const section = (id, bytes) => [id, ...sized(bytes)];

export const call = (index) => [0x10, ...unsigned(index)];
/** Instructions that only cost. */
export const work = (times) => Array(times).fill([0x41, 1, 0x1a]).flat();
/** Runs `code` only the first `times` (under 64) that any such block is reached. */
export const atMost = (times, code) => [
  0x23,
  0,
  0x41,
  times,
  0x48,
  0x04,
  0x40,
  0x23,
  0,
  0x41,
  1,
  0x6a,
  0x24,
  0,
  ...code,
  0x0b,
];
/** A branch past `code`, which is billed all the same. */
export const skip = (code) => [0x02, 0x40, 0x41, 1, 0x0d, 0, ...code, 0x0b];
export const trap = [0x00];
export const forever = (code) => [0x03, 0x40, ...code, 0x0c, 0, 0x0b];
/** Asks for 64 MiB more. The contract must have a memory. */
export const growMemory = [0x41, 0x80, 0x08, 0x40, 0, 0x1a];

/**
 * A contract whose one export, `main`, calls the first of `functions`.
 * @param {{ name: string, code: number[] }[]} functions
 */
export function contract(functions, { hasMemory = false } = {}) {
  const returnVoid = [0x42, 2];
  const all = [...functions, { name: 'main', code: [...call(0), ...returnVoid] }];
  const protocol23 = [0, 0, 0, 0, 0, 0, 0, 23, 0, 0, 0, 0];
  const names = list(all.map(({ name }, index) => [...unsigned(index), ...text(name)]));
  return Buffer.from(
    [
      [0, 0x61, 0x73, 0x6d, 1, 0, 0, 0],
      section(
        1,
        list([
          [0x60, 0, 0],
          [0x60, 0, 1, 0x7e],
        ]),
      ),
      section(3, list([...functions.map(() => [0]), [1]])),
      hasMemory ? section(5, list([[0, 1]])) : [],
      section(6, list([[0x7f, 1, 0x41, 0, 0x0b]])),
      section(7, list([[...text('main'), 0, ...unsigned(functions.length)]])),
      section(10, list(all.map(({ code }) => sized([0, ...code, 0x0b])))),
      section(0, [...text('contractenvmetav0'), ...protocol23]),
      section(0, [...text('name'), ...section(1, names)]),
    ].flat(),
  );
}

/** Nearly as many call paths as a profile holds: rows of functions, most of which call two in the next row. */
export function branchingContract() {
  const [levels, width] = [15, 40];
  const functions = [];
  for (let index = 0; index < levels * width; index++) {
    const [level, place] = [Math.floor(index / width), index % width];
    const callees =
      level + 1 < levels ? [(place * 7 + level) % width, (place * 7 + level + 1 + (place % 11)) % width] : [];
    if (level + 2 === levels && place % 2 === 0) callees.pop();
    functions.push({
      name: `ledger::stage_${level}::step_${place}`,
      code: [...work(1 + ((index * 13) % 17)), ...callees.flatMap((callee) => call((level + 1) * width + callee))],
    });
  }
  return contract(functions);
}

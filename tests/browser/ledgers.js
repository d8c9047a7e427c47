// The ledgers that tests read: those that the build makes, and real ones where there are any.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('../..', import.meta.url));
const data = process.env.SOROPROF_TEST_DATA || join(root, '../shared/data');
const isRequired = process.env.CI === 'true' && process.env.SOROPROF_TEST_DATA_OPTIONAL !== 'true';
/** The options of a test that reads the shared data. In CI it runs, and fails, without them. */
export const needsData = { skip: !existsSync(data) && !isRequired && `there is no test data in ${data}` };
export const dataFile = (name) => join(data, name);

const streams = join(root, 'build/release/ledgers/streams');

/** A call in one of our own streams: the unhooked host's figures, and the words that `debug` it. */
export function ownCall(stream, ledger) {
  const rows = readFileSync(join(streams, 'expected.tsv'), 'utf8').split('\n');
  const [, , hash, , cpu, memory] = rows.find((row) => row.startsWith(`${stream}\t${ledger}\t`)).split('\t');
  const options = ['--ledgers', join(streams, stream), '--settings', join(streams, 'settings.json')];
  return { hash, cpu: Number(cpu), memory: Number(memory), options, words: [hash, ...options] };
}

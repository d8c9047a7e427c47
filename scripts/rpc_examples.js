// Writes each example reply of the RPC specification to a file, as seeds for a fuzzer.
import { readFileSync, writeFileSync } from 'node:fs';
import process from 'node:process';

const [specification, folder] = process.argv.slice(2);
for (const { name, examples = [] } of JSON.parse(readFileSync(specification, 'utf8')).methods) {
  for (const [index, { result }] of examples.entries()) {
    writeFileSync(`${folder}/${name}-${index}.json`, JSON.stringify(result.value));
  }
}

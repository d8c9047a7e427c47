// Takes webhooks and Pyroscope's pushes, and writes each as a line of a file.
// The checks are those of pkg/validation/validate.go in grafana/pyroscope at 3fe6a45, with its default limits. As there,
// each profile of a push is taken or refused by itself, and only the first with some labels and time is kept.
// Usage: node receiver.js LOG
//   /down    refuses everything.
//   /lossy   takes its first push, but answers that it failed.
//   /picky   refuses every third profile that it has not seen before, each time that it comes.
//   /recent  refuses what is over an hour old, as is the default. The tests' ledgers are older.
import { appendFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { gunzipSync } from 'node:zlib';

function readerOf(bytes) {
  let at = 0;
  const number = () => (bytes[at] < 128 ? BigInt(bytes[at++]) : BigInt(bytes[at++] - 128) + 128n * number());
  return { number, take: (size) => bytes.subarray(at, (at += Number(size))), isDone: () => at >= bytes.length };
}

// The values of each field of a protobuf message that has only numbers and bytes.
function fieldsOf(bytes) {
  const fields = {};
  for (const reader = readerOf(bytes); !reader.isDone();) {
    const [tag, value] = [Number(reader.number()), reader.number()];
    (fields[tag >> 3] ??= []).push(tag % 8 === 2 ? reader.take(value) : value);
  }
  return fields;
}

function readProfile(base64) {
  const bytes = gunzipSync(Buffer.from(base64, 'base64'));
  const { 1: types = [], 2: samples = [], 6: strings, 9: [nanoseconds] = [0n], 11: period } = fieldsOf(bytes);
  const names = types.map((type) => String(strings[fieldsOf(type)[1][0]]));
  const milliseconds = Number(nanoseconds / 1_000_000n);
  return { size: bytes.length, names, samples: samples.map(fieldsOf), strings, milliseconds, period };
}

function cpuOf({ names, samples }) {
  const valuesOf = (reader) => names.map(() => Number(reader.number()));
  return samples.reduce((sum, sample) => sum + valuesOf(readerOf(sample[2][0]))[names.indexOf('cpu')], 0);
}

function faultOfProfile({ size, names, samples, strings, milliseconds, period }, checksAge) {
  if (names.length === 0) return 'empty profile';
  if (checksAge && milliseconds < Date.now() - 3_600_000) return 'profile is outside of ingestion window';
  if (size > 4 << 20 || samples.length > 16000) return 'the profile exceeds a limit';
  if (strings[0].length > 0) return 'string 0 should be empty string';
  if (names.some((name) => name.includes('-'))) return 'sample type contains -';
  // It takes these two. But it makes a series of each sample label, and its queries name a profile by its period type.
  if (samples.some((sample) => sample[3])) return 'a sample has a label';
  return period ? undefined : 'no period type';
}

function faultOfLabels(labels) {
  const names = labels.map(({ name }) => name);
  if (!names.includes('__name__') || !names.includes('service_name')) return 'a name is not provided';
  if (names.length > 30 || new Set(names).size < names.length) return 'too many labels, or a duplicate';
  const isInvalid = ({ name, value }) => !/^[a-z_]\w*$/i.test(name) || value.length > 2048;
  return labels.some(isInvalid) ? 'invalid label' : undefined;
}

const seen = [];
const keptKeys = new Set();

// Returns the CPU that it keeps, and its first fault.
function takePush({ series = [] }, path) {
  let [kept, message] = [0, undefined];
  for (const { labels, samples } of series) {
    for (const profile of samples.map((it) => readProfile(it.rawProfile))) {
      const key = JSON.stringify([labels, profile.milliseconds]);
      if (!seen.includes(key)) seen.push(key);
      const whim = path.startsWith('/picky') && seen.indexOf(key) % 3 === 1 ? 'not that one' : undefined;
      const fault = faultOfLabels(labels) ?? faultOfProfile(profile, path.startsWith('/recent')) ?? whim;
      message ??= fault;
      if (!fault && !keptKeys.has(key) && keptKeys.add(key)) kept += cpuOf(profile);
    }
  }
  return { kept, message };
}

let posts = 0;
const server = createServer(async (request, response) => {
  let text = '';
  for await (const chunk of request) text += chunk;
  const path = request.url;
  if (path.startsWith('/down')) return response.writeHead(503).end();
  const body = JSON.parse(text);
  const { kept, message } = takePush(body, path);
  appendFileSync(process.argv[2], `${JSON.stringify({ path, type: request.headers['content-type'], body, kept })}\n`);
  if (path.startsWith('/lossy') && posts++ === 0) return response.writeHead(502).end();
  if (message) return response.writeHead(400).end(JSON.stringify({ code: 'invalid_argument', message }));
  response.end('{}');
});
server.listen(0, '127.0.0.1', () => console.log(`http://127.0.0.1:${server.address().port}`));
process.stdin.resume().on('end', () => process.exit());

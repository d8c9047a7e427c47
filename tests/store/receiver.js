// Takes webhooks and Pyroscope's pushes, and writes each as a line of a file. It refuses those to /down.
// The checks are those of pkg/validation/validate.go in grafana/pyroscope at 3fe6a45, with its default limits.
// Usage: node receiver.js LOG
import { appendFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { gunzipSync } from 'node:zlib';

// The values of each field of a protobuf message that has only numbers and bytes.
function fieldsOf(bytes) {
  const fields = {};
  let at = 0;
  const number = () => (bytes[at] < 128 ? bytes[at++] : bytes[at++] - 128 + 128 * number());
  while (at < bytes.length) {
    const [tag, value] = [number(), number()];
    (fields[tag >> 3] ??= []).push(tag % 8 === 2 ? bytes.subarray(at, (at += value)) : value);
  }
  return fields;
}

function faultOfProfile(bytes, checksAge) {
  const { 1: types = [], 2: samples = [], 6: strings, 9: [nanoseconds] = [0], 11: period } = fieldsOf(bytes);
  const names = types.map((type) => String(strings[fieldsOf(type)[1][0]]));
  if (names.length === 0) return 'empty profile';
  if (checksAge && nanoseconds / 1e6 < Date.now() - 3_600_000) return 'profile is outside of ingestion window';
  if (bytes.length > 4 << 20 || samples.length > 16000) return 'the profile exceeds a limit';
  if (strings[0].length > 0) return 'string 0 should be empty string';
  if (names.some((name) => name.includes('-'))) return 'sample type contains -';
  // It takes this, but its queries name a profile by its period type.
  return period ? undefined : 'no period type';
}

function faultOfSeries({ labels, samples }, checksAge) {
  const names = labels.map(({ name }) => name);
  if (!names.includes('__name__') || !names.includes('service_name')) return 'a name is not provided';
  if (names.length > 30 || new Set(names).size < names.length) return 'too many labels, or a duplicate';
  if (labels.some(({ name, value }) => !/^[a-z_]\w*$/i.test(name) || value.length > 2048)) return 'invalid label';
  return samples.map((it) => faultOfProfile(gunzipSync(Buffer.from(it.rawProfile, 'base64')), checksAge)).find(Boolean);
}

const server = createServer(async (request, response) => {
  let text = '';
  for await (const chunk of request) text += chunk;
  if (request.url.startsWith('/down')) return response.writeHead(503).end();
  const body = JSON.parse(text);
  // The tests' ledgers are old, so only /recent has the default of an hour.
  const message = body.series?.map((series) => faultOfSeries(series, request.url.startsWith('/recent'))).find(Boolean);
  if (message) return response.writeHead(400).end(JSON.stringify({ code: 'invalid_argument', message }));
  appendFileSync(
    process.argv[2],
    `${JSON.stringify({ path: request.url, type: request.headers['content-type'], body })}\n`,
  );
  response.end('{}');
});
server.listen(0, '127.0.0.1', () => console.log(`http://127.0.0.1:${server.address().port}`));
process.stdin.resume().on('end', () => process.exit());

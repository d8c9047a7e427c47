// Serves a folder as a bucket does. With `flaky`, the first request for each file fails. A file whose
// name has `denied` in it may not be read.
import { createHash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

export function bucketOf({ folder, flaky, denied }, requests) {
  const tried = new Set();
  return (request, response) => {
    const entry = { url: request.url, headers: request.headers };
    requests.push(entry);
    const file = join(folder, new URL(request.url, 'http://bucket').pathname);
    if (flaky && !tried.has(file) && tried.add(file)) return response.writeHead(503).end();
    if (denied && file.includes(denied)) return response.writeHead(403).end('<Error><Code>AccessDenied</Code></Error>');
    if (request.method !== 'GET' || !existsSync(file)) return response.writeHead(404).end('<Error>NoSuchKey</Error>');
    const bytes = readFileSync(file);
    const etag = `"${createHash('md5').update(bytes).digest('hex')}"`;
    if (request.headers['if-none-match'] === etag) return response.writeHead(304).end();
    entry.sent = true;
    response.writeHead(200, { ETag: etag }).end(bytes);
  };
}

// Serves a folder as a bucket does. With `flaky`, the first request for each file fails.
import { existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';

export function bucketOf({ folder, flaky }, requests) {
  const tried = new Set();
  return (request, response) => {
    requests.push({ url: request.url, headers: request.headers });
    const file = join(folder, new URL(request.url, 'http://bucket').pathname);
    if (flaky && !tried.has(file) && tried.add(file)) return response.writeHead(503).end();
    if (request.method !== 'GET' || !existsSync(file)) return response.writeHead(404).end('<Error>NoSuchKey</Error>');
    response.writeHead(200, { 'Last-Modified': statSync(file).mtime.toUTCString() }).end(readFileSync(file));
  };
}

// Starts the real executable's web app on a free loopback port.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';

export const program = fileURLToPath(new URL('../../build/release/soroprof', import.meta.url));

/** `words` are `serve …` or `demo --serve …`. */
export async function startServer(words, options = {}) {
  const child = spawn(program, [...words, '--port', '0'], { ...options, stdio: ['ignore', 'pipe', 'pipe'] });
  const end = () => child.kill();
  process.on('exit', end);
  let errors = '';
  child.stderr.on('data', (text) => (errors += text));
  const closed = once(child, 'close');
  const [line] = await Promise.race([once(createInterface(child.stdout), 'line'), closed]);
  if (typeof line !== 'string') throw new Error(`the server did not start: ${errors}`);
  const url = line.slice(line.indexOf('http://'));
  return {
    url,
    pid: child.pid,
    api: async (path) => (await fetch(`${url}api/${path}`)).json(),
    async stop() {
      process.off('exit', end);
      end();
      await closed;
    },
  };
}

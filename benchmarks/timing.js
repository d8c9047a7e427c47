// Times a program. It needs GNU time.
import { spawnSync } from 'node:child_process';

/** Seconds and megabytes. `cpu` counts the processes that it waited for. */
export function timed(words, options = {}) {
  const start = performance.now();
  const { status, stdout, stderr } = spawnSync('time', ['-f', '%U %S %M', ...words], {
    encoding: 'utf8',
    maxBuffer: 2 ** 31,
    ...options,
  });
  const wall = (performance.now() - start) / 1000;
  if (status > 1) throw new Error(stderr);
  const [user, system, kilobytes] = stderr.trim().split('\n').at(-1).split(' ').map(Number);
  return { wall, cpu: user + system, memory: (kilobytes * 1024) / 1e6, stdout };
}

export const median = (figures) => [...figures].sort((a, b) => a - b)[figures.length >> 1];

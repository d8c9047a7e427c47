// How long the page takes to open a large profile and to zoom in it. Usage: node benchmarks/viewer.js
// Each figure runs until the frame after the change is drawn. Exits with 1 if a median misses its target.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { loadavg, tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { launchChromium } from '../tests/browser/chromium.js';
import { branchingContract } from '../tests/browser/contracts.js';

const RUNS = 7;
const TARGETS = { open: 1000, 'zoom in': 100, 'reset zoom': 100 };

function writePage(folder) {
  writeFileSync(join(folder, 'large.wasm'), branchingContract());
  const soroprof = fileURLToPath(new URL('../build/release/soroprof', import.meta.url));
  const env = { ...process.env, SOROPROF_DATA: join(folder, 'data') };
  execFileSync(soroprof, ['run', 'large.wasm', '-o', 'large.html', '--', 'main'], { cwd: folder, env, stdio: 'pipe' });
  return join(folder, 'large.html');
}

/** Runs in the page. With no step it times from the start of navigation. */
async function timed(step) {
  const start = step ? performance.now() : 0;
  const target = step && document.querySelector(step.selector);
  if (step?.text) {
    target.value = step.text;
    target.dispatchEvent(new Event('input'));
  } else if (step) {
    const { x, y, width, height } = target.getBoundingClientRect();
    target.dispatchEvent(new MouseEvent('click', { bubbles: true, clientX: x + width / 2, clientY: y + height / 2 }));
  }
  await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  return performance.now() - start;
}

const STEPS = {
  open: null,
  'zoom in': { selector: '.frame[data-name*="stage_2::"]' },
  'reset zoom': { selector: '#reset' },
  search: { selector: '#search', text: 'step_1' },
  invert: { selector: '#invert' },
  functions: { selector: '#tab-functions' },
  timeline: { selector: '#tab-timeline' },
};

const folder = mkdtempSync(join(tmpdir(), 'soroprof-'));
const browser = await launchChromium();
const file = writePage(folder);
const samples = Object.fromEntries(Object.keys(STEPS).map((name) => [name, []]));
let frames = 0;
for (let run = 0; run < RUNS; run++) {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  const devtools = await page.context().newCDPSession(page);
  await devtools.send('Performance.enable', { timeDomain: 'threadTicks' });
  const busy = async () =>
    1000 * (await devtools.send('Performance.getMetrics')).metrics.find(({ name }) => name === 'TaskDuration').value;
  await page.goto(pathToFileURL(file).href);
  let before = 0;
  for (const [name, step] of Object.entries(STEPS)) {
    const elapsed = await page.evaluate(timed, step);
    if (name === 'zoom in' && !(await page.evaluate(() => location.hash.includes('zoom='))))
      throw new Error('the click did not zoom');
    const after = await busy();
    samples[name].push({ elapsed, cpu: after - before });
    before = after;
  }
  frames = await page.evaluate(() => JSON.parse(document.getElementById('profile').textContent).nodes.parent.length);
  await page.close();
}

const median = (values) => Math.round(values.sort((a, b) => a - b)[Math.floor(values.length / 2)]);
const results = Object.entries(samples).map(([name, all]) => [
  name,
  { 'elapsed ms': median(all.map((it) => it.elapsed)), 'main thread CPU ms': median(all.map((it) => it.cpu)) },
]);
console.log(
  `${frames} frames, a page of ${(statSync(file).size / 1e6).toFixed(1)} MB; medians of ${RUNS} runs; load average ${loadavg()[0].toFixed(1)}`,
);
console.table(Object.fromEntries(results));
process.exitCode = results.some(([name, result]) => result['elapsed ms'] >= TARGETS[name]) ? 1 : 0;
await browser.close();
rmSync(folder, { recursive: true });

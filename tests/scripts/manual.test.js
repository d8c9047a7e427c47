// Every link in the manual, and every mention of one of its pages in the code, leads somewhere.
import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';

const root = fileURLToPath(new URL('../..', import.meta.url));
const generated = ['.git', 'build', 'node_modules', 'packages', 'target'];

function filesUnder(folder) {
  return readdirSync(folder, { withFileTypes: true })
    .filter((entry) => !generated.includes(entry.name))
    .flatMap((entry) => (entry.isDirectory() ? filesUnder(join(folder, entry.name)) : [join(folder, entry.name)]));
}

const files = filesUnder(root);
const pages = files.filter((file) => file.endsWith('.md'));
const prose = (page) => readFileSync(page, 'utf8').replace(/^```[^]*?^```/gm, '');

/** As GitHub makes them from the headings. */
function anchorsOf(page) {
  const headings = [...prose(page).matchAll(/^#+ (.*)/gm)].map(([, heading]) => heading.toLowerCase());
  return headings.map((heading) => heading.replace(/[^\w -]/g, '').replaceAll(' ', '-'));
}

test('each link leads to a file, and to a heading if it names one', () => {
  const links = pages.flatMap((page) =>
    [...prose(page).matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)].map(([, file, anchor]) => ({
      page,
      file,
      anchor,
    })),
  );
  assert.ok(links.length > 100);
  const broken = links.filter(({ page, file, anchor }) => {
    const target = file ? join(dirname(page), file) : page;
    return !existsSync(target) || (anchor && !anchorsOf(target).includes(anchor));
  });
  assert.deepEqual(broken, []);
});

test('each page that the code mentions exists', () => {
  const mentions = files
    .filter((file) => /\.(cpp|h|rs|js|ts|sh|yml|md|json|cmake)$/.test(file))
    .flatMap((file) => [...readFileSync(file, 'utf8').matchAll(/docs\/[\w-]+\.md/g)].map(([page]) => ({ file, page })));
  assert.ok(mentions.some(({ file }) => file.endsWith('.h')));
  const missing = mentions.filter(({ page }) => !existsSync(join(root, page)));
  assert.deepEqual(missing, []);
});

test('the README lists every page', () => {
  const readme = readFileSync(join(root, 'README.md'), 'utf8');
  const manual = pages.map((page) => relative(root, page)).filter((page) => page.startsWith('docs/'));
  const unlisted = manual.filter((page) => !readme.includes(`(${page})`));
  assert.deepEqual(unlisted, []);
});

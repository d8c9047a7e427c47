// Every view of the demo. The page does its own sums, so they are checked against the JSON report's.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { gunzipSync } from 'node:zlib';
import { download, needsDarkTheme } from './browsers.js';
import { addressOf, goBack, goForward, reload } from './navigation.js';
import {
  demo,
  expectText,
  folder,
  frame,
  frames,
  grouped,
  press,
  rowsOf,
  soroprof,
  widthOf,
  withPage,
} from './support.js';

const report = demo();
const named = (name) => report.functions.find((it) => it.name === name || it.name.endsWith(`::${name}`));
const openTab = (page, name) => page.getByRole('tab', { name, exact: true }).click();
const TALL = { viewport: { width: 1440, height: 5000 } };

test('the page is under 300 KB', () => assert.ok(statSync(join(folder, 'demo.html')).size < 300_000));

test('the header says what was called, how it ended, and that the page holds source', () =>
  withPage('demo.html', {}, (page) =>
    expectText(
      page,
      'header',
      'payroll::pay',
      'Success',
      'Measured here',
      grouped(report.cost.cpu),
      grouped(report.cost.memory),
      'Holds source: 1 file',
    ),
  ));

test('hovering names the file and the line', () =>
  withPage('demo.html', {}, async (page) => {
    await frame(page, 'compound').hover();
    await expectText(page, '#tooltip', `src/lib.rs:${named('compound').line}`, grouped(named('compound').total.cpu));
  }));

test('the inverted graph starts from the functions that spend', () =>
  withPage('demo.html', {}, async (page) => {
    await page.getByRole('button', { name: 'Invert' }).click();
    const { self } = named('__divti3');
    const [spender, caller] = [
      await frame(page, '__divti3').boundingBox(),
      await frames(page, 'scale').nth(1).boundingBox(),
    ];
    assert.deepEqual([caller.x, caller.width, caller.y > spender.y], [spender.x, spender.width, true]);
    await frame(page, '__divti3').hover();
    await expectText(page, '#tooltip', `CPU instructions ${grouped(self.cpu)}`);
    await frame(page, '__divti3').click();
    assert.equal(await widthOf(page, 'compound'), await widthOf(page, 'own cost'));
  }));

test('the timeline has each of the six transfers in turn, beneath the memory', () =>
  withPage('demo.html#view=timeline', {}, async (page) => {
    const order = await page.$$eval('#timeline .frame', (all) =>
      all.map((it) => it.dataset.name).filter((name) => /serve_one_month|USDC::transfer/.test(name)),
    );
    assert.match(order.map((name) => (name.startsWith('USDC') ? 'T' : 's')).join(''), /^(s+T){6}$/);
    const memory = await page.locator('#memory').boundingBox();
    assert.ok(memory.y < (await frame(page, 'transaction_invoke').boundingBox()).y);
    await expectText(page, '.track', grouped(report.cost.memory));
    await page.mouse.move(memory.x + memory.width / 4, memory.y + 50);
    await page.mouse.down();
    await page.mouse.move(memory.x + memory.width / 2, memory.y + 50);
    await page.mouse.up();
    await page.waitForURL(/range=/);
    const [from, to] = (await addressOf(page))
      .match(/range=(\d+)\.(\d+)/)
      .slice(1)
      .map((end) => end / report.cost.cpu);
    assert.deepEqual([from.toFixed(2), to.toFixed(2)], ['0.25', '0.50']);
    await page.getByRole('button', { name: 'Reset Zoom' }).click();
    assert.equal(await frames(page, 'USDC::transfer').count(), 6);
  }));

test('a call shows its values and its costliest path, and opens the flamegraph there', () =>
  withPage('demo.html', {}, async (page) => {
    await openTab(page, 'Calls');
    await page.locator('.row', { hasText: 'payroll::pay' }).click();
    await expectText(page, '[aria-label="Costliest code path"]', 'compound', 'src/lib.rs:90', '100.0%');
    await page.locator('.row', { hasText: 'USDC::transfer' }).first().click();
    // 50,000,000,000 at 0.25% a month for 11 months, rounded down each month.
    await expectText(
      page,
      '[aria-label="Arguments"]',
      String(
        Array(11)
          .fill()
          .reduce((pay) => (pay * 1_002_500n) / 1_000_000n, 50_000_000_000n),
      ),
    );
    await expectText(
      page,
      '[aria-label="Costliest code path"]',
      'the 6 calls',
      grouped(named('USDC::transfer').total.cpu),
    );
    await page.click('#to-flamegraph');
    assert.equal(await widthOf(page, 'USDC::transfer'), await widthOf(page, 'transaction_invoke'));
  }));

test('suspect calls are flagged, and calls fold', () =>
  withPage('demo.html#view=calls', TALL, async (page) => {
    assert.equal(await page.locator('.row', { hasText: /read again.*MonthlyRaise/ }).count(), 5);
    await page.click('#suspect');
    await expectText(page, '#details', 'require_auth', 'costly');
    await page.locator('.twisty').first().click();
    assert.equal((await rowsOf(page)).length, 1);
    await page.click('#suspect');
    assert.ok((await rowsOf(page)).length > 100);
  }));

test('the functions have the report’s figures, sort, and show callers and callees', () =>
  withPage('demo.html#view=functions', TALL, async (page) => {
    let rows = await rowsOf(page);
    assert.equal(rows[0][0], report.functions[0].name);
    for (const name of ['compound', 'USDC::transfer', 'verify_sig_ed25519', 'serve_one_month']) {
      const row = page
        .locator('.row', { has: page.locator(`[title="${named(name).name}"]`) })
        .locator('.shared > span');
      const figures = await row.evaluateAll((cells) => cells.map((cell) => cell.firstChild.textContent));
      assert.deepEqual(figures, [named(name).self.cpu, named(name).total.cpu].filter(Boolean).map(grouped), name);
    }
    await page.getByRole('button', { name: 'Total' }).click();
    assert.deepEqual(
      (await rowsOf(page)).slice(0, 2).map(([name]) => name),
      ['transaction_invoke', 'payroll::pay'],
    );
    await page.getByRole('button', { name: 'Total' }).click();
    rows = await rowsOf(page);
    assert.equal(rows.at(-1)[0], 'transaction_invoke');
    assert.equal(rows.find(([name]) => name === 'USDC::transfer')[4], '6');
    await page.click('[title$="compound"]');
    await expectText(page, '[aria-label="Callers"]', `serve_one_month ${grouped(named('compound').total.cpu)}`);
    await expectText(page, '[aria-label="Callees"]', `scale ${grouped(named('scale').total.cpu)}`);
  }));

test('the gutter has the report’s cost for every line', () =>
  withPage('demo.html#view=source', TALL, async (page) => {
    const gutter = await page.$$eval('.row', (rows) =>
      rows.map((row) => [row.querySelector('.shared > span')?.firstChild.textContent, row.children[1].textContent]),
    );
    const lines = report.lines.filter(({ file }) => file === 'src/lib.rs');
    assert.ok(lines.length > 10);
    for (const { line, guest_cpu: guest, host_cpu: host, total_cpu: total } of lines) {
      assert.deepEqual(gutter[line - 1], [grouped(total), guest + host ? grouped(guest + host) : ''], `line ${line}`);
    }
    assert.equal((await rowsOf(page))[96][3].trim(), 'amount * rate / ONE');
  }));

test('--no-source leaves the text out, and keeps the lines’ costs', () => {
  soroprof('demo', '--no-source', '-o', 'bare.html');
  assert.ok(!readFileSync(join(folder, 'bare.html'), 'utf8').includes('amount * rate'));
  return withPage('bare.html#view=source&code=file-0', {}, async (page) => {
    assert.equal(await page.locator('#holds-source').count(), 0);
    await expectText(page, '.view', 'does not hold the text', 'serve_one_month');
  });
});

test('the cost types sum to the bill', () =>
  withPage('demo.html#view=cost-types', TALL, async (page) => {
    const sumOf = (column) =>
      page.$$eval(`.row > :nth-child(${column}) > span`, (cells) =>
        cells.reduce((sum, cell) => sum + Number(cell.firstChild.textContent.replaceAll(',', '')), 0),
      );
    assert.deepEqual({ cpu: await sumOf(4), memory: await sumOf(5) }, report.cost);
    await page.locator('.row', { hasText: 'WasmInsnExec' }).click();
    await expectText(page, '#details', `CPU instructions ${grouped(report.guest.cpu)}`, '__divti3');
  }));

test('the views share the selection, the search and the metric', () =>
  withPage('demo.html', {}, async (page) => {
    await frame(page, 'scale').click();
    await page.fill('#search', 'divti');
    await openTab(page, 'Functions');
    await expectText(page, '.row[aria-selected="true"]', 'scale');
    await expectText(page, '.row.match', '__divti3');
    await page.fill('#search', 'transaction_invoke');
    await expectText(page, '.row.match', 'transaction_invoke');
    await openTab(page, 'Source');
    await expectText(page, '.row[aria-selected="true"]', 'amount * rate / ONE');
    await page.selectOption('#metric', 'memory');
    await openTab(page, 'Functions');
    assert.equal((await rowsOf(page))[0][0], 'linear memory');
  }));

test('search gives the matched share, and steps through the matches', () =>
  withPage('demo.html', {}, async (page) => {
    // A function is found by where it is defined, too.
    await page.fill('#search', `src/lib.rs:${named('compound').line}`);
    const { cpu } = named('compound').total;
    await expectText(
      page,
      '#status',
      `1 match: ${grouped(cpu)} CPU instructions, ${((100 * cpu) / report.cost.cpu).toFixed(1)}%`,
    );
    await page.fill('#search', 'require_a');
    const seen = [];
    for (const key of ['Enter', 'Enter', 'Shift+Enter']) {
      await press(page, key);
      seen.push(`${(await page.innerText('#status')).split(' of ')[0]} ${await page.innerText('#details h2')}`);
    }
    assert.match(seen.join(), /^1 \S*require_admin,2 \S*require_auth,1 \S*require_admin$/);
  }));

test('search finds each line that the page lists, and gives its total', () =>
  withPage('demo.html', {}, async (page) => {
    const defining = new Set(report.functions.map(({ line }) => line));
    const lines = report.lines.filter(({ file, line }) => file === 'src/lib.rs' && !defining.has(line));
    assert.ok(lines.length > 5);
    for (const tab of ['Flamegraph', 'Functions', 'Source']) {
      await openTab(page, tab);
      for (const { line, total_cpu: total } of lines) {
        await page.fill('#search', `lib.rs:${line}`);
        await expectText(page, '#status', `the line and what it calls take ${grouped(total)} CPU`);
      }
    }
    await page.fill('#search', 'lib.rs:81');
    await press(page, 'Enter');
    await expectText(page, '.row.match[aria-selected="true"]', 'MonthlyRaise');
    for (const tab of ['Flamegraph', 'Timeline', 'Calls', 'Storage']) {
      await page.fill('#search', 'lib.rs:81');
      await openTab(page, tab);
      assert.match(await page.innerText('#status'), /^[1-9]/, tab);
      // Line 8 has no code, and is not the start of line 81.
      await page.fill('#search', 'lib.rs:8');
      assert.equal(await page.innerText('#status'), '0 matches', tab);
    }
  }));

test('a line’s two figures are called self and total wherever they are', () =>
  withPage('demo.html', {}, async (page) => {
    const line = report.lines.find((it) => it.file === 'src/lib.rs' && it.line === 90);
    const [self, total] = [grouped(line.guest_cpu + line.host_cpu), grouped(line.total_cpu)];
    assert.notEqual(self, total);
    await expectText(page, '#details', 'Costliest lines, by self');
    await frame(page, 'compound').click();
    await expectText(page, '[aria-label="Its total, by line"]', `src/lib.rs:90 ${total}`);
    await page.locator('.entry', { hasText: 'src/lib.rs:90' }).click();
    await expectText(page, '#details', `Total CPU instructions ${total}`, `of which self ${self}`, 'Total adds');
  }));

test('Back undoes each zoom of the timeline, and Forward makes it again', () =>
  withPage('demo.html#view=timeline', {}, async (page) => {
    const transfers = (count) =>
      page.waitForFunction((it) => document.querySelectorAll('[data-name="USDC::transfer"]').length === it, count);
    await frame(page, 'USDC::transfer').click();
    await transfers(1);
    const zoomed = await addressOf(page);
    await press(page, '+');
    await goBack(page);
    assert.equal(await addressOf(page), zoomed);
    await goBack(page);
    await transfers(6);
    await goForward(page);
    await transfers(1);
  }));

test('focusing and collapsing libraries reshape the graph', () =>
  withPage('demo.html', {}, async (page) => {
    await frame(page, 'serve_one_month').click();
    await page.click('#focus');
    assert.equal(await frames(page, 'transaction_invoke').count(), 0);
    await page.getByRole('button', { name: 'Collapse libraries' }).click();
    assert.equal(await frames(page, '__divti3').count(), 0);
    await frame(page, 'scale').hover();
    const total = grouped(named('scale').total.cpu);
    await expectText(page, '#tooltip', `CPU instructions ${total}`, `of which its own ${total}`);
    await page.getByRole('button', { name: 'Focused on' }).click();
    assert.equal(await frames(page, 'transaction_invoke').count(), 1);
  }));

test('the state is in the URL, and Back undoes a zoom', () =>
  withPage('demo.html', {}, async (page) => {
    await page.fill('#search', 'a&b=c #');
    await frame(page, 'USDC::transfer').click();
    await page.selectOption('#metric', 'host-calls');
    const drawn = await page.innerHTML('#flamegraph');
    await reload(page);
    assert.equal(await page.innerHTML('#flamegraph'), drawn);
    assert.equal(await page.inputValue('#search'), 'a&b=c #');
    await goBack(page);
    await frame(page, 'load inputs').waitFor();
  }));

test('a fragment that makes no sense is ignored', () =>
  withPage(
    'demo.html#view=x&metric=y&focus=99999&hidden=0.-1.z&zoom=1e9&select=constructor-1&range=9.3&sort=no&code=wasm-999',
    {},
    async (page) => {
      assert.equal(await frames(page, 'transaction_invoke').count(), 1);
      for (const tab of await page.getByRole('tab').all()) await tab.click();
      for (const kind of ['frame', 'function', 'call', 'line', 'type', 'group', 'key', 'advice']) {
        await page.evaluate((hash) => (location.hash = hash), `view=source&select=${kind}-99999`);
        await page.locator('#source .row').first().waitFor();
      }
    },
  ));

test('everything works from the keyboard', () =>
  withPage('demo.html', {}, async (page) => {
    const expectSelected = async (name) => assert.equal(await page.innerText('#details h2'), name);
    await press(page, '1', 'ArrowUp', 'ArrowUp');
    await expectSelected('payroll::pay');
    await press(page, 'ArrowLeft');
    await expectSelected('load inputs');
    await press(page, 'Enter');
    assert.equal(await widthOf(page, 'load inputs'), await widthOf(page, 'transaction_invoke'));
    await press(page, '0', '/');
    await page.keyboard.type('compound');
    await press(page, 'Escape', 'n', 's');
    await expectText(page, '.row[aria-selected="true"]', 'amount = scale(');
    await press(page, 'g', 'h');
    assert.equal(await frames(page, 'compound').count(), 0);
    await press(page, 'u', 'Escape', '3', 'ArrowDown', 'ArrowDown');
    await expectSelected('has_contract_data');
    await press(page, 'ArrowLeft', 'Enter');
    assert.equal(await widthOf(page, 'payroll::pay'), await widthOf(page, 'transaction_invoke'));
    await press(page, '2', '+', ']', 'm', 'r', '?');
    await page.waitForURL(/view=timeline&metric=memory.*collapseRecursion=true&range=\d+/);
    await expectText(page, '#help', 'Invert the flamegraph');
    await press(page, 'Escape');
    assert.ok(await page.isHidden('#help'));
    await page.focus('#collapseLibraries');
    await press(page, 'Space', 'Space', 'Space');
    assert.equal(await page.getAttribute('#collapseLibraries', 'aria-pressed'), 'true');
  }));

const exported = (page, label) => download(page.getByRole('button', { name: label }), folder);

test('the page exports an image of what it shows, and a profile that pprof reads', async () => {
  let [image, profile] = [];
  await withPage('demo.html#search=compound', {}, async (page) => {
    [image, profile] = [await exported(page, 'Export SVG'), await exported(page, 'Export pprof')];
  });
  await withPage(image, {}, async (page) => {
    assert.equal(await page.getAttribute('.match', 'data-name'), named('compound').name);
    assert.match(
      await page.textContent('.frame title'),
      new RegExp(`transaction_invoke \\(${grouped(report.cost.cpu)} CPU`),
    );
  });
  soroprof('profile', 'demo.json', '-o', 'direct.pb.gz');
  assert.deepEqual(
    gunzipSync(readFileSync(join(folder, profile))),
    gunzipSync(readFileSync(join(folder, 'direct.pb.gz'))),
  );
  assert.match(
    execFileSync('go', ['tool', 'pprof', '-top', profile], { cwd: folder, encoding: 'utf8', stdio: 'pipe' }),
    new RegExp(`of ${report.cost.cpu} total`),
  );
});

test('both kinds of image have a legend of their colours, above the frames', async () => {
  let [image, onPage] = [];
  await withPage('demo.html#search=compound', {}, async (page) => {
    [image, onPage] = [await exported(page, 'Export SVG'), await page.locator('.legend button').allInnerTexts()];
  });
  soroprof('profile', 'demo.json', '--profile-format', 'svg', '-o', 'direct.svg');
  for (const [file, selector, more] of [
    [image, '.legend rect', ['matches “compound”']],
    ['direct.svg', 'svg > rect:not(.page)', []],
  ]) {
    await withPage(file, {}, async (page) => {
      const labels = await page.$$eval(selector, (all) => all.map((it) => it.nextElementSibling.textContent));
      for (const label of ['payroll', 'USDC', 'storage', 'VM', ...more])
        assert.ok(labels.includes(label), `${file}: ${label}`);
      for (const label of labels) assert.ok([...onPage, ...more].includes(label), label);
      const edges = (of, edge) =>
        page.$$eval(of, (all, name) => all.map((it) => it.getBoundingClientRect()[name]), edge);
      assert.ok(
        Math.max(...(await edges(selector, 'bottom'))) < Math.min(...(await edges('g:has(> title) > rect', 'top'))),
      );
    });
  }
});

/** The text in sight whose contrast with what is behind it is under WCAG's 4.5. */
function faintText() {
  const channels = (color) => color.match(/[\d.]+/g).map(Number);
  const luminance = (rgb) =>
    [0.2126, 0.7152, 0.0722].reduce((sum, weight, at) => sum + weight * ((rgb[at] / 255 + 0.055) / 1.055) ** 2.4, 0.05);
  const behind = (element) => {
    const [r, g, b, alpha = 1] = channels(getComputedStyle(element).backgroundColor);
    return alpha === 1
      ? [r, g, b]
      : behind(element.parentElement).map((under, at) => under * (1 - alpha) + [r, g, b][at] * alpha);
  };
  const hasText = (element) =>
    element.offsetParent &&
    [...element.childNodes].some((node) => node.nodeType === Node.TEXT_NODE && node.data.trim());
  const isFaint = (element) => {
    const pair = [luminance(channels(getComputedStyle(element).color)), luminance(behind(element))];
    return Math.max(...pair) / Math.min(...pair) < 4.5;
  };
  return [...document.querySelectorAll('.soroprof *')]
    .filter(hasText)
    .filter(isFaint)
    .map((element) => element.textContent);
}

for (const [colorScheme, width] of [
  ['light', 1440],
  ['dark', 1440],
  ['light', 400],
  ['dark', 400],
]) {
  test(
    `every view is readable and fits, ${colorScheme} at ${width} pixels`,
    colorScheme === 'dark' ? needsDarkTheme : {},
    () =>
      withPage(
        'demo.html#select=call-3&search=get',
        { colorScheme, viewport: { width, height: 800 } },
        async (page) => {
          for (const tab of await page.getByRole('tab').all()) {
            await tab.click();
            assert.deepEqual(await page.evaluate(faintText), []);
            assert.ok(
              await page.evaluate(() => document.documentElement.scrollWidth <= document.documentElement.clientWidth),
              await tab.innerText(),
            );
          }
        },
      ),
  );
}

// The browser that the tests run in: Chromium, or with SOROPROF_TEST_BROWSER=firefox the system's Firefox.
import { mkdtempSync, readdirSync, renameSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { firefox } from 'playwright-core';
import { launchChromium, onPath } from './chromium.js';

const inFirefox = process.env.SOROPROF_TEST_BROWSER === 'firefox';

/** The options of a test that sets the colour scheme. */
export const needsDarkTheme = { skip: inFirefox && 'Playwright cannot set the colour scheme of a stock Firefox' };

/** Playwright turns off updates and Safe Browsing. These are the rest of what Firefox fetches by itself. */
const OFFLINE = {
  'app.normandy.enabled': false,
  'browser.region.network.url': '',
  'browser.region.update.enabled': false,
  'datareporting.usage.uploadEnabled': false,
  'dom.push.connection.enabled': false,
  'extensions.blocklist.enabled': false,
  'extensions.systemAddon.update.enabled': false,
  'network.captive-portal-service.enabled': false,
  'network.trr.mode': 5,
  'services.settings.server': 'data:,#remote-settings-dummy/v1',
  'telemetry.fog.test.localhost_port': -1,
  'toolkit.telemetry.enabled': false,
  'toolkit.telemetry.server': '',
  // A feature that a later version adds can then look up no name, nor leave through a proxy.
  'network.dns.disabled': true,
  'network.proxy.type': 0,
};

let downloads;

function launchFirefox() {
  downloads = mkdtempSync(join(tmpdir(), 'soroprof-downloads-'));
  process.on('exit', () => rmSync(downloads, { recursive: true }));
  return firefox.launch({
    // This channel drives a stock Firefox, over WebDriver BiDi.
    channel: 'moz-firefox',
    executablePath: process.env.FIREFOX || onPath('firefox-esr', 'firefox'),
    firefoxUserPrefs: {
      ...OFFLINE,
      'browser.download.folderList': 2,
      'browser.download.dir': downloads,
      // It would show a saved image in a new tab, which takes the keyboard.
      'browser.download.viewableInternally.enabledTypes': '',
      'browser.download.alwaysOpenPanel': false,
    },
    // With this Firefox stops rather than connect to another machine.
    env: { ...process.env, MOZ_DISABLE_NONLOCAL_CONNECTIONS: '1' },
  });
}

export const launchBrowser = inFirefox ? launchFirefox : launchChromium;

/** Clicks `link`, puts the file that the browser saves in `folder`, and returns its name. */
export async function download(link, folder) {
  if (!inFirefox) {
    const [file] = await Promise.all([link.page().waitForEvent('download'), link.click()]);
    await file.saveAs(join(folder, file.suggestedFilename()));
    return file.suggestedFilename();
  }
  // Over BiDi Playwright does not report every download, so this watches the folder.
  await link.click();
  for (const deadline = Date.now() + 60000; Date.now() < deadline; await sleep(50)) {
    // Until the file is whole, it is empty and has a `.part` beside it.
    const [name, ...others] = readdirSync(downloads);
    if (!name || others.length > 0 || name.endsWith('.part')) continue;
    if (!statSync(join(downloads, name), { throwIfNoEntry: false })?.size) continue;
    renameSync(join(downloads, name), join(folder, name));
    return name;
  }
  throw new Error('Firefox saved no file');
}

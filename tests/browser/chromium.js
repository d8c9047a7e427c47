// The system's Chromium, headless.
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright-core';

export function onPath(...names) {
  const folders = process.env.PATH.split(delimiter);
  return names.flatMap((name) => folders.map((it) => join(it, name))).find(existsSync);
}

export function launchChromium() {
  return chromium.launch({
    executablePath: process.env.CHROMIUM || onPath('chromium', 'google-chrome', 'chromium-browser'),
    headless: false,
    args: ['--headless=new', '--disable-gpu', '--disable-quic'],
  });
}

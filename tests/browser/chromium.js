// The system's Chromium, headless.
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright-core';

export function launchChromium() {
  const folders = process.env.PATH.split(delimiter);
  const candidates = ['chromium', 'google-chrome', 'chromium-browser'].flatMap((name) =>
    folders.map((it) => join(it, name)),
  );
  return chromium.launch({
    executablePath: process.env.CHROMIUM || candidates.find(existsSync),
    headless: false,
    args: ['--headless=new', '--disable-gpu', '--disable-quic'],
  });
}

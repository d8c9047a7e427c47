// A page's address and history, reached from inside the page.
//
// A page that changes its own address tells the browser a moment later. Playwright's `url`, `reload` and `goBack` ask the
// browser, and so on a busy machine they can miss the last change.

export const addressOf = (page) => page.evaluate(() => location.href);

export const reload = (page) => Promise.all([page.waitForEvent('load'), page.evaluate(() => location.reload())]);

/** The page's own listener was added first, so it has run when this returns. */
const go = (page, steps) =>
  page.evaluate(
    (delta) =>
      new Promise((resolve) => {
        addEventListener('hashchange', () => resolve(), { once: true });
        history.go(delta);
      }),
    steps,
  );

export const goBack = (page) => go(page, -1);
export const goForward = (page) => go(page, 1);

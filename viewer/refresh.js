// Reloads a page when it has been written anew. A local page may not fetch, but it may load a script beside it.

const { version } = /** @type {HTMLScriptElement} */ (document.currentScript).dataset;

function askForVersion() {
  const script = document.createElement('script');
  script.src = `${location.pathname}.version.js?${Date.now()}`;
  script.onload = script.onerror = () => {
    if (script.dataset.version && script.dataset.version !== version) location.reload();
    script.remove();
  };
  document.head.append(script);
}

if (location.protocol === 'file:') setInterval(askForVersion, 500);

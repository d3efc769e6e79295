// What all parts of the page have in common: word that something has changed, and this browser's memory.

/** @type {(() => void)[]} */
const listeners = [];
let isDue = false;

/** @param {() => void} listener */
export const onChange = (listener) => listeners.push(listener);

export function changed() {
  if (isDue) return;
  isDue = true;
  queueMicrotask(() => {
    isDue = false;
    for (const listener of listeners) listener();
  });
}

/** Each link has a memory of its own, under a name that does not give its token away. */
const LINK = [...location.hash].reduce((hash, letter) => (Math.imul(hash, 31) + letter.charCodeAt(0)) | 0, 0);

/**
 * @template {object} Kept
 * @param {string} name
 * @param {Kept} blank
 * @returns {Kept} what was last kept under that name. It is kept again at every change.
 */
export function remembered(name, blank) {
  const key = `pbml ${LINK} ${name}`;
  let latest = "";
  try {
    latest = localStorage.getItem(key) ?? "{}";
    Object.assign(blank, JSON.parse(latest));
  } catch {
    // A browser may forbid storage. The page then works until it is reloaded.
  }
  onChange(() => {
    const text = JSON.stringify(blank);
    try {
      if (text !== latest) localStorage.setItem(key, text);
      latest = text;
    } catch {
      // As above.
    }
  });
  return blank;
}

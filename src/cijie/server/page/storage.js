// JSON in the browser's storage, which may be full or forbidden. The page works without it.

/** What a reload finds in place of a value that did not fit. */
export const LOST = false;

/** When it is full, the keys in `expendable` make room, in that order, for those after them. */
function store(getStorage, expendable = []) {
  const held = new Map();

  function read(key) {
    try {
      return JSON.parse(getStorage().getItem(`cijie.${key}`));
    } catch {
      return null;
    }
  }

  function write(key, value) {
    try {
      getStorage().setItem(`cijie.${key}`, JSON.stringify(value));
      return true;
    } catch {
      return false;
    }
  }

  return {
    get: (key) => (held.has(key) ? held.get(key) : read(key)),
    set(key, value) {
      held.set(key, value);
      for (const other of [...expendable, key]) {
        if (write(key, value)) return;
        if (other === key) return write(key, LOST);
        if (read(other)) write(other, LOST);
      }
    },
  };
}

/** Gone when the tab is closed: the place for users' text. A file can be chosen again. */
export const tabStore = store(() => sessionStorage, ["file", "words"]);
export const lastingStore = store(() => localStorage);

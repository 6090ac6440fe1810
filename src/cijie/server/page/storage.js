// JSON in the browser's storage, which may be full or forbidden. The page works without it.

function store(getStorage) {
  return {
    get(key) {
      try {
        return JSON.parse(getStorage().getItem(`cijie.${key}`));
      } catch {
        return null;
      }
    },
    set(key, value) {
      try {
        // If the new value does not fit, an older one must not come back in its place.
        getStorage().removeItem(`cijie.${key}`);
        getStorage().setItem(`cijie.${key}`, JSON.stringify(value));
      } catch {}
    },
  };
}

/** Gone when the tab is closed: the place for users' text. */
export const tabStore = store(() => sessionStorage);
export const lastingStore = store(() => localStorage);

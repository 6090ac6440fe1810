// Draws a result a slice at a time, so that typing never waits for it.
import { byId } from "./dom.js";

const CELLS_A_FRAME = 120;
const CELLS_AT_ONCE = 4000;
const more = byId("more");
let drawing = new AbortController();

export function stopDrawing() {
  drawing.abort();
  more.hidden = true;
}

/** `steps` adds to the page as it is iterated, and yields how many cells each step added. */
export async function draw(steps) {
  stopDrawing();
  const { signal } = (drawing = new AbortController());
  let [inFrame, inAll] = [0, 0];
  for (const nCells of steps) {
    inFrame += nCells;
    if (inFrame < CELLS_A_FRAME) continue;
    [inFrame, inAll] = [0, inAll + inFrame];
    await new Promise(requestAnimationFrame);
    if (inAll >= CELLS_AT_ONCE && !signal.aborted) {
      await readerNearsTheEnd(signal);
      inAll = 0;
    }
    if (signal.aborted) return;
  }
}

async function readerNearsTheEnd(signal) {
  let observer;
  more.hidden = false;
  await new Promise((resolve) => {
    const onChange = (changes) => changes.some((change) => change.isIntersecting) && resolve();
    observer = new IntersectionObserver(onChange, { rootMargin: "600px" });
    observer.observe(more);
    more.onclick = signal.onabort = resolve;
  });
  observer.disconnect();
  more.hidden = true;
}

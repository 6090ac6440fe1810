// The result, which is busy, empty, failed or ready. Only a ready one can be copied or saved.
import { Problem } from "./api.js";
import { byId } from "./dom.js";
import { draw, stopDrawing } from "./drawing.js";
import { say } from "./language.js";

const LONG_WAIT_MS = 10_000;
const area = byId("result");
let waiting;

/** The view's result while it is current, and else null. */
export let current = null;

export function showStatus(text) {
  byId("status").textContent = text;
}

function enter(state, status, result = null) {
  clearTimeout(waiting);
  stopDrawing();
  current = result;
  byId("output").dataset.state = state;
  area.setAttribute("aria-busy", state === "busy");
  for (const button of byId("actions").children) button.disabled = !result?.count;
  // The focus waits on the status while its button is gone.
  if (document.activeElement === byId("retry")) byId("status").focus();
  byId("problem").hidden = true;
  showStatus(status);
}

function explain(problem) {
  byId("problem").hidden = false;
  byId("problem-message").textContent = problem.text;
  byId("problem-detail").textContent = problem.detail && say("detail", problem.detail);
  byId("retry").hidden = !problem.canRetry;
  if (document.activeElement === byId("status")) byId("retry").focus();
}

export function showBusy() {
  enter("busy", say("working"));
  waiting = setTimeout(() => explain(new Problem("slow", { canRetry: true })), LONG_WAIT_MS);
}

export function showEmpty() {
  enter("empty", say("empty"));
  area.replaceChildren();
}

export function showProblem(problem) {
  enter("failed", "");
  area.replaceChildren();
  explain(problem);
}

export function showResult(result) {
  enter("ready", result.summary, result);
  redraw();
}

function redraw() {
  const width = area.clientWidth;
  area.replaceChildren();
  if (current.count) draw(current.draw(area, width));
}

let lastWidth = innerWidth;
addEventListener("resize", () => {
  // A phone's keyboard and address bar change only the height.
  if (current?.dependsOnWidth && innerWidth !== lastWidth) redraw();
  lastWidth = innerWidth;
});

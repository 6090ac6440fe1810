// Text from the user or the server enters the page only through textContent.
const DOUBTFUL_BELOW = 0.8;
const MAX_CHARACTERS = 5000;
const [text, words, model, status, result] = ["text", "words", "model", "status", "result"].map(
  (id) => document.getElementById(id),
);
let models = [];
let cuts = {};
let isAsking = false;
let isStale = false;

function add(parent, tag, content = "", properties = {}) {
  const element = Object.assign(document.createElement(tag), { textContent: content }, properties);
  return parent.appendChild(element);
}

function say(message, isError = false) {
  Object.assign(status, { textContent: message, className: isError ? "error" : "" });
}

async function call(route, body) {
  const post = { method: "POST", headers: { "Content-Type": "application/json" } };
  const response = await fetch(route, body && { ...post, body: JSON.stringify(body) });
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.detail);
  return answer;
}

// Stretches between the cuts that all criteria share. Each has a column for each piece in it.
function stretches() {
  const rows = Object.values(cuts);
  const ends = rows.map((tokens) => new Set(tokens.map((token) => token.end)));
  const allEnds = [...new Set(ends.flatMap((own) => [...own]))].sort((a, b) => a - b);
  const found = [];
  let pieces = [];
  for (const end of allEnds) {
    pieces.push(end);
    if (ends.every((own) => own.has(end))) {
      const start = found.at(-1)?.end ?? 0;
      // About its width in pixels: 18 a character, and the padding of each column.
      found.push({ start, end, pieces, width: 18 * (end - start) + 13 * pieces.length });
      pieces = [];
    }
  }
  return found;
}

function draw() {
  const lines = [];
  let room = 0;
  for (const stretch of stretches()) {
    if (stretch.width > room) {
      lines.push([]);
      room = result.clientWidth - 70;
    }
    lines.at(-1).push(stretch);
    room -= stretch.width;
  }
  const tables = document.createDocumentFragment();
  const next = Object.fromEntries(Object.keys(cuts).map((name) => [name, 0]));
  for (const line of lines) {
    const table = add(tables, "table");
    for (const [name, tokens] of Object.entries(cuts)) {
      const row = add(table, "tr");
      add(row, "th", name, { scope: "row" });
      for (const { end, pieces } of line) {
        while (tokens[next[name]]?.end <= end) drawWord(row, tokens[next[name]++], pieces);
      }
    }
  }
  result.replaceChildren(tables);
}

function drawWord(row, token, pieces) {
  const cell = add(row, "td", token.text, { className: "word", lang: "zh" });
  cell.colSpan = pieces.filter((end) => token.start < end && end <= token.end).length;
  cell.title = `confidence ${token.confidence.toFixed(2)}`;
  cell.classList.toggle("disputed", pieces.length > 1);
  cell.classList.toggle("doubtful", token.confidence < DOUBTFUL_BELOW);
}

// One request at a time: typing must not queue up work for a slow model.
async function update() {
  isStale = true;
  if (isAsking) return;
  isAsking = true;
  while (isStale) {
    isStale = false;
    const characters = [...text.value];
    try {
      say("Cutting…");
      const answer = await call("v1/compare", {
        texts: [characters.slice(0, MAX_CHARACTERS).join("")],
        model: model.value,
        words: words.value.split("\n"),
      });
      cuts = answer.comparisons[0];
      say(characters.length > MAX_CHARACTERS ? `Showing the first ${MAX_CHARACTERS} characters.` : "");
    } catch (error) {
      cuts = {};
      say(error.message, true);
    }
    draw();
  }
  isAsking = false;
}

async function copy(name) {
  const characters = [...text.value];
  const pieces = (cuts[name] ?? []).map((token, index, tokens) => {
    const between = characters.slice(tokens[index - 1]?.end ?? 0, token.start);
    return (between.filter((character) => character === "\n").join("") || " ") + token.text;
  });
  const joined = pieces.join("").trim();
  try {
    await navigator.clipboard.writeText(joined);
    say(`Copied the ${name} cut.`);
  } catch {
    // Browsers keep the clipboard from pages that are neither local nor HTTPS.
    window.prompt(`Copy the ${name} cut:`, joined);
  }
}

function describeModel() {
  const { criteria, terms } = models[model.selectedIndex];
  const list = document.getElementById("criteria");
  list.replaceChildren();
  for (const [name, description] of Object.entries(criteria)) {
    add(list, "dt", name);
    add(add(list, "dd"), "button", "Copy", { ariaLabel: `Copy ${name}`, onclick: () => copy(name) });
    add(list, "dd", description);
  }
  document.getElementById("terms").textContent = terms;
}

try {
  ({ models } = await call("v1/models"));
  for (const { name } of models) add(model, "option", name, { value: name });
  model.addEventListener("change", describeModel);
  for (const control of [text, words, model]) control.addEventListener("input", update);
  window.addEventListener("resize", draw);
  describeModel();
  update();
} catch (error) {
  say(error.message, true);
}

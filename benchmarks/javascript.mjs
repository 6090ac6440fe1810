// The timed half of javascript.py. It takes the unpacked package and a number of rounds, and lines as JSON.
import { createRequire } from "node:module";
import { json } from "node:stream/consumers";
import { pathToFileURL } from "node:url";

const [folder, rounds] = process.argv.slice(2);
const lines = await json(process.stdin);

async function cpuSeconds(work) {
  const start = process.cpuUsage();
  await work();
  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1e6;
}

let cijie, jieba;
const starts = {
  cijie: await cpuSeconds(async () => {
    cijie = await (await import(pathToFileURL(`${folder}/index.js`))).load();
    cijie.cut("他们在学习中文");
  }),
  "jieba-wasm": await cpuSeconds(() => {
    jieba = createRequire(new URL("../bindings/js/", import.meta.url))("jieba-wasm");
    jieba.cut("他们在学习中文", true);
  }),
};
await cijie.loadTagger();
const intl = new Intl.Segmenter("zh", { granularity: "word" });

const calls = {
  "cijie `cut`": (line) => cijie.cut(line),
  "cijie `tokenize`": (line) => cijie.tokenize(line),
  "cijie `tag`": (line) => cijie.tag(line),
  "cijie `terms`": (line) => cijie.terms(line),
  // With its HMM for unknown words, as jieba has by default.
  "jieba-wasm `cut`": (line) => jieba.cut(line, true),
  "jieba-wasm `cut`, no HMM": (line) => jieba.cut(line, false),
  "`Intl.Segmenter`": (line) => Array.from(intl.segment(line), ({ segment }) => segment),
};
// They take turns, so that a change in the machine's speed touches them all.
const seconds = {};
for (let round = 0; round < rounds; round++) {
  for (const [name, call] of Object.entries(calls)) {
    seconds[name] = Math.min(seconds[name] ?? Infinity, await cpuSeconds(() => lines.forEach(call)));
  }
}
console.log(JSON.stringify({ node: process.versions.node, starts, seconds }));

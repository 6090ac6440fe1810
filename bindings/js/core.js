// One instance of cijie.wasm: strings and bytes in, numbers and strings out. binding.c is its other half.

export class CijieError extends Error {
  name = "CijieError";
}

const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
// A UTF-16 unit takes at most so many bytes of UTF-8.
const UNIT_BYTES = 3;
const RECORD_NUMBERS = 4;

/** UTF-8 has no lone surrogates. The rules treat them as they do a control character. */
function encode(text, bytes) {
  const isWellFormed = text.isWellFormed?.();
  return encoder.encodeInto(isWellFormed ? text : text.replace(/\p{Surrogate}/gu, "\x01"), bytes).written;
}

export class Core {
  #wasm;
  #result;
  #bytes = new Uint8Array();
  #numbers;
  #input = new Uint8Array();

  constructor(instance) {
    this.#wasm = instance.exports;
    this.#wasm._initialize();
    this.#result = this.#wasm.result() / 4;
  }

  open(config, weights, isTagger) {
    const input = this.#reserve(config.length + weights.length);
    input.set(config);
    input.set(weights, config.length);
    this.#check(this.#wasm.open(config.length, weights.length, isTagger));
  }

  /** A strength of -1 removes the entry. */
  setEntry(parts, tag, strength) {
    const texts = [tag, ...parts];
    let at = 4 * texts.length;
    const input = this.#reserve(at + UNIT_BYTES * texts.join("").length);
    texts.forEach((text, index) => {
      const written = encode(text, input.subarray(at));
      this.#numbers[input.byteOffset / 4 + index] = written;
      at += written;
    });
    this.#check(this.#wasm.set_entry(parts.length, strength));
  }

  /** Each token is what `make(label, start, end, position)` gives. */
  cut(text, output, criterion, tagset, keepScript, make) {
    const written = encode(text, this.#reserve(UNIT_BYTES * text.length));
    this.#check(this.#wasm.cut(written, output, criterion, tagset, keepScript));
    const [numbers, result] = [this.#numbers, this.#result];
    const labelsAt = numbers[result + 2];
    const labelBytes = numbers[result + 3];
    const labels = labelBytes ? decoder.decode(this.#bytes.subarray(labelsAt, labelsAt + labelBytes)) : "";
    const tokens = new Array(numbers[result + 1]);
    for (let i = 0, at = numbers[result] >> 2, from = 0; i < tokens.length; i++, at += RECORD_NUMBERS) {
      const label = labelBytes ? labels.slice(from, (from = numbers[at + 3])) : "";
      tokens[i] = make(label, numbers[at], numbers[at + 1], numbers[at + 2]);
    }
    return tokens;
  }

  #reserve(size) {
    if (size >= this.#input.length) {
      this.#input = new Uint8Array();
      const address = size < 2 ** 31 && this.#wasm.reserve(size + 1);
      if (!address) throw new CijieError("out of memory");
      this.#renewViews();
      this.#input = this.#bytes.subarray(address, address + size + 1);
    }
    return this.#input;
  }

  /** Memory that grows empties every view of it. */
  #renewViews() {
    if (this.#bytes.length) return;
    this.#bytes = new Uint8Array(this.#wasm.memory.buffer);
    this.#numbers = new Int32Array(this.#wasm.memory.buffer);
  }

  #check(status) {
    this.#renewViews();
    if (!status) return;
    const cause = this.#numbers[this.#result + 4];
    throw new CijieError(decoder.decode(this.#bytes.subarray(cause, this.#bytes.indexOf(0, cause))));
  }
}

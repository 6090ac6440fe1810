// The whole of a result, to the clipboard or to a file.

/** Spaces divide words, unless some word holds one. */
export const separatorFor = (words) => (words.some((word) => /\s/.test(word)) ? "\t" : " ");

/** Whether it worked. */
export async function copy(text) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    // Browsers keep that interface from pages that are neither local nor HTTPS.
    const supply = (event) => {
      event.clipboardData.setData("text/plain", text);
      event.preventDefault();
    };
    document.addEventListener("copy", supply);
    const isCopied = document.execCommand("copy");
    document.removeEventListener("copy", supply);
    return isCopied;
  }
}

export function downloadCsv(name, records) {
  const rows = [Object.keys(records[0]), ...records.map(Object.values)];
  const lines = rows.map((row) => `${row.map(csvCell).join(",")}\r\n`);
  // Without the BOM, Excel reads the file in the system's old encoding.
  save(`${name}.csv`, ["\ufeff", lines.join("")], "text/csv");
}

export function downloadJson(name, records) {
  const lines = records.map((record) => JSON.stringify(record));
  save(`${name}.json`, [`[\n${lines.join(",\n")}\n]\n`], "application/json");
}

function csvCell(value) {
  if (typeof value === "number") return value;
  return `"${wouldNotStayText(value) ? "'" : ""}${value.replaceAll('"', '""')}"`;
}

/** A spreadsheet runs =1+1, and rewrites 007, 3-2, 1.10 and a long serial number. */
function wouldNotStayText(cell) {
  const plain = cell.normalize("NFKC");
  if (/^[\s=+\-@']/.test(plain)) return true;
  const staysAsItIs = cell.length < 12 && String(Number(cell)) === cell;
  return /^\.?\d[\d.,:/eE+-]*$/.test(plain) && !staysAsItIs;
}

function save(name, parts, type) {
  const href = URL.createObjectURL(new Blob(parts, { type }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  // Some browsers read it only once the user has chosen a folder.
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

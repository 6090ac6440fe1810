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

// What a spreadsheet's numbers, dates and times are made of. cli/spreadsheets.py has the same rule.
const MONTHS = "jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(tember|t)?|oct(ober)?|(nov|dec)(ember)?";
const VALUE_PARTS = new RegExp(`${MONTHS}|[ap]m?|[\\P{L}et年月日时時分秒]|[上下]午`, "giu");

/** A spreadsheet runs =1+1, and rewrites 007, 68%, 3-2, Jan-5, true and a long serial number. */
function wouldNotStayText(cell) {
  const plain = cell.normalize("NFKC");
  if (/^(\s*[=+\-@]|'|(true|false|#\S+)$)/i.test(plain)) return true;
  return /\p{Nd}/u.test(plain) && !plain.replace(VALUE_PARTS, "") && !/^(0|[1-9]\d{0,10})$/.test(cell);
}

function save(name, parts, type) {
  const href = URL.createObjectURL(new Blob(parts, { type }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  // Some browsers read it only once the user has chosen a folder.
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

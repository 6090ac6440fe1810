"""Write the core's Unicode tables from those of tests/reference. A test checks that they agree."""

import runpy
import textwrap
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PAGE = 256
HEADING = "/* Written by scripts/make_tables.py. NOTICE credits the data. */"


def wrapped(items):
    return textwrap.fill(", ".join(map(str, items)), 200).replace(", ", ",")


def paged(name, table, cell, spell):
    """A table of all code points as its distinct pages, and the page for each run of them."""
    pages = {}
    index = [pages.setdefault(table[i : i + PAGE], len(pages)) for i in range(0, len(table), PAGE)]
    yield f"{cell} {name}_PAGE_OF[] = {{\n{wrapped(index)}}};"
    yield f"{cell} {name}_PAGES[][{PAGE}] = {{"
    yield from (f"{{{spell(page)}}}," for page in pages)
    yield "};"


def kind_tables():
    tables = runpy.run_path(str(ROOT / "tests/reference/kinds.py"))
    yield f'const char UNICODE_VERSION[] = "{tables["UNICODE_VERSION"]}";'
    for name, table in {"KIND": tables["KINDS"], "FAMILY": tables["FAMILIES"]}.items():
        yield from paged(name, table, "const uint8_t", lambda page: f'"{page.decode()}"')
    radicals = tables["RADICALS"]
    ideographs = [radicals.get(point, point) for point in range(min(radicals), max(radicals) + 1)]
    yield f"enum {{ FIRST_RADICAL = {min(radicals)}, N_RADICALS = {len(ideographs)} }};"
    yield f"static const uint32_t IDEOGRAPHS[] = {{\n{wrapped(ideographs)}}};"


def fold_tables():
    """The versions' pages lie end to end. A cell is the number of a row in FOLDS."""
    versions = runpy.run_path(str(ROOT / "tests/reference/folds.py"))["FOLDS"].values()
    row_of, table = {}, []
    for classes, plain, simplified in versions:
        unfolded = {c: row_of.setdefault((c, ""), len(row_of)) for c in sorted(set(classes))}
        cells = [unfolded[letter] for letter in classes]
        for point, form in simplified.items():
            row = classes[point], plain.get(point, chr(point)) + form
            cells[point] = row_of.setdefault(row, len(row_of))
        table += cells
    rows, folded = [], ""
    for letter, forms in row_of:
        rows.append(f"{{{letter},{len(forms) // 2},{len(folded)}}}")
        folded += forms
    yield from paged("FOLD", tuple(table), "static const uint16_t", wrapped)
    yield f"static const Fold FOLDS[] = {{\n{wrapped(rows)}}};"
    yield f"static const uint32_t FOLDED[] = {{\n{wrapped(map(ord, folded))}}};"


def headers():
    return {
        ROOT / "core/src" / name: "\n".join([HEADING, *lines, ""])
        for name, lines in {"kind_tables.h": kind_tables(), "fold_tables.h": fold_tables()}.items()
    }


if __name__ == "__main__":
    for path, text in headers().items():
        path.write_text(text, "ascii", newline="\n")

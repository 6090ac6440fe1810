"""Builds the compiled core from every C file under core/src and src/cijie/native.

scripts/bundling.py chooses the models, and all else is in pyproject.toml.
The C holds no copy of a constant or a Unicode table: it includes a header made from the Python.
"""

import ast
import json
import runpy
from contextlib import suppress
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

PACKAGE = Path("src/cijie")
# Each public upper-case int or ASCII str that these assign becomes a macro of the same name.
CONSTANTS = [
    "text/gaps.py",
    "text/confidence.py",
    "text/dictionary.py",
    "text/links.py",
    "text/matching.py",
    "text/rules.py",
    "text/search.py",
    "text/terms.py",
    "text/units.py",
    "models/window/weights.py",
    "models/window/lookup.py",
    "models/tagger/weights.py",
    "models/keywords/classes.py",
    "models/keywords/reference.py",
    "models/keywords/weights.py",
]
PAGE = 256


def constants():
    """Only the assignments are run, since a build has none of the modules' dependencies."""
    values = {}
    for name in CONSTANTS:
        for statement in ast.parse((PACKAGE / name).read_bytes()).body:
            if isinstance(statement, ast.Assign):
                with suppress(NameError):
                    exec(ast.unparse(statement), values)
    return values


def macros():
    for name, value in constants().items():
        if name.isupper() and name[0] != "_":
            if isinstance(value, int):
                yield f"#define {name} ({value})"
            elif isinstance(value, str) and value.isascii():
                yield f"#define {name} {json.dumps(value)}"


def paged(name, table, cell="uint8_t"):
    """A table of all code points as its distinct pages, and the page for each run of them."""
    pages = {}
    index = [pages.setdefault(table[i : i + PAGE], len(pages)) for i in range(0, len(table), PAGE)]
    yield f"const {cell} {name}_PAGE_OF[] = {{{','.join(map(str, index))}}};"
    yield f"const {cell} {name}_PAGES[][{PAGE}] = {{"
    yield from (f"{{{','.join(map(str, page))}}}," for page in pages)
    yield "};"


def unicode_tables():
    tables = runpy.run_path(str(PACKAGE / "text/kinds.py"))
    yield from paged("KIND", tables["KINDS"])
    yield from paged("FAMILY", tables["FAMILIES"])
    radicals = tables["RADICALS"]
    ideographs = [radicals.get(point, point) for point in range(min(radicals), max(radicals) + 1)]
    yield f"enum {{ FIRST_RADICAL = {min(radicals)}, N_RADICALS = {len(ideographs)} }};"
    yield f"static const uint32_t IDEOGRAPHS[] = {{{','.join(map(str, ideographs))}}};"


def fold_tables():
    """What native/terms.c folds by, and the question words, each packed into one number."""
    versions = runpy.run_path(str(PACKAGE / "text/folds.py"))["FOLDS"].values()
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
        rows.append((letter, len(forms) // 2, len(folded)))
        folded += forms
    words = constants()["QUESTION_WORDS"].split()
    keys = [sum(ord(character) << 21 * i for i, character in enumerate(word)) for word in words]
    yield from paged("FOLD", tuple(table), "uint16_t")
    yield "static const Fold FOLDS[] = {"
    yield from (f"{{{letter},{length},{at}}}," for letter, length, at in rows)
    yield "};"
    yield f"static const uint32_t FOLDED[] = {{{','.join(str(ord(c)) for c in folded)}}};"
    yield f"static const uint64_t QUESTIONS[] = {{{','.join(map(str, keys))}}};"
    yield f"static const uint64_t QUESTION_STARTS = {sum({1 << key % 64 for key in keys})}u;"


class BuildCore(build_ext):
    def build_extension(self, extension):
        folder = Path(self.build_temp)
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "constants.h").write_text("\n".join([*macros(), ""]))
        (folder / "unicode_tables.h").write_text("\n".join([*unicode_tables(), ""]))
        (folder / "fold_tables.h").write_text("\n".join([*fold_tables(), ""]))
        extension.include_dirs.append(str(folder))
        # Some Pythons build extensions at -O2, which leaves the loops unvectorised.
        is_msvc = self.compiler.compiler_type == "msvc"
        flags = ["/std:c11", "/utf-8"] if is_msvc else ["-std=c11", "-O3", "-fvisibility=hidden"]
        if self.compiler.compiler_type == "mingw32":
            # GCC for Windows does not align the stack for AVX, and spills as if it did.
            flags.append("-Wa,-muse-unaligned-vector-move")
        extension.extra_compile_args[:0] = flags
        super().build_extension(extension)


def files(*patterns):
    return sorted(path.as_posix() for pattern in patterns for path in Path().glob(pattern))


core = Extension(
    "cijie.native._core",
    sources=files("core/src/*.c", "src/cijie/native/*.c"),
    include_dirs=["core/src"],
    depends=files("core/src/*.h", "src/cijie/native/*.h", "src/cijie/text/*.*"),
    # Without a compiler the install still succeeds, and runs on the reference.
    optional=True,
)

bundling = runpy.run_path("scripts/bundling.py")
commands = {"build_ext": BuildCore, **bundling["COMMANDS"]}
setup(ext_modules=[core], cmdclass=commands, **bundling["ARGUMENTS"])

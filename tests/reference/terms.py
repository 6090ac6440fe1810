"""The terms that a search index holds. Twin: terms.c. docs/search.md gives the reasons.

An *atom* is an ideograph, a run of letters or a run of digits. Each takes one position, and no
model or dictionary has a say in them. Every other term is a part of an atom, or several in a row.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from cijie.engine import TERMS_VERSION
from cijie.text.gaps import SCORE_SCALE
from cijie.text.tokens import Term
from reference.cutter import Cut, Cutter
from reference.folds import FOLDS

MAX_TERM_CHARACTERS = 64
SURE_CUT = 5 * SCORE_SCALE
"""Two neighbours make a term unless the model gives more than these log-odds for a cut."""
QUESTION_WORDS = (
    "什么 为什么 怎么 怎样 如何 为何 何时 多少 谁 哪 哪里 哪儿 哪些 哪个 哪一 哪年 哪种"
)
"""Rare in documents, these would rank high in a query. They give only their atoms."""

# Terms hold only letters and digits, so these stand for the signs that matter.
PLUS_PLUS, SHARP, BETWEEN_NUMBERS = "pp", "sharp", "x"

# Taiwan writes 计划 as 計畫, but 畫 is 画 elsewhere, even in 設計畫面. After these it is both.
_BEFORE_PLAN = "計規企策籌"

# These two read classes. A short prefix is one atom with its word, so that Wi-Fi is wifi.
_ATOM = re.compile(
    r"""[hn]m* | d[dm]*+ (?:,ddd(?!d)m*)*
      | [lu]\#(?![lud]) | (?<!=) [lu]{1,2} = [lu][lum]*+ (?![=+])
      | [lu][lum]*+ (?:\+\+)?""",
    re.VERBOSE,
)
_PART = re.compile(r"um*l[lm]*|l[lm]*|(?:um*+(?!l))+")


class Atom(NamedTuple):
    text: str
    start: int
    end: int
    kind: str
    """h for an ideograph, l for letters, d for a number."""
    parts: Sequence[tuple[str, int, int]]
    """get, user and name of getUserName, notepad of Notepad++, or 划 for the 畫 of 計畫."""
    is_coupled: bool
    """It makes one code with the atom before it, as in N95, well-known and 3.14."""


def find_atoms(text: str, fold_script: bool, version: int = TERMS_VERSION) -> Iterator[Atom]:
    table, plain, simplified = FOLDS[version]
    classes, folds = text.translate(table), simplified if fold_script else plain

    def spell(start: int, end: int) -> str:
        kept = (text[at] for at in range(start, end) if classes[at] in "hludn")
        return "".join(kept).translate(folds)

    code_end = -2
    for match in _ATOM.finditer(classes):
        start, end = match.span()
        if classes[start] == "h":
            is_plan = text[start] == "畫" and start and text[start - 1] in _BEFORE_PLAN
            others = [("划", start, end)] if is_plan and fold_script and version > 1 else []
            yield Atom(text[start].translate(folds), start, end, "h", others, False)
            code_end = -2
            continue
        kind = "l" if classes[start] in "lu" else "d"
        parts = [
            (spell(*part.span()), *part.span())
            for part in _PART.finditer(classes, start, end)
            if part.span() != (start, end)
        ]
        yield Atom(
            spell(start, end) + {"+": PLUS_PLUS, "#": SHARP}.get(classes[end - 1], ""),
            start,
            end,
            kind,
            [part for part in parts if len(part[0]) > 1],
            start == code_end or (start == code_end + 1 and classes[code_end] in "-="),
        )
        code_end = end


def joined(atoms: Sequence[Atom]) -> str:
    """The term that these neighbours make."""
    later = (BETWEEN_NUMBERS * (a.kind == b.kind == "d") + b.text for a, b in pairwise(atoms))
    return (atoms[0].text + "".join(later))[:MAX_TERM_CHARACTERS]


def _read_terms(cut: Cut, fold_script: bool, version: int) -> Iterator[Term]:
    """At each position: the atom, its parts, its pair with the next, and the words from there."""
    atoms = list(find_atoms(cut.text, fold_script, version))
    scores = memoryview(cut.gaps).cast("h")
    starts = [atom.start for atom in atoms]
    word_ends: list[list[int]] = [[] for _ in atoms]
    asking: set[int] = set()
    for start, end in cut.tokens:
        first, last = bisect_left(starts, start), bisect_left(starts, end)
        if first < last and joined(atoms[first:last]) in QUESTION_WORDS.split():
            asking.update(range(first, last))
        elif first < last:
            word_ends[first].append(last)

    for position, atom in enumerate(atoms):
        itself = (joined([atom]), atom.start, atom.end)
        # A Chinese word is worth about four terms, so a Latin word or a number needs more than two.
        parts = atom.parts if atom.kind == "h" else atom.parts or [itself]
        for text, start, end in (itself, *parts):
            yield Term(text[:MAX_TERM_CHARACTERS], start, end, position)
        ends = word_ends[position]
        if position + 1 < len(atoms) and asking.isdisjoint((position, position + 1)):
            after = atoms[position + 1]
            if after.is_coupled or (after.start == atom.end and scores[atom.end] <= SURE_CUT):
                ends = [position + 2, *ends]
                for other, _, end in after.parts if after.kind == "h" else ():
                    yield Term(atom.text + other, atom.start, end, position)
        for end in ends:
            yield Term(joined(atoms[position:end]), atom.start, atoms[end - 1].end, position)


def locate_terms(
    cutter: Cutter, text: str, fold_script: bool, version: int = TERMS_VERSION, /
) -> list[Term]:
    return list(_read_terms(cutter.cut([text], True)[0], fold_script, version))


def terms(
    cutter: Cutter, text: str, fold_script: bool, version: int = TERMS_VERSION, /
) -> list[str]:
    return [term.text for term in locate_terms(cutter, text, fold_script, version)]

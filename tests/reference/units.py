"""The units that models see, and the gaps that they decide. Twin: units.c."""

import re

import numpy as np
from numpy.typing import NDArray

from cijie.text.gaps import CUT, JOIN
from cijie.text.units import DIGITS, FOUR_DIGITS, LETTERS, ONE_LETTER, SPACE, Units
from reference.kinds import FAMILIES, KINDS, RADICALS

_SIGNS = ",-/:~，－／：～∶—"
_FULL_STOPS = ".．﹒"

# Matched against the kinds of a text. Every grapheme cluster lies inside one unit.
_UNIT = re.compile(
    rb"""(?!o[^mzk])                # most units are one plain character: skip them quickly
    (?: s+
      | q* (?: l (?:[lmz]|[aq](?=l))*+ | d+ | rr | [^s] ) (?:[mzk]|(?<=z)p)*+
    )""",
    re.VERBOSE,
)


def find_units(text: str) -> Units:
    points = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4").copy()
    for at in np.flatnonzero((points >= min(RADICALS)) & (points <= max(RADICALS))):
        points[at] = RADICALS.get(int(points[at]), points[at])
    kinds = np.frombuffer(KINDS, np.uint8)[points]
    is_start = np.ones(len(text) + 1, bool)
    for match in _UNIT.finditer(kinds.tobytes()):
        is_start[match.start() + 1 : match.end()] = False
    offsets = np.flatnonzero(is_start)
    lengths = np.diff(offsets)
    first_points, first_kinds = points[offsets[:-1]], kinds[offsets[:-1]]

    symbols = first_points.copy()
    is_letters, is_digits = first_kinds == ord("l"), first_kinds == ord("d")
    symbols[first_kinds == ord("s")] = ord(SPACE)
    symbols[is_letters] = np.where(lengths[is_letters] == 1, ord(ONE_LETTER), ord(LETTERS))
    symbols[is_digits] = np.where(lengths[is_digits] == 4, ord(FOUR_DIGITS), ord(DIGITS))

    forced = np.zeros(len(offsets), np.int16)
    stands_alone = _among(first_kinds, "sprc") | (kinds[offsets[1:] - 1] == ord("k"))
    alone = np.flatnonzero(stands_alone)
    forced[alone] = forced[alone + 1] = forced[[0, -1]] = CUT
    is_number = is_digits & ~stands_alone
    between = np.flatnonzero(is_number[:-2] & is_number[2:] & (lengths[1:-1] == 1)) + 1
    separators = between[_is_number_separator(between, first_points, lengths)]
    forced[separators] = forced[separators + 1] = JOIN
    signs = between[_among(first_points[between], _SIGNS)]
    return Units(symbols, offsets, forced, np.union1d(signs, _name_dots(points, offsets, forced)))


def _name_dots(
    points: NDArray[np.uint32], offsets: NDArray[np.int64], forced: NDArray[np.int16]
) -> NDArray[np.int64]:
    """The dots between two parts of a name. A full stop is one only between ideographs."""
    families = np.frombuffer(FAMILIES, np.uint8)[points]
    is_open = (forced[:-1] == 0) & (forced[1:] == 0) & (np.diff(offsets) == 1)
    dots = np.flatnonzero(is_open & (families[offsets[:-1]] == ord("N")))
    before, after = families[offsets[dots] - 1], families[offsets[dots] + 1]
    is_in_name = np.where(
        _among(points[offsets[dots]], _FULL_STOPS),
        _among(before, "H") & _among(after, "H"),
        _among(before, "HAK") & _among(after, "HAK"),
    )
    return dots[is_in_name]


def _is_number_separator(
    between: NDArray[np.int64], points: NDArray[np.uint32], lengths: NDArray[np.int64]
) -> NDArray[np.bool_]:
    """Which of these units between digits are a decimal point or a thousands comma."""
    sign, next_digit = points[between], points[between + 1]
    # Between half-width digits, a full-width comma is the sentence's and not the number's.
    is_comma = (sign == ord(",")) | ((sign == ord("，")) & (next_digit >= ord("０")))
    is_grouped = (lengths[between - 1] <= 3) & (lengths[between + 1] == 3)
    return np.asarray(_among(sign, ".．") | (is_comma & is_grouped))


def _among(values: NDArray[np.unsignedinteger], characters: str) -> NDArray[np.bool_]:
    found: NDArray[np.bool_] = (values[:, None] == [ord(c) for c in characters]).any(axis=1)
    return found

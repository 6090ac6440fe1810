"""The edits that dictionary entries make to the gaps. Twin: matching.c."""

from collections.abc import Iterable, Iterator

from cijie.text.dictionary import FIRM, HARD, SOFT
from cijie.text.gaps import CUT, JOIN, SCORE_SCALE, Span
from reference.dictionary import Dictionary
from reference.kinds import KINDS

# A soft entry yields where the model gives these log-odds against a cut at its edge, or for a cut
# inside it. Chosen on dev with benchmarks/dictionary.py.
SOFT_EDGE, SOFT_INSIDE = 1 * SCORE_SCALE, 1 * SCORE_SCALE
FIRM_EDGE = 2 * SCORE_SCALE
"""A firm entry yields only at an edge, to these log-odds."""
MIN_FIRM_CHARACTERS = 2
"""A shorter firm entry could only split a word, and is ignored."""


def apply_dictionaries(
    text: str, gaps: bytearray, dictionaries: Iterable[tuple[int, Dictionary]]
) -> list[Span]:
    """Apply each one's leftmost, longest entries outside earlier matches. Returns the matches."""
    scores, is_taken, matches = memoryview(gaps).cast("h"), bytearray(len(text)), []
    for strength, dictionary in dictionaries:
        for start in range(len(text) if dictionary else 0):
            if is_taken[start]:
                continue
            for end, splits in entries_at(dictionary, text, scores, start, len(text)):
                cuts = [start, *(at for at in splits if _spares_graphemes(text, at)), end]
                if not any(is_taken[start:end]) and _holds(strength, scores, cuts):
                    _edit(strength, scores, cuts)
                    is_taken[start:end] = b"\1" * (end - start)
                    matches.append((start, end))
                    break
    return matches


def entries_at(
    dictionary: Dictionary, text: str, scores: memoryview, start: int, limit: int
) -> Iterator[tuple[int, list[int]]]:
    """As `Dictionary.starting_at`, for the entries whose edges the rules allow."""
    if _can_end_entry(text, scores, start):
        for end, splits in dictionary.starting_at(text, start, limit):
            if _can_end_entry(text, scores, end):
                yield end, splits


def _can_end_entry(text: str, scores: memoryview, at: int) -> bool:
    """No rule joins this gap, and it is not inside a run of letters and digits."""
    if scores[at] in (CUT, JOIN):
        return scores[at] == CUT
    return not (KINDS[ord(text[at - 1])] in b"ld" and KINDS[ord(text[at])] in b"ld")


def _spares_graphemes(text: str, at: int) -> bool:
    return KINDS[ord(text[at])] not in b"mzkr" and KINDS[ord(text[at - 1])] not in b"zq"


def _holds(strength: int, scores: memoryview, cuts: list[int]) -> bool:
    start, end = cuts[0], cuts[-1]
    if strength == HARD:
        return True
    if strength == FIRM:
        return end - start >= MIN_FIRM_CHARACTERS and min(scores[start], scores[end]) > -FIRM_EDGE
    return all(
        scores[at] > -SOFT_EDGE if at in cuts else scores[at] < SOFT_INSIDE or scores[at] == CUT
        for at in range(start, end + 1)
    )


def _edit(strength: int, scores: memoryview, cuts: list[int]) -> None:
    for at in range(cuts[0], cuts[-1] + 1):
        if strength != SOFT or scores[at] == CUT:
            scores[at] = CUT if at in cuts else JOIN
        elif (scores[at] > 0) != (at in cuts):
            # The model's own score stays where it agrees, and so does its confidence.
            scores[at] = 1 if at in cuts else -1

"""Joining the personal names that a teacher splits.

A corpus with few names cannot show that its standard keeps them whole, so the teacher follows the
other corpora. A tagger finds the parts, and the student learns them as one word.
"""

from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cijie.errors import CijieError
from cijie.models.tagger.tagsets import PKU
from cijie.segmenter import Segmenter
from cijie.text.gaps import SCORE_SCALE
from cijie.training.recipe import Teacher, WindowRecipe
from cijie.training.stream import Stream

_JOINED_SCORE = -4 * SCORE_SCALE


def check_name_settings(recipe: WindowRecipe, criteria: list[str]) -> None:
    teacher = recipe.teacher
    if not teacher or not teacher.model or not teacher.whole_names:
        return
    if not Path(teacher.tagger, "config.json").is_file() or set(teacher.whole_names) - {*criteria}:
        raise CijieError(
            "teacher.whole_names needs a tagger's folder in teacher.tagger, "
            f"and criteria among {', '.join(criteria)}"
        )


def join_names(stream: Stream, scores: NDArray[Any], teacher: Teacher, criterion: str) -> None:
    if criterion in teacher.whole_names:
        tagger = Segmenter(tagger=Path(teacher.tagger))
        scores[gaps_in_names(stream, scores > 0, tagger)] = _JOINED_SCORE


def gaps_in_names(stream: Stream, cuts: NDArray[np.bool_], tagger: Segmenter) -> list[int]:
    """The units at which a given name follows a family name of one character."""
    gaps: list[int] = []
    line: list[tuple[int, str]] = []
    for start, end in pairwise([*np.flatnonzero(cuts).tolist(), len(stream) - 1]):
        if word := stream.text[stream.offsets[start] : stream.offsets[end]].strip():
            line.append((start, word))
        elif line:
            tags = tagger.tag_words([word for _, word in line], PKU)
            for ((first, family), (at, given)), pair in zip(
                pairwise(line), pairwise(tags), strict=True
            ):
                is_name = pair == ("nr", "nr") and len(family) == 1 and len(given) <= 2
                # A given name cannot begin the next name too.
                if is_name and gaps[-1:] != [first]:
                    gaps.append(at)
            line = []
    return [at for at in gaps if stream.is_open[at]]

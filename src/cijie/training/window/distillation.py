"""A teacher's scores for the training text under every criterion, and for raw text.

BERT is too slow to label it all. So a window net labels everything, and the whole teacher is asked
about the clauses where that net is least certain, each under one criterion. Its answers carry over
to the criteria that had made the same choice.
"""

from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from cijie import engine
from cijie.errors import CijieError
from cijie.models.loading import load_model
from cijie.models.store import find_model, read_model
from cijie.models.window.lookup import Indices
from cijie.training.data import TrainingData
from cijie.training.recipe import Teacher, WindowRecipe
from cijie.training.sources import thin
from cijie.training.stream import Stream, bounds, stream_of_words
from cijie.training.window.answers import AnswerBook, Answers
from cijie.training.window.uncertainty import Clauses

# A shorter entry of a word list is a word, and not a title.
_TITLE_LENGTHS = range(4, 13)


@dataclass(frozen=True)
class Lessons:
    criteria: Indices
    """The student's criteria that the teacher knows."""
    raw_streams: list[Stream]
    """Raw text, with the teacher's cuts."""
    raw_homes: NDArray[np.uint8]
    """For each unit of raw text, the criterion under which it is learned."""
    scores: NDArray[np.int16]
    """[criterion, unit of the gold and raw streams]: the score of the gap before it."""

    def raw_criteria(self, units: Indices) -> Indices:
        return self.raw_homes[units].astype(np.int64)


class _Guesser:
    """The window net that labels what the teacher is not asked."""

    def __init__(self, model: str) -> None:
        stored = read_model(find_model(model))
        self.criteria: list[str] = list(stored.config["criteria"])
        self.default_criterion: str = stored.config["default_criterion"]
        has_window = "window.vocabulary" in stored.tensors
        self._scorer = engine.window_net(stored) if has_window else load_model(model)[1]

    def label(self, stream: Stream, criterion: str) -> NDArray[np.int16]:
        index = self.criteria.index(criterion)
        return np.frombuffer(self._scorer.score(stream.text, index), np.int16)[stream.offsets]


def teach(recipe: WindowRecipe, data: TrainingData, gold: Sequence[Stream], work: Path) -> Lessons:
    teacher = recipe.teacher
    if not teacher or not teacher.model:
        return Lessons(np.zeros(0, np.int64), [], np.zeros(0, np.uint8), np.zeros((0, 0), np.int16))
    book = AnswerBook(teacher.model, Path(teacher.answers or work / "answers"))
    guesser = _Guesser(teacher.student or teacher.model)
    taught = [name for name in data.criteria if name in guesser.criteria]
    asked = [
        name for name in teacher.criteria or taught if name in taught and name in book.criteria
    ]
    if not asked:
        raise CijieError(
            f"the teacher {teacher.model} knows none of these criteria: "
            'add --set teacher.model="" to train without it'
        )

    lines = [*chain(*data.raw.values()), *_titles(data, teacher.titles_per_list)]
    answered, sure = _consult(book, stream_of_words(lines), guesser, teacher, asked)
    # A row is learned under one criterion, so clauses of one criterion lie together.
    groups = [(name, [c for c in answered if book.answers[c][0] == name]) for name in asked]
    groups += [(name, sure[turn :: len(asked)]) for turn, name in enumerate(asked)]
    groups = [(name, clauses) for name, clauses in groups if clauses]
    raw = [stream_of_words(clauses) for _, clauses in groups]

    edges = bounds([*gold, *raw])
    scores = np.zeros((len(gold), edges[-1]), np.int16)
    for name in taught:
        labels = [guesser.label(stream, name) for stream in (*gold, *raw)]
        scores[data.criteria.index(name)] = np.concatenate(labels)
    homes = [data.criteria.index(name) for name, _ in groups]
    for index, (home, (_, clauses)) in enumerate(zip(homes, groups, strict=True)):
        own = scores[:, edges[len(gold) + index] : edges[len(gold) + index + 1]]
        answers = _laid_out(clauses, book.answers)[raw[index].offsets]
        # What the teacher corrects is mostly a new word, which holds under every criterion that
        # made the same choice there.
        is_carried = ~np.isnan(answers) & ((own > 0) == (own[home] > 0))
        np.copyto(own, np.nan_to_num(answers).astype(np.int16), where=is_carried)
        raw[index] = replace(raw[index], cuts=own[home] > 0)
    raw_homes = np.repeat(np.array(homes, np.uint8), list(map(len, raw)))
    return Lessons(np.array(list(map(data.criteria.index, taught))), raw, raw_homes, scores)


def _titles(data: TrainingData, n_per_list: int) -> Iterable[str]:
    """Short, bare strings, as queries and headings are and the lines of a corpus are not."""
    for own in data.lists.general.values() if n_per_list else ():
        yield from thin([word for word in own.words if len(word) in _TITLE_LENGTHS], n_per_list)


def _consult(
    book: AnswerBook, raw: Stream, guesser: _Guesser, teacher: Teacher, criteria: list[str]
) -> tuple[list[str], list[str]]:
    """The clauses that the teacher has answered, and some that the guesser is sure of.

    An uncertain clause that is not asked about is left out, since the student would only learn a
    guess. Sure ones cost the teacher nothing, and keep the student from thinking all text hard.
    """
    clauses = Clauses(raw)
    every = dict.fromkeys(clauses.texts(clauses.every()))
    wanted, sure = [clause for clause in every if clause not in book.answers], set()
    if 0 < teacher.max_units < len(raw):
        guesses = guesser.label(raw, guesser.default_criterion)
        spent = sum(len(clause) for clause in every if clause in book.answers)
        uncertain = clauses.texts(clauses.uncertain(guesses))
        wanted = _first_new(uncertain, book.answers, teacher.max_units - spent)
        n_sure = round(teacher.sure_ratio * teacher.max_units)
        sure = set(_first_new(clauses.texts(clauses.sure(guesses)), book.answers, n_sure))
    book.ask(wanted, criteria)
    return [c for c in every if c in book.answers], [c for c in every if c in sure]


def _first_new(clauses: Iterable[str], known: Container[str], n_characters: int) -> list[str]:
    new = [clause for clause in dict.fromkeys(clauses) if clause not in known]
    return new[: np.cumsum([len(clause) for clause in new]).searchsorted(n_characters, "right")]


def _laid_out(clauses: list[str], answers: Answers) -> NDArray[np.float32]:
    """The teacher's score before each character of `stream_of_words(clauses)`, or NaN."""
    scores = np.full(sum(map(len, clauses)) + len(clauses) + 2, np.nan, np.float32)
    start = 1
    for clause in clauses:
        if clause in answers:
            scores[start + 1 : start + len(clause)] = answers[clause][1]
        start += len(clause) + 1
    return scores

"""A teacher's scores for the training text under every criterion, and for raw text.

BERT is too slow to label it all. So window nets label everything, and the whole teacher is asked
about the clauses where they are least certain, each under one criterion. Its answers carry over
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
from cijie.text.gaps import MAX_SCORE, SCORE_SCALE
from cijie.training.data import TrainingData
from cijie.training.recipe import Teacher, WindowRecipe
from cijie.training.sources import thin
from cijie.training.stream import Stream, bounds, stream_of_words
from cijie.training.window.answers import AnswerBook, Answers
from cijie.training.window.names import join_names
from cijie.training.window.uncertainty import Clauses

# A shorter entry of a word list is a word, and not a title.
_TITLE_LENGTHS = range(4, 13)
_GIVEN_SCORE = 5 * SCORE_SCALE


@dataclass(frozen=True)
class Lessons:
    criteria: Indices
    """The student's criteria that the teacher knows."""
    raw_streams: list[Stream]
    """Raw text, with the cuts that the lexicon counts."""
    raw_homes: NDArray[np.uint8]
    """For each unit of raw text, the criterion under which it is learned."""
    scores: NDArray[np.int16]
    """[criterion, unit of the gold and raw streams]: the score of the gap before it."""

    def raw_criteria(self, units: Indices) -> Indices:
        return self.raw_homes[units].astype(np.int64)


class _Committee:
    """The window nets that label what the teacher is not asked, by the mean of their scores."""

    def __init__(self, models: Sequence[str]) -> None:
        self._members = []
        for model in models:
            stored = read_model(find_model(model))
            has_window = "window.vocabulary" in stored.tensors
            scorer = engine.window_net(stored) if has_window else load_model(model).scorer
            self._members.append((scorer, list(stored.config["criteria"])))

    def knows(self, criterion: str) -> bool:
        return all(criterion in criteria for _, criteria in self._members)

    def label(self, stream: Stream, criterion: str) -> NDArray[np.int16]:
        total = np.zeros(len(stream), np.int32)
        for scorer, criteria in self._members:
            gaps = scorer.score(stream.text, criteria.index(criterion))
            total += np.frombuffer(gaps, np.int16)[stream.offsets]
        return (total // len(self._members)).astype(np.int16)


def teach(recipe: WindowRecipe, data: TrainingData, gold: Sequence[Stream], work: Path) -> Lessons:
    teacher = recipe.teacher
    if not teacher or not teacher.model:
        return Lessons(np.zeros(0, np.int64), [], np.zeros(0, np.uint8), np.zeros((0, 0), np.int16))
    book = AnswerBook(teacher.model, Path(teacher.answers or work / "answers"))
    committee = _Committee(teacher.students or [teacher.model])
    taught = [name for name in data.criteria if committee.knows(name)]
    # The teacher's name for each criterion under which it is asked.
    named = teacher.criteria or {name: name for name in taught}
    asked = {own: name for own, name in named.items() if own in taught and name in book.criteria}
    if unknown := teacher.criteria.keys() - asked.keys():
        raise CijieError(
            f"teacher.criteria: {', '.join(sorted(unknown))} must be among {', '.join(taught)}, "
            f"each with one of the teacher's {', '.join(book.criteria)}"
        )
    if not asked:
        raise CijieError(
            f"the teacher {teacher.model} knows none of these criteria: "
            'add --set teacher.model="" to train without it'
        )

    lines = [*chain(*data.raw.values()), *_titles(data, teacher.titles_per_list)]
    answered, guessed = _consult(book, stream_of_words(lines), committee, teacher, asked)
    # A row is learned under one criterion, so clauses of one criterion lie together.
    groups = [(own, [c for c in answered if book.answers[c][0] == asked[own]]) for own in asked]
    groups = [(name, clauses) for name, clauses in groups if clauses]
    first, n_answered = next(iter(asked)), len(groups)
    given = {"".join(words): (asked[first], _as_scores(words)) for words in data.taught_lines}
    groups.append((first, list(given)))
    sharing = [first] if teacher.counts_as_gold else list(asked)
    groups += [(name, guessed[turn :: len(sharing)]) for turn, name in enumerate(sharing)]
    groups = [(name, clauses) for name, clauses in groups if clauses]
    raw = [stream_of_words(clauses) for _, clauses in groups]

    edges = bounds([*gold, *raw])
    scores = np.zeros((len(gold), edges[-1]), np.int16)
    for name in taught:
        labels = [committee.label(stream, name) for stream in (*gold, *raw)]
        if not teacher.students:  # They have learned to join names.
            for stream, label in zip((*gold, *raw), labels, strict=True):
                join_names(stream, label, teacher, name)
        scores[data.criteria.index(name)] = np.concatenate(labels)
    homes = [data.criteria.index(name) for name, _ in groups]
    for index, (home, (name, clauses)) in enumerate(zip(homes, groups, strict=True)):
        own = scores[:, edges[len(gold) + index] : edges[len(gold) + index + 1]]
        answers = _laid_out(clauses, book.answers | given)[raw[index].offsets]
        answers = np.where(np.isnan(answers), own[home], answers)
        if index < n_answered:
            join_names(raw[index], answers, teacher, name)
        # What the teacher corrects is mostly a new word, so a criterion that made the same choice
        # moves as far. One that was far surer, as its standard differs there, keeps its choice.
        moved = own + (answers - own[home]) * ((own > 0) == (own[home] > 0))
        own[:] = moved.clip(-MAX_SCORE, MAX_SCORE)
        counted = homes[0] if teacher.counts_as_gold else home
        raw[index] = replace(raw[index], cuts=own[counted] > 0)
    raw_homes = np.repeat(np.array(homes, np.uint8), list(map(len, raw)))
    return Lessons(np.array(list(map(data.criteria.index, taught))), raw, raw_homes, scores)


def _titles(data: TrainingData, n_per_list: int) -> Iterable[str]:
    """Short, bare strings, as queries and headings are and the lines of a corpus are not."""
    for own in data.lists.general.values() if n_per_list else ():
        yield from thin([word for word in own.words if len(word) in _TITLE_LENGTHS], n_per_list)


def _consult(
    book: AnswerBook, raw: Stream, committee: _Committee, teacher: Teacher, asked: dict[str, str]
) -> tuple[list[str], list[str]]:
    """The clauses that the teacher has answered, and some that are left to the committee.

    Those cost the teacher nothing, and keep the student from thinking that all text is hard.
    """
    clauses = Clauses(raw)
    every = dict.fromkeys(clauses.texts(clauses.every()))
    wanted, guessed = [clause for clause in every if clause not in book.answers], set()
    if 0 < teacher.max_units < len(raw):
        guesses = committee.label(raw, next(iter(asked)))
        usable = (clause for clause, (name, _) in book.answers.items() if name in asked.values())
        spent = sum(len(clause) for clause in usable if clause in every)
        uncertain = clauses.texts(clauses.uncertain(guesses))
        wanted = _first_new(uncertain, book.answers, teacher.max_units - spent)
        # One net's guess teaches nothing where it is uncertain, but several err less than any one.
        left = clauses.every() if len(teacher.students) > 1 else clauses.sure(guesses)
        shuffled = clauses.texts(np.random.default_rng(0).permutation(left))
        n_guessed = round(teacher.guessed_ratio * teacher.max_units)
        guessed = set(_first_new(shuffled, {*book.answers, *wanted}, n_guessed))
    book.ask(wanted, list(asked.values()))
    return [c for c in every if c in book.answers], [c for c in every if c in guessed]


def _first_new(clauses: Iterable[str], known: Container[str], n_characters: int) -> list[str]:
    new = [clause for clause in dict.fromkeys(clauses) if clause not in known]
    return new[: np.cumsum([len(clause) for clause in new]).searchsorted(n_characters, "right")]


def _as_scores(words: list[str]) -> list[int]:
    is_cut = [place == 0 for word in words for place in range(len(word))]
    return [_GIVEN_SCORE if cut else -_GIVEN_SCORE for cut in is_cut[1:]]


def _laid_out(clauses: list[str], answers: Answers) -> NDArray[np.float32]:
    """The teacher's score before each character of `stream_of_words(clauses)`, or NaN."""
    scores = np.full(sum(map(len, clauses)) + len(clauses) + 2, np.nan, np.float32)
    start = 1
    for clause in clauses:
        if clause in answers:
            scores[start + 1 : start + len(clause)] = answers[clause][1]
        start += len(clause) + 1
    return scores

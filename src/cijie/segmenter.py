"""The public object: a model's scores, edited by the rules and dictionaries, read off as tokens."""

import functools
import os
import re
import threading
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import islice, zip_longest
from typing import TYPE_CHECKING, Any, TypeVar

from cijie.dictionaries.reading import stream_entries
from cijie.engine import Cutter, Dictionary, locate_terms, terms
from cijie.errors import CijieError
from cijie.models.bundled_models import BUNDLED, default_model, unknown_criterion
from cijie.models.companions import ENTITIES, TAGGER, find_companion, named_companion, portable_name
from cijie.models.loading import ModelInfo, load_model
from cijie.native._core import write_tokens
from cijie.text.dictionary import (
    FIRM,
    HARD,
    SOFT,
    Entry,
    clean_entries,
    fingerprint,
    from_plain_data,
    to_plain_data,
)
from cijie.text.patterns import compile_patterns, find_spans
from cijie.text.several import check_several, not_a_text
from cijie.text.tokens import Entity, TaggedToken, Term, Token

if TYPE_CHECKING:
    from cijie.models.entities.loading import Recognizer
    from cijie.models.tagger.loading import Tagger

Words = Iterable[Entry] | os.PathLike[str]
_Result = TypeVar("_Result")

_BATCH_TEXTS = 1024
_STRENGTHS = {HARD: "hard", FIRM: "firm", SOFT: "soft"}


class Segmenter:
    """Cuts text into words under one criterion. Thread-safe and picklable.

    Args:
        model: "open", "fast", "accurate", or a folder that `cijie train` wrote. The default is
            "open", or "fast" for a criterion that only it has. That one is for research only.
        criterion: One of the model's criteria, in any letter case. The default is the model's
            own, which is "ctb" for "open", and "ctb6" for "fast" and "accurate".
        words: Dictionary entries, each of which comes out as one token. A tuple of parts, such as
            ("中", "将"), forces that split instead. A `Path` is read as a dictionary file.
            A mapping gives each word its tag.
        soft_words: Entries that the model may overrule.
        patterns: Regular expressions whose matches each come out as one token.
        tagger: A folder that `cijie train` wrote with a tagger's recipe, or a bundled model's name.
            The default is the tagger that goes with `model`.
        entities: The same for an entity model. All the bundled models share one.
    """

    def __init__(
        self,
        model: str | os.PathLike[str] | None = None,
        criterion: str | None = None,
        *,
        words: Words = (),
        soft_words: Words = (),
        patterns: Iterable[str | re.Pattern[str]] = (),
        tagger: str | os.PathLike[str] | None = None,
        entities: str | os.PathLike[str] | None = None,
    ) -> None:
        self._model = load_model(default_model(criterion) if model is None else model)
        self._info = self._model.info
        self._index = self._find(self._info.default_criterion if criterion is None else criterion)
        self._patterns = compile_patterns(patterns)
        self._tagger_folder = None if tagger is None else named_companion(tagger, TAGGER)
        if self._tagger_folder:
            _ = self._tagger  # A bad folder fails now, and not at the first text.
        self._entities_folder = None if entities is None else named_companion(entities, ENTITIES)
        if self._entities_folder:
            _ = self._recognizer
        self._set_layers([_new_layer()])
        self.add_words(soft_words, soft=True)
        self.add_words(words)

    @property
    def criteria(self) -> tuple[str, ...]:
        """The criteria that the model knows."""
        return tuple(self._info.criteria)

    @property
    def criterion(self) -> str:
        """The criterion that this Segmenter cuts by."""
        return self.criteria[self._index]

    @property
    def info(self) -> ModelInfo:
        """What the model says of itself."""
        return replace(self._info, criteria=dict(self._info.criteria))

    @property
    def tagsets(self) -> tuple[str, ...]:
        """The tagger's tag sets, the default first."""
        return self._tagger.tagsets

    @property
    def entity_types(self) -> tuple[str, ...]:
        """The types that `entities` gives."""
        return self._recognizer.types

    def cut(self, text: str) -> list[str]:
        """The words of `text`, without whitespace."""
        return self._cutter.words(text, False)

    def cut_batch(self, texts: Iterable[str]) -> list[list[str]]:
        """The words of each text, in order."""
        return _in_batches(self._cutter.words_batch, texts)

    def cut_joined(
        self, texts: Iterable[str], separator: str = " ", *, search: bool = False
    ) -> list[str]:
        """Each text's words, or those of `cut_for_search`, joined by `separator`.

        This makes no object for a word, so it is quicker and smaller than joining a list.
        """
        return _in_batches(lambda batch: self._cutter.joined(batch, bool(search), separator), texts)

    def tokenize(self, text: str, *, confidence: bool = False) -> list[Token]:
        """The words of `text` with their offsets, and with their confidence if asked."""
        return self._cutter.tokens(text, False, confidence)

    def tokenize_batch(
        self, texts: Iterable[str], *, confidence: bool = False
    ) -> list[list[Token]]:
        """The tokens of each text, in order."""
        return _in_batches(lambda batch: self._cutter.tokens_batch(batch, confidence), texts)

    def cut_for_search(self, text: str) -> list[str]:
        """Each word, followed by the words inside it."""
        return self._cutter.words(text, True)

    def tokenize_for_search(self, text: str) -> list[Token]:
        """The overlapping tokens of `cut_for_search`, with their offsets."""
        return self._cutter.tokens(text, True, False)

    def terms(self, text: str, *, fold_script: bool = True) -> list[str]:
        """The strings to index a document by, or to search for a query by. Keep their repeats.

        They are folded in width and case, and hold no punctuation.

        Args:
            fold_script: Fold Traditional characters to Simplified, so that each finds the other.
        """
        return terms(self._term_cutter, text, fold_script)

    def locate_terms(self, text: str, *, fold_script: bool = True) -> list[Term]:
        """The same terms with their offsets and positions, for phrases and highlighting."""
        return locate_terms(self._term_cutter, text, fold_script)

    def fingerprint(self, *, fold_script: bool = True) -> str:
        """16 hexadecimal digits for all that decides the terms: if they change, index again."""
        from cijie.text.fingerprint import fingerprint_terms

        patterns = sorted((pattern.pattern, pattern.flags) for pattern in self._patterns)
        model = self._info.weights_crc32, self.criterion, self._index, *self._model.settings
        words = [(strength, fingerprint(d.entries())) for strength, d in self._dictionaries if d]
        return fingerprint_terms(model, words, patterns, bool(fold_script))

    def tag(self, text: str, tagset: str | None = None) -> list[TaggedToken]:
        """The tokens of `text`, each with its part of speech in "pku" (the default) or "upos"."""
        return self._tagger.tag_texts(self._cutter, (text,), tagset)[0]

    def tag_batch(self, texts: Iterable[str], tagset: str | None = None) -> list[list[TaggedToken]]:
        """The tagged tokens of each text, in order."""
        return _in_batches(lambda batch: self._tagger.tag_texts(self._cutter, batch, tagset), texts)

    def tag_words(self, words: Iterable[str], tagset: str | None = None) -> list[str]:
        """The tag of each word of a sentence that is already cut."""
        if isinstance(words, str):
            raise TypeError("expected several words, not one str: use tag() for a text")
        check_several(words, "words")
        words = list(words)
        if "" in words:
            raise CijieError(f"word {words.index('') + 1} is empty")
        tags: list[str | None] = [None] * len(words)
        for dictionary in (each for _, each in self._dictionaries if each):
            tags = [tag or dictionary.tag(word) for tag, word in zip(tags, words, strict=True)]
        return self._tagger.tag_words(words, tagset, tags)

    def entities(self, text: str) -> list[Entity]:
        """The names in `text`, in order: people ("PER"), places ("LOC") and organisations ("ORG").

        Each is a whole name, whatever the model and the criterion. An entry that is tagged with a
        type, or with nr, ns or nt, is an entity wherever it comes out as a word.
        """
        return self._find_entities((text,))[0]

    def entities_batch(self, texts: Iterable[str]) -> list[list[Entity]]:
        """The entities of each text, in order."""
        return _in_batches(self._find_entities, texts)

    def compare(self, text: str, *, confidence: bool = False) -> dict[str, list[Token]]:
        """The tokens of `text` under each of the model's criteria."""
        return _ByCriterion(
            (name, self._cutter_for(index).tokens(text, False, confidence))
            for index, name in enumerate(self.criteria)
        )

    def add_words(self, words: Words, *, soft: bool = False, firm: bool = False) -> None:
        """Add dictionary entries. One that is there already is replaced.

        Args:
            soft: The model may overrule them.
            firm: They win unless an end falls inside a word that the model is sure of.
        """
        if soft and firm:
            raise CijieError("words can be soft or firm, not both")
        self._set_words(words, SOFT if soft else FIRM if firm else HARD)

    def remove_words(self, words: Words) -> None:
        """Remove dictionary entries, where present. The model may still find those words."""
        self._set_words(words, None)

    def variant(self, criterion: str | None = None, *, words: Words = ()) -> "Segmenter":
        """A Segmenter with another criterion or more words, sharing this one's dictionaries.

        The shared entries cost nothing, and only this Segmenter can remove them. The variant's own
        words outrank them, whatever their strength.
        """
        variant = object.__new__(Segmenter)
        vars(variant).update(vars(self))
        variant._index = self._index if criterion is None else self._find(criterion)
        variant._set_layers([_new_layer(), *self._layers])
        variant.add_words(words)
        return variant

    def _writer(
        self,
        columns: tuple[tuple[bytes, ...], ...],
        escaping: int,
        *,
        search: bool,
        terms: bool,
        fold_script: bool,
        tagsets: Sequence[str | None],
    ) -> Callable[..., None]:
        """For the command line: the core's `write_tokens`, which still needs its last three."""
        cutter = self._term_cutter if terms else self._cutter
        tagger, numbers = self._tagger.in_core(tagsets) if tagsets else (None, ())
        calibration = self._model.calibrations[self._index]
        choices = tagger, numbers, search, terms, fold_script, columns, escaping
        return functools.partial(write_tokens, cutter, calibration, *choices)

    @functools.cached_property
    def _tagger(self) -> "Tagger":
        from cijie.models.tagger.loading import load_tagger

        return load_tagger(self._tagger_folder or find_companion(self._info, TAGGER))

    @functools.cached_property
    def _recognizer(self) -> "Recognizer":
        from cijie.models.entities.loading import load_recognizer

        return load_recognizer(self._entities_folder or find_companion(self._info, ENTITIES))

    def _find_entities(self, texts: Sequence[str]) -> list[list[Entity]]:
        # Of all that our model decides, only whether a firm or soft entry holds bears on entities.
        needs_scores = any(entries for strength, entries in self._dictionaries if strength != HARD)
        return self._recognizer.net.find(self._cutter, texts, needs_scores)

    def _find(self, criterion: str) -> int:
        if (name := str(criterion).lower()) not in self.criteria:
            raise CijieError(unknown_criterion(criterion, self.criteria))
        return self.criteria.index(name)

    def _set_words(self, words: Words, strength: int | None) -> None:
        """Give these entries a strength, or with None remove them. Bad input changes nothing."""
        if isinstance(words, os.PathLike):
            words = stream_entries(words)
        if entries := Dictionary(clean_entries(words)):
            own = self._layers[0]
            # Or two threads could each remove what the other has just added.
            with self._changing:
                if strength is not None:
                    own[strength].add(entries)
                    entries = entries or own[strength]
                for other in own.keys() - {strength}:
                    own[other].remove(entries)

    def _set_layers(self, layers: list[dict[int, Dictionary]]) -> None:
        """Each has a dictionary of each strength. The first is our own, and the rest inherited."""
        self._layers, self._changing = layers, threading.Lock()
        self._dictionaries = tuple(pair for layer in layers for pair in layer.items())
        self._cutter = self._cutter_for(self._index)
        # Beside the terms' pairs, other criteria's words would rank no better.
        self._term_cutter = self._cutter_for(self._index, consults_others=False)

    def _cutter_for(self, index: int, *, consults_others: bool = True) -> Cutter:
        return Cutter(
            self._model.scorer,
            index,
            self._model.finer[index] if consults_others else (),
            self._dictionaries,
            functools.partial(find_spans, self._patterns) if self._patterns else None,
            self._model.calibrations[index],
        )

    def __getstate__(self) -> dict[str, Any]:
        # A bundled model goes by name, so that the pickle opens under another install.
        folder = self._info.folder
        return {
            "tagger": portable_name(self._tagger_folder),
            "entities": portable_name(self._entities_folder),
            "model": folder.name if folder.parent == BUNDLED else str(folder),
            "criterion": self.criterion,
            "patterns": self._patterns,
            **{
                name: [to_plain_data(layer[strength].entries()) for layer in self._layers]
                for strength, name in _STRENGTHS.items()
            },
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        settings: dict[str, Any] = {name: state.get(name) for name in ("tagger", "entities")}
        Segmenter.__init__(
            self, state["model"], state["criterion"], patterns=state["patterns"], **settings
        )
        stored = zip_longest(*(state.get(name, ()) for name in _STRENGTHS.values()), fillvalue=())
        self._set_layers(list(map(_new_layer, stored)))

    def __repr__(self) -> str:
        return f"<Segmenter of the model {self._info.name!r}, under {self.criterion!r}>"


class _ByCriterion(dict[str, list[Token]]):
    def __missing__(self, criterion: str) -> list[Token]:
        raise KeyError(unknown_criterion(criterion, self))


def _new_layer(stored: Iterable[Iterable[Any]] = ((), (), ())) -> dict[int, Dictionary]:
    pairs = zip(_STRENGTHS, stored, strict=True)
    return {strength: Dictionary(from_plain_data(entries)) for strength, entries in pairs}


def _in_batches(work: Callable[[list[str]], list[_Result]], texts: Iterable[str]) -> list[_Result]:
    check_several(texts)
    remaining = iter(texts)
    results: list[_Result] = []
    while batch := list(islice(remaining, _BATCH_TEXTS)):
        try:
            results += work(batch)
        except TypeError:
            for at, text in enumerate(batch, len(results)):
                if not isinstance(text, str):
                    raise not_a_text(texts, at, text) from None
            raise
    return results

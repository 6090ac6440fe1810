"""A keyword model's part in a run. It is counted and fitted, and takes no steps of the loop."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from cijie.corpus import Split
from cijie.corpus.keywords import Document, keyword_f1, read_documents
from cijie.dictionaries.reading import stream_entries
from cijie.errors import CijieError
from cijie.models.companions import TAGGER, find_companion, named_companion
from cijie.models.keywords.choosing import choose, find_title, pool_size
from cijie.models.keywords.classes import CLASS_OF_TAG
from cijie.models.keywords.weights import (
    ARCHITECTURE,
    NO_OWN_WORDS,
    PHRASE_FEATURES,
    WORD_WEIGHT_SCALE,
    key_of,
    stored_rarity,
)
from cijie.models.store import as_stored
from cijie.models.tagger.tagsets import PKU
from cijie.native._core import CompiledRanker
from cijie.segmenter import Segmenter
from cijie.text.dictionary import Entry
from cijie.text.gaps import SCORE_SCALE
from cijie.text.tokens import TaggedToken
from cijie.training.folding import fold_table
from cijie.training.keywords.fitting import Example, Floats, fit
from cijie.training.keywords.prior import FEATURES, STOP_WORDS, prior_weights
from cijie.training.keywords.statistics import count_rarities, filter_of
from cijie.training.markdown import table
from cijie.training.recipe import KeywordRecipe
from cijie.training.task import Architecture, Exported, Scores, Task

Arrays = dict[str, NDArray[Any]]
_N_SCORED = 5
_CONFIG = {
    "name": "",
    "architecture": ARCHITECTURE,
    "criteria": {PKU: "The tag set that the ranker reads"},
    "default_criterion": PKU,
    "terms": "",
}


class _Fitted(Task):
    def __init__(self, arrays: Arrays) -> None:
        self.batches, self._arrays = [], arrays

    def export(self, *, hide_dev_words: bool) -> Exported:
        return Exported({}, _tensors(self._arrays))


class KeywordArchitecture(Architecture[KeywordRecipe]):
    about = "A cijie keyword model. Load it with `cijie.KeywordExtractor(model=FOLDER)`."
    measure = "F1 at five"

    def read(self) -> list[str]:
        recipe, sources, settings = self.recipe, self.sources, self.recipe.keywords
        self._segmenter = Segmenter(settings.segmenter or "open", tagger=settings.tagger or None)
        sources.note_model(self._segmenter.info.folder)
        self._raw = sources.files("data.raw_text", *recipe.data.raw_text).values()
        self._lists = sources.files("lists.general", *recipe.lists.general).values()
        paths = sources.files("keywords.documents", settings.documents).values()
        self._documents = [d for path in paths for d in read_documents(path, sources.encoding)]
        if not self._raw:
            raise CijieError(f"data.raw_text names no text in {sources.root} to count words in")
        if self._documents:
            sources.note_model(
                named_companion(settings.tagger, TAGGER)
                if settings.tagger
                else find_companion(self._segmenter.info, TAGGER)
            )
        sizes = [f"{len(part):,}" for part in (self._raw, self._lists, self._documents)]
        return [table([("Files of raw text", "Word lists", "Labelled texts"), sizes])]

    def task(self, work: Path) -> Task:
        sources, max_lines = self.sources, self.recipe.keywords.max_lines
        lines = (sources.lines(path, max_lines) for path in self._raw)
        terms = (e for path in self._lists for e in stream_entries(path, encoding=sources.encoding))
        self._arrays, self._dev = _count(self.recipe, self._segmenter, lines, terms), Scores()
        if self._documents:
            self._arrays, f1 = _fit(self.recipe, self._arrays, self._documents, self._segmenter)
            self._dev[Path(self.recipe.keywords.documents).name] = {"f1": f1}
        return _Fitted(self._arrays)

    def config(self) -> dict[str, Any]:
        return {key: _CONFIG[key] for key in ("criteria", "default_criterion")}

    def score(self, folder: Path, split: Split, device: torch.device) -> Scores:
        return self._dev if split == "dev" else {}

    def card_sections(self) -> dict[str, list[str]]:
        rows = [
            (name, " ".join(f"{weight / SCORE_SCALE:.1f}" for weight in row[:16]))
            for name, row in zip(FEATURES, self._arrays["weights"], strict=True)
        ]
        method = (
            f"Dev is the labelled texts, cross-validated in {self.recipe.keywords.n_folds} folds."
            if self._documents
            else "It saw no labelled text: the ranker's weights are set by rule of thumb."
        )
        counted = f"It knows the rarity of {len(self._arrays['keys']):,} words."
        weights = table([("Feature", "Log-odds of its first 16 buckets"), *rows])
        return {"Scores": [method], "The ranker": [counted, weights]}


def _count(
    recipe: KeywordRecipe, segmenter: Segmenter, lines: Iterable[list[str]], terms: Iterable[Entry]
) -> Arrays:
    """The model with the prior's weights."""
    settings = recipe.keywords
    folded = fold_table(recipe.data.fold_script)[:0x10000].copy()
    for point in [*range(0x21, 0x7F), *range(0xFF01, 0xFF5F)]:
        folded[point] = ord(chr(point if point < 0x7F else point - 0xFEE0).lower())
    folds = {a: b for a, b in enumerate(folded.tolist()) if a != b and b <= 0xFFFF}
    rarities, unknown = count_rarities(segmenter, lines, folds, settings.min_count)
    values = {key_of(word) >> 32: (stored_rarity(r), 0, 0, 0) for word, r in rarities.items()}
    for word in STOP_WORDS.split():
        values[key_of(word) >> 32] = stored_rarity(rarities.get(word, 0)), 1, 0, 0
    listed = ("".join(entry).translate(folds) for entry in terms)
    keys = sorted(values)
    return {
        "folds": np.array([folds.get(point, point) for point in range(0x10000)], np.uint16),
        "keys": np.array(keys, np.uint32),
        "words": np.array([*map(values.get, keys), (stored_rarity(unknown), 0, 0, 0)], np.uint8),
        "terms": filter_of(listed, settings.bits_per_term),
        "weights": np.rint(prior_weights() * SCORE_SCALE).astype(np.int16),
    }


def _fit(
    recipe: KeywordRecipe, arrays: Arrays, documents: Sequence[Document], segmenter: Segmenter
) -> tuple[Arrays, float]:
    """The fitted model, and the F1 of those fitted without each fold, on that fold."""
    settings, prior = recipe.keywords, _ranker(arrays)
    tagged = segmenter.tag_batch((document.text for document in documents), PKU)
    examples = [_example(prior, *pair) for pair in zip(documents, tagged, strict=True)]

    def fitted(some: Sequence[Example]) -> Arrays:
        return _with(arrays, *fit(some, len(arrays["words"]), settings.pull, settings.word_pull))

    found: list[list[str]] = [[] for _ in documents]
    for fold in range(settings.n_folds):
        rest = [e for at, e in enumerate(examples) if at % settings.n_folds != fold]
        ranker = _ranker(fitted(rest))
        for at in range(fold, len(documents), settings.n_folds):
            text = documents[at].text
            best = ranker.rank(
                text, tagged[at], find_title(text), NO_OWN_WORDS, pool_size(_N_SCORED)
            )
            found[at] = [keyword.text for keyword in choose(text, best, _N_SCORED)]
    return fitted(examples), keyword_f1(documents, found)


def _example(ranker: CompiledRanker, document: Document, tokens: list[TaggedToken]) -> Example:
    text, keywords = document.text, set(map(str.lower, document.keywords))
    found = ranker.candidates(text, tokens, find_title(text), NO_OWN_WORDS)
    return Example(
        np.array([list(buckets) for _, _, buckets, _, _ in found], np.int64).reshape(
            -1, PHRASE_FEATURES
        ),
        np.array([(first, last) for *_, first, last in found], np.int64).reshape(-1, 2),
        np.array([text[start:end].lower() in keywords for start, end, *_ in found], bool),
    )


def _with(arrays: Arrays, weights: Floats, by_word: Floats) -> Arrays:
    steps = np.rint(by_word * SCORE_SCALE / WORD_WEIGHT_SCALE).clip(-127, 127).astype(np.int8)
    return arrays | {
        "words": np.hstack([arrays["words"][:, :2], steps.view(np.uint8)]),
        "weights": np.rint(weights * SCORE_SCALE).clip(-32767, 32767).astype(np.int16),
    }


def _tensors(arrays: Arrays) -> Arrays:
    points = np.flatnonzero(arrays["folds"] != np.arange(0x10000))
    stored = arrays | {"folds": np.column_stack([points, arrays["folds"][points]]).astype("u2")}
    return {f"keywords.{name}": array for name, array in stored.items()}


def _ranker(arrays: Arrays) -> CompiledRanker:
    return CompiledRanker(as_stored(_CONFIG, _tensors(arrays)).core, CLASS_OF_TAG)

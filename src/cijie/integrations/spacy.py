"""A spaCy tokenizer, which an entry point registers as `cijie.Tokenizer.v1`."""

import functools
import os
import shutil
import tempfile
import weakref
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator
from itertools import islice, pairwise
from pathlib import Path
from typing import Any, cast

from cijie import Segmenter, Token
from cijie.extras import require
from cijie.files import atomic_path
from cijie.integrations._parcel import pack, unpack
from cijie.text.several import check_several

require("spacy", "spacy")

from spacy.language import Language
from spacy.scorer import Scorer
from spacy.tokens import Doc, Span
from spacy.training import Example, validate_examples
from spacy.vocab import Vocab

__all__ = ["Tokenizer"]


class Tokenizer:
    """Makes a Doc whose text is the input. Saving it stores its words and a user's own model."""

    def __init__(
        self, vocab: Vocab, *, tags: bool = False, entities: bool | str = False, **settings: Any
    ) -> None:
        """With `tags`, it sets each token's `tag_` and `pos_`.

        With `entities`, which may be the folder of an entity model, it sets `doc.ents`.
        """
        self.vocab, self.tags, self.entities = vocab, tags, bool(entities)
        self._settings = settings
        if not isinstance(entities, bool):
            settings["entities"] = entities

    @functools.cached_property
    def segmenter(self) -> Segmenter:
        # Made late: a saved pipeline's config may name a folder that is gone, and holds a copy.
        return Segmenter(**self._settings)

    def __call__(self, text: str) -> Doc:
        return self._doc(text, self.segmenter.tokenize(text))

    def pipe(self, texts: Iterable[str], batch_size: int = 1000) -> Iterator[Doc]:
        """The Doc of each text, in order."""
        check_several(texts)
        remaining = iter(texts)
        while batch := list(islice(remaining, max(batch_size, 1))):
            yield from map(self._doc, batch, self.segmenter.tokenize_batch(batch))

    def score(self, examples: Iterable[Example], **_options: object) -> dict[str, Any]:
        """The token scores of `nlp.evaluate`."""
        examples = list(examples)
        validate_examples(examples, "Tokenizer.score")
        return Scorer.score_tokenization(examples)

    def _doc(self, text: str, tokens: list[Token]) -> Doc:
        entities = self.segmenter.entities(text) if self.entities else []
        spans = _split(tokens, sorted({at for e in entities for at in (e.start, e.end)}))
        words: list[str] = []
        spaces: list[bool] = []
        at = 0
        for start, end in [*spans, (len(text),) * 2]:
            # As spaCy has it, one space trails a word and further whitespace is a token.
            if words and text.startswith(" ", at, start):
                spaces[-1], at = True, at + 1
            for piece in filter(None, (text[at:start], text[start:end])):
                words.append(piece)
                spaces.append(False)
            at = end
        doc = Doc(self.vocab, words=words, spaces=spaces)
        if self.tags:
            self._set_tags(doc, text, spans)
        if self.entities:
            doc.set_ents([cast(Span, doc.char_span(e.start, e.end, e.type)) for e in entities])
        return doc

    def _set_tags(self, doc: Doc, text: str, spans: list[tuple[int, int]]) -> None:
        def tags_in(tagset: str | None) -> dict[int, str]:
            tags = [token.tag for token in self.segmenter.tag(text, tagset)]
            if len(tags) < len(spans):  # An entity has split a word.
                tags = self.segmenter.tag_words([text[a:b] for a, b in spans], tagset)
            return {start: tag for (start, _), tag in zip(spans, tags, strict=True)}

        fine = tags_in(None)
        universal = tags_in("upos") if "upos" in self.segmenter.tagsets else None
        for token in doc:
            token.tag_ = fine.get(token.idx, "_SP")
            if universal is not None:
                token.pos_ = universal.get(token.idx, "SPACE")

    def to_bytes(self, **_options: object) -> bytes:
        return pack(self.segmenter)

    def from_bytes(self, data: bytes, **_options: object) -> "Tokenizer":
        folder = tempfile.mkdtemp(prefix="cijie-")
        self.segmenter = unpack(data, folder)
        weakref.finalize(self.segmenter, _remove, folder, os.getpid())
        return self

    def to_disk(self, path: str | Path, **_options: object) -> None:
        with atomic_path(Path(path)) as new:
            new.write_bytes(self.to_bytes())

    def from_disk(self, path: str | Path, **_options: object) -> "Tokenizer":
        return self.from_bytes(Path(path).read_bytes())

    def __reduce__(self) -> tuple[object, ...]:
        make = functools.partial(Tokenizer, tags=self.tags, entities=self.entities)
        return make, (self.vocab,), self.to_bytes()

    def __setstate__(self, data: bytes) -> None:
        self.from_bytes(data)


def _split(tokens: list[Token], edges: list[int]) -> list[tuple[int, int]]:
    """The tokens' spans, also cut at these offsets, since spaCy's entities are whole tokens."""
    spans: list[tuple[int, int]] = []
    for token in tokens:
        inside = edges[bisect_right(edges, token.start) : bisect_left(edges, token.end)]
        spans += pairwise([token.start, *inside, token.end])
    return spans


def _remove(folder: str, owner: int) -> None:
    if os.getpid() == owner:  # A forked worker shares the folder.
        shutil.rmtree(folder, ignore_errors=True)


def create_tokenizer(
    model: str | None = None,
    criterion: str | None = None,
    words: list[str | list[str]] | None = None,
    soft_words: list[str | list[str]] | None = None,
    patterns: list[str] | None = None,
    tags: bool = False,
    tagger: str | None = None,
    entities: bool | str = False,
) -> Callable[[Language], Tokenizer]:
    """The settings are those of `Segmenter`, and `tags` and `entities` as for `Tokenizer`."""
    own = {"words": words or (), "soft_words": soft_words or (), "patterns": patterns or ()}
    return lambda nlp: Tokenizer(
        nlp.vocab,
        tags=tags,
        entities=entities,
        model=model,
        criterion=criterion,
        tagger=tagger,
        **own,
    )

"""All that can be made of a text, described once for the command line, the service and Spark.

An entry in OUTPUTS is a route of the service, with its schema and its limit. It also gives the
command line's JSON and Spark's column their fields.
"""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, NamedTuple

from cijie.analysis.names import entity_finder
from cijie.cancelling import stop_if_cancelled
from cijie.segmenter import Segmenter

Work = Callable[[list[str]], list[Any]]
"""From texts to the result of each."""
Fields = dict[str, type]
"""The attributes of a result's items. Where there is only `text`, the items are plain strings."""

TEXT: Fields = {"text": str}
_OFFSETS: Fields = {"start": int, "end": int}
_CONFIDENCE: Fields = {"confidence": float}


class Option(NamedTuple):
    type: Any
    default: object
    meaning: str
    adds: Mapping[str, type] = {}
    """The fields that the items have only with this option on."""


class Output(NamedTuple):
    summary: str
    prepare: Callable[..., Work]
    """Takes a Segmenter and the options."""
    key: str
    """What the results are called."""
    record: Fields
    options: Mapping[str, Option] = {}
    cost: int = 1
    """How many times the work of a plain cut it does, with its writing."""
    is_by_criterion: bool = False
    """A result is then a dict from each criterion to its items."""

    def fields(self, **options: object) -> Fields:
        added = (option.adds for name, option in self.options.items() if options.get(name))
        return self.record | {name: kind for adds in added for name, kind in adds.items()}


def as_record(item: object, fields: Fields) -> object:
    """An item as plain data."""
    if isinstance(item, str):
        return item
    record = {name: getattr(item, name) for name in fields}
    if "confidence" in record:
        record["confidence"] = round(record["confidence"], 4)
    return record


def _each(call: Callable[..., object], **options: object) -> Work:
    def work(texts: list[str]) -> list[object]:
        results = []
        for text in texts:
            stop_if_cancelled()
            results.append(call(text, **options))
        return results

    return work


def _terms(segmenter: Segmenter, *, offsets: bool = False, **options: object) -> Work:
    return _each(segmenter.locate_terms if offsets else segmenter.terms, **options)


def _keywords(segmenter: Segmenter, *, n: int, **options: Any) -> Work:
    from cijie.analysis.keywords import KeywordExtractor

    return _each(KeywordExtractor(segmenter, **options).extract, n=n)


OUTPUTS = {
    "cut": Output("The words of each text.", lambda segmenter: segmenter.cut_batch, "words", TEXT),
    "tokenize": Output(
        "The words of each text, with offsets in Unicode code points.",
        lambda segmenter, **options: partial(segmenter.tokenize_batch, **options),
        "tokens",
        TEXT | _OFFSETS,
        {"confidence": Option(bool, False, "Give the chance that each is right", _CONFIDENCE)},
    ),
    "tags": Output(
        "The words of each text, with offsets and a part-of-speech tag.",
        lambda segmenter, **options: partial(segmenter.tag_batch, **options),
        "tokens",
        TEXT | _OFFSETS | {"tag": str},
        {"tagset": Option(str | None, None, "One of the model's tag sets, such as pku or upos")},
    ),
    "entities": Output(
        "The people, places and organisations of each text, with offsets and a type.",
        lambda segmenter, types: _each(entity_finder(segmenter, types)),
        "entities",
        TEXT | _OFFSETS | {"type": str},
        {"types": Option(list[str] | None, None, "Only these types, such as PER, LOC or ORG")},
        cost=4,
    ),
    "terms": Output(
        "What a search engine should index for each text, or look up for each query.",
        _terms,
        "terms",
        TEXT,
        {
            "fold_script": Option(bool, True, "So that 软件 finds 軟件"),
            "offsets": Option(bool, False, "Give each term's place", _OFFSETS | {"position": int}),
        },
        cost=4,
    ),
    "keywords": Output(
        "The phrases that each text is about, best first.",
        _keywords,
        "keywords",
        TEXT | {"weight": float},
        {
            "n": Option(int, 10, "At most this many for each text"),
            "stop_words": Option(list[str], [], "Words that no keyword may hold"),
        },
        cost=4,
    ),
    "search": Output(
        "Overlapping tokens: each word, and the words inside it.",
        lambda segmenter: _each(segmenter.tokenize_for_search),
        "tokens",
        TEXT | _OFFSETS,
        cost=4,
    ),
    "compare": Output(
        "Each text's tokens, with their confidence, under every criterion.",
        lambda segmenter: _each(segmenter.compare, confidence=True),
        "comparisons",
        TEXT | _OFFSETS | _CONFIDENCE,
        cost=10,
        is_by_criterion=True,
    ),
}

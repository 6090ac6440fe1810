"""A text's words without marks and function words; counts of those, or of entities."""

import operator
import os
import re
from collections import Counter
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, NamedTuple

from cijie.analysis.markup import without_markup
from cijie.analysis.names import entity_finder
from cijie.dictionaries.reading import StopWords, as_stop_words
from cijie.errors import CijieError
from cijie.native._core import ENGLISH_FUNCTION_WORDS, LINK_DOMAINS
from cijie.segmenter import Segmenter
from cijie.text.several import check_several

# Universal POS tells the modal verbs from other verbs, which PKU does not. Its other
# function tags hold content words too, such as the 人 of 外国人, so they count only without PKU.
_FUNCTION_TAGS = {
    "pku": "c d df dg e f h k m mg mq o p q r rg rr rz u ud ug uj ul uv uz w x y yg",
    "upos": "aux",
}
_FUNCTION_UPOS = "adp adv aux cconj det intj num part pron punct sconj sym"
# Neither set has a tag for the verbs of being and having, which would top every count.
_FUNCTION_VERBS = frozenset(["是", "有", "没有", "沒有"])
_ENGLISH_FUNCTION_WORDS = frozenset(ENGLISH_FUNCTION_WORDS.split())
_LINK = rf"://|\w@\w|\Awww\.|\..*/|\.({'|'.join(LINK_DOMAINS.split())})\Z"
_LINK_OR_DATE = re.compile(rf"{_LINK}|\A\d+[年月日号號点點时時分秒]\Z", re.IGNORECASE)

_Key = str | tuple[str, str]


class WordCount(NamedTuple):
    word: str
    count: int  # type: ignore[assignment]
    texts: int
    """How many texts hold it."""


class EntityCount(NamedTuple):
    name: str
    type: str
    count: int  # type: ignore[assignment]
    texts: int


class ContentWords:
    """Cuts text into the words that carry its meaning. Thread-safe and picklable.

    Args:
        segmenter: What cuts and tags the text.
        tags: Keep the words with these tags, of any of the tagger's sets. By default it keeps all
            but marks, numbers, links and function words.
        stop_words: More words to leave out, in any letter case, or the `Path` of a file of them.
    """

    def __init__(
        self,
        segmenter: Segmenter | None = None,
        *,
        tags: Iterable[str] | None = None,
        stop_words: StopWords = (),
    ) -> None:
        if not isinstance(segmenter, Segmenter | None):
            raise TypeError(f"expected a Segmenter, not {type(segmenter).__name__}")
        check_several(tags, "tags")
        self._segmenter = segmenter or Segmenter()
        self._stop_words = _folded(stop_words)
        self._keeps_listed, tagsets = tags is not None, self._segmenter.tagsets
        if tags is not None:
            self._listed = dict.fromkeys(tagsets, frozenset(tag.lower() for tag in tags))
        else:
            self._stop_words |= _FUNCTION_VERBS
            function = _FUNCTION_TAGS if "pku" in tagsets else {"upos": _FUNCTION_UPOS}
            self._listed = {s: frozenset(function[s].split()) for s in tagsets if s in function}
        if not self._listed:
            raise CijieError("this tagger has neither pku nor upos tags: name the tags to keep")

    def cut(self, text: str) -> list[str]:
        """The words of `text` that are kept, in order. HTML is left out."""
        words = self._segmenter.cut(without_markup(text))
        is_listed = [False] * len(words)
        for tagset, listed in self._listed.items():
            for at, tag in enumerate(self._segmenter.tag_words(words, tagset)):
                is_listed[at] |= tag.lower() in listed
        return [
            word
            for word, listed in zip(words, is_listed, strict=True)
            if listed == self._keeps_listed
            and word.casefold() not in self._stop_words
            and (listed or _says_something(word))
        ]


def _says_something(word: str) -> bool:
    """The tagger gives links, dates and English function words the tags of content words."""
    is_name = len(word) > 1 and word.isupper()  # IT, WHO
    is_function = re.split("['’]", word.lower())[0] in _ENGLISH_FUNCTION_WORDS and not is_name
    return any(map(str.isalpha, word)) and not is_function and not _LINK_OR_DATE.search(word)


def entities_to_count(
    segmenter: Segmenter, types: Iterable[str] | None, stop_words: StopWords
) -> Callable[[str], list[tuple[str, str]]]:
    """From a text to the name and type of each."""
    find, stopped = entity_finder(segmenter, types), _folded(stop_words)
    return lambda text: [
        (each.text, each.type)
        for each in find(without_markup(text))
        if each.text.casefold() not in stopped
    ]


def _folded(stop_words: StopWords) -> frozenset[str]:
    return frozenset(word.strip().casefold() for word in as_stop_words(stop_words))


def tally(
    texts: Iterable[Iterable[_Key]], n: int | None, plot: str | os.PathLike[str] | None
) -> list[tuple[Any, ...]]:
    """The fields of a WordCount or an EntityCount, from each text's words or entities.

    Of equally common ones, that in more texts comes first.
    """
    if n is not None and operator.index(n) < 0:
        raise CijieError(f"the number of words cannot be {n}")
    if plot is not None:
        from cijie.analysis.plotting import Plot

        picture = Plot(Path(plot))  # What it lacks is reported before any text is read.
    counts: Counter[_Key] = Counter()
    holders: Counter[_Key] = Counter()
    for keys in texts:
        own = Counter(keys)
        counts.update(own)
        holders.update(own.keys())
    top = sorted(counts, key=lambda key: (-counts[key], -holders[key], key))[:n]
    rows = [(*([key] if isinstance(key, str) else key), counts[key], holders[key]) for key in top]
    if plot is not None:
        picture.draw(rows, n)
    return rows

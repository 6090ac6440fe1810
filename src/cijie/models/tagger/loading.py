"""A loaded tagger: its net, with the names of its tag sets and tags."""

import functools
from collections.abc import Callable, Sequence
from pathlib import Path

from cijie import engine
from cijie.errors import CijieError
from cijie.models.companions import stamp
from cijie.models.store import read_model
from cijie.native._core import CompiledTagger, convert_tag
from cijie.text.tokens import TaggedToken

_Choice = tuple[int, tuple[str, ...], Callable[[str], str | None]]


class Tagger:
    def __init__(self, folder: Path) -> None:
        stored = read_model(folder)
        self._net = CompiledTagger(stored.core, engine.INSTRUCTIONS[-1])
        tags = {name: tuple(stored.config["tags"][name]) for name in stored.config["criteria"]}
        self.tagsets = tuple(tags)
        self._choices: dict[str | None, _Choice] = {
            name: (index, tags[name], functools.partial(convert_tag, name))
            for index, name in enumerate(tags)
        }
        self._choices[None] = self._choices[self.tagsets[0]]

    def tag_texts(
        self, cutter: engine.Cutter, texts: Sequence[str], tagset: str | None
    ) -> list[list[TaggedToken]]:
        return self._net.tag_texts(cutter, texts, *self._choose(tagset))

    def tag_words(
        self, words: Sequence[str], tagset: str | None, own_tags: Sequence[str | None] = ()
    ) -> list[str]:
        """`own_tags` are those of the words' dictionary entries."""
        index, names, convert = self._choose(tagset)
        tags = [names[number] for number in self._net.tag_words(words, index)]
        for at, own in enumerate(own_tags):
            tags[at] = (own and convert(own)) or tags[at]
        return tags

    def in_core(self, tagsets: Sequence[str | None]) -> tuple[CompiledTagger, tuple[int, ...]]:
        """The net, and its numbers for these tag sets."""
        return self._net, tuple(self._choose(tagset)[0] for tagset in tagsets)

    def _choose(self, tagset: str | None) -> _Choice:
        if choice := self._choices.get(None if tagset is None else str(tagset).lower()):
            return choice
        raise CijieError(f"unknown tag set {tagset!r}: choose from {', '.join(self.tagsets)}")


def load_tagger(folder: Path) -> Tagger:
    return _load(folder, stamp(folder))


@functools.lru_cache(maxsize=4)
def _load(folder: Path, _stamp: object) -> Tagger:
    return Tagger(folder)

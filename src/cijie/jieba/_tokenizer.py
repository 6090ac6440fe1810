"""jieba's Tokenizer: its signatures, its order of tokens, and whitespace as tokens."""

import io
import os
import re
import threading
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from operator import attrgetter
from typing import IO, Any

from cijie import Segmenter
from cijie.dictionaries.reading import JIEBA_OR_TABLE, parse_rows, read_rows, stream_entries
from cijie.dictionaries.rows import tagged_entry
from cijie.errors import CijieError
from cijie.models.tagger.tagsets import NAME_TAGS
from cijie.text.dictionary import TaggedWord
from cijie.text.tokens import TaggedToken

_Span = tuple[int, int]
_WHITESPACE = re.compile(r"\r\n|\s")
_IDEOGRAPHS = re.compile("[\u3400-\u9fff\uf900-\ufaff\U00020000-\U000323af]+")
_PARTICLE_TAGS = {"的": "uj", "了": "ul", "着": "uz", "著": "uz", "过": "ug", "過": "ug"}
_PARTICLE_TAGS |= {"地": "uv", "得": "ud"}


class Tokenizer:
    """A dictionary of its own over a shared model, which loads at first use.

    Args:
        dictionary: A main dictionary. Its words are soft: the model may overrule them.
    """

    def __init__(self, dictionary: str | os.PathLike[str] | None = None) -> None:
        self.dictionary = _absolute(dictionary)
        self._lock = threading.RLock()
        self._choice: tuple[str | os.PathLike[str] | None, str | None] = None, None
        self._loaded: Segmenter | None = None
        self._added: dict[str, str | tuple[str, ...]] = {}
        # Deleted words, and their parts where the user gave them.
        self._deleted: dict[str, tuple[str, ...]] = {}
        self._frequencies: dict[str, int] = {}

    def use(
        self, model: str | os.PathLike[str] | None = None, criterion: str | None = None
    ) -> None:
        """Choose a model or a criterion. What is not named stays. jieba has no such function."""
        with self._lock:
            old_model, old_criterion = self._choice
            self._load(model or old_model, criterion or old_criterion, self.dictionary)

    def initialize(self, dictionary: str | os.PathLike[str] | None = None) -> None:
        with self._lock:
            if dictionary or not self._loaded:
                self._load(*self._choice, _absolute(dictionary) or self.dictionary)

    @property
    def initialized(self) -> bool:
        return self._loaded is not None

    def check_initialized(self) -> None:
        self.initialize()

    def set_dictionary(self, dictionary_path: str | os.PathLike[str]) -> None:
        self.initialize(dictionary_path)

    def _load(
        self,
        model: str | os.PathLike[str] | None,
        criterion: str | None,
        dictionary: str | None,
    ) -> None:
        soft = stream_entries(dictionary, format=JIEBA_OR_TABLE) if dictionary else ()
        segmenter = Segmenter(model, criterion, soft_words=soft)
        segmenter.add_words(self._added.values(), firm=True)
        self._plain = Segmenter(model, criterion)
        # By its folder, which a later change of directory cannot move. If no model was named,
        # a later criterion may still choose one.
        self._loaded, self._choice = segmenter, (model and segmenter.info.folder, criterion)
        self.dictionary = dictionary

    @property
    def _segmenter(self) -> Segmenter:
        if not self._loaded:
            self.initialize()
        assert self._loaded
        return self._loaded

    def cut(
        self,
        sentence: str | bytes,
        cut_all: bool = False,
        HMM: bool = True,
        use_paddle: bool = False,
    ) -> Iterator[str]:
        text = strdecode(sentence)
        if not cut_all and not self._deleted and not _WHITESPACE.search(text):
            yield from self._segmenter.cut(text)
        else:
            spans = self._all_spans(text) if cut_all else self._spans(text)
            yield from (text[start:end] for start, end in spans)

    def cut_for_search(self, sentence: str | bytes, HMM: bool = True) -> Iterator[str]:
        text = strdecode(sentence)
        yield from (text[start:end] for start, end in self._search_spans(text))

    def lcut(self, *args: Any, **kwargs: Any) -> list[str]:
        return list(self.cut(*args, **kwargs))

    def lcut_for_search(self, *args: Any, **kwargs: Any) -> list[str]:
        return list(self.cut_for_search(*args, **kwargs))

    def tokenize(
        self, unicode_sentence: str, mode: str = "default", HMM: bool = True
    ) -> Iterator[tuple[str, int, int]]:
        text = unicode_sentence
        if not isinstance(text, str):
            raise ValueError(f"expected a str, not {type(text).__name__}")
        spans = self._spans(text) if mode == "default" else self._search_spans(text)
        yield from ((text[start:end], start, end) for start, end in spans)

    def load_userdict(self, f: str | os.PathLike[str] | Iterable[str | bytes] | IO[Any]) -> None:
        if isinstance(f, str | os.PathLike):
            rows = read_rows(f, format=JIEBA_OR_TABLE)
        else:
            name = f.name if isinstance(f, io.BufferedReader | io.TextIOWrapper) else "dictionary"
            rows = parse_rows(_decoded(f, str(name)), str(name), format=JIEBA_OR_TABLE)
        latest = {row.entry: row for row in rows}.values()
        self._add([tagged_entry(row) for row in latest if not row.is_deleted])
        for row in latest:
            if row.is_deleted:
                self.del_word("".join(row.entry))
            elif count := row.count:
                self._frequencies["".join(row.entry)] = count

    def add_word(self, word: str | bytes, freq: int | None = None, tag: str | None = None) -> None:
        word = _as_word(word)
        if freq is not None and int(freq) == 0:
            self.del_word(word)
        else:
            self._add([TaggedWord(word, strdecode(tag)) if tag else word])
            self._frequencies[word] = int(freq or self._frequencies.get(word, 1))

    def get_FREQ(self, k: str, d: Any = None) -> Any:
        """The frequency that the user gave, or 1 for any other word, or else `d`."""
        if k in self._deleted:
            return 0
        is_word = isinstance(self._added.get(k), str) or self._segmenter.cut(k) == [k]
        return self._frequencies.get(k, 1) if is_word else d

    def del_word(self, word: str | bytes) -> None:
        self._delete(_as_word(word), ())

    def suggest_freq(self, segment: str | Sequence[str], tune: bool = False) -> int:
        """Returns what `add_word` takes for the same effect: 1 to join, 0 to split."""
        parts = (segment,) if isinstance(segment, str) else tuple(map(strdecode, segment))
        if tune and len(parts) == 1:
            self.add_word(parts[0])
        elif tune:
            self._delete("".join(parts), tuple(filter(None, parts)))
        return int(len(parts) == 1)

    def _add(self, entries: Sequence[str | tuple[str, ...]]) -> None:
        with self._lock:
            # A word that is added again without a tag keeps the one it had.
            entries = [self._with_old_tag(entry) for entry in entries]
            self._segmenter.add_words(entries, firm=True)
            for entry in entries:
                self._added["".join(entry)] = entry
                self._deleted.pop("".join(entry), None)

    def _with_old_tag(self, entry: str | tuple[str, ...]) -> str | tuple[str, ...]:
        old = self._added.get(entry) if type(entry) is str else None
        return old if isinstance(old, TaggedWord) else entry

    def _delete(self, word: str, parts: tuple[str, ...]) -> None:
        with self._lock:
            self._segmenter.remove_words([word])
            self._added.pop(word, None)
            self._frequencies.pop(word, None)
            self._deleted[word] = parts

    def _spans(self, text: str) -> Iterator[_Span]:
        """Tokens that add up to the text."""
        at = 0
        for token in self._segmenter.tokenize(text):
            yield from (space.span() for space in _WHITESPACE.finditer(text, at, token.start))
            at = token.start
            for part in self._parts(token.text):
                yield at, at + len(part)
                at += len(part)
        yield from (space.span() for space in _WHITESPACE.finditer(text, at))

    def _tagged(self, sentence: str | bytes) -> Iterator[tuple[str, str]]:
        """The words of `cut` with whole names, each with its tag as jieba spells it."""
        text, at = strdecode(sentence), 0
        for token in self._with_whole_names(text):
            if at < token.start:
                yield from ((space, "x") for space in _WHITESPACE.findall(text, at, token.start))
            at = token.end
            if token.text in self._deleted:
                parts = self._parts(token.text)
                yield from zip(parts, self._segmenter.tag_words(parts), strict=True)
            else:
                is_particle = token.tag == "u"
                yield token.text, _PARTICLE_TAGS.get(token.text, "u") if is_particle else token.tag
        yield from ((space, "x") for space in _WHITESPACE.findall(text, at))

    def _with_whole_names(self, text: str) -> Iterator[TaggedToken]:
        """Join the words of a name, unless it holds a space or undoes a choice of the user's."""
        tokens, done, start = self._segmenter.tag(text), 0, attrgetter("start")
        for name in self._segmenter.entities(text):
            first, end = (bisect_left(tokens, at, done, key=start) for at in (name.start, name.end))
            words = [token.text for token in tokens[first:end]]
            is_chosen = name.text in self._deleted or self._has_new_word(words)
            is_several = len(words) > 1 and "".join(words) == name.text
            if is_several and not is_chosen and name.type in NAME_TAGS:
                yield from tokens[done:first]
                yield TaggedToken(name.text, name.start, name.end, NAME_TAGS[name.type])
                done = end
        yield from tokens[done:]

    def _has_new_word(self, words: list[str]) -> bool:
        """An added word that the model has anyway, such as 人民, asks for no cut of its own."""
        added = {word for word in words if word in self._added}
        return bool(added) and not added.issubset(self._plain.cut("".join(words)))

    def _parts(self, word: str) -> Sequence[str]:
        """The word itself or, if it was deleted, its finest cut or its characters."""
        parts = self._deleted.get(word)
        if parts is None:
            return (word,)
        if not parts:
            cuts = ([t.text for t in tokens] for tokens in self._segmenter.compare(word).values())
            finest = max(cuts, key=len)
            parts = tuple(finest)
        if len(parts) == 1 or "".join(parts) != word:
            return tuple(word) if _IDEOGRAPHS.fullmatch(word) else (word,)
        return [piece for part in parts for piece in self._parts(part)]

    def _search_spans(self, text: str) -> Iterator[_Span]:
        """Before each token, the words inside it: the shortest first."""
        found = self._segmenter.tokenize_for_search(text)
        waiting = [(t.start, t.end) for t in reversed(found) if t.text not in self._deleted]
        for start, end in self._spans(text):
            inside = []
            while waiting and waiting[-1][0] < end:
                if (span := waiting.pop()) != (start, end) and span[1] <= end:
                    inside.append(span)
            yield from sorted(inside, key=lambda span: span[1] - span[0])
            yield start, end

    def _all_spans(self, text: str) -> list[_Span]:
        """Search mode's tokens, and every word of two characters or more under any criterion."""
        cuts = self._segmenter.compare(text).values()
        tokens = (t for tokens in cuts for t in tokens if t.text not in self._deleted)
        longer = {(t.start, t.end) for t in tokens if len(t.text) > 1}
        return sorted(longer.union(self._search_spans(text)))

    def __repr__(self) -> str:
        return f"<Tokenizer dictionary={self.dictionary!r}>"


def _absolute(path: str | os.PathLike[str] | None) -> str | None:
    return os.path.abspath(path) if path else None


def _decoded(lines: Iterable[str | bytes], name: str) -> Iterator[str]:
    for number, line in enumerate(lines, 1):
        try:
            yield strdecode(line)
        except UnicodeDecodeError:
            raise CijieError(f"{name}, line {number}: not valid UTF-8; save it as UTF-8") from None


def _as_word(value: str | bytes) -> str:
    """Stripped, as the Segmenter stores it: programs pass a file's lines with their ends."""
    if not isinstance(value, str | bytes):
        raise TypeError(f"a word is a str, not {value!r:.40}")
    return strdecode(value).strip()


def strdecode(sentence: str | bytes) -> str:
    return sentence.decode() if isinstance(sentence, bytes) else sentence

"""Finding a text's candidate phrases and scoring them, plainly. Twin: keywords.c."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from string import digits
from typing import NamedTuple

from cijie.models.keywords.classes import CLASS_NAMES
from cijie.models.keywords.weights import (
    PHRASE_BUCKETS,
    RARITY_SCALE,
    STOP_RARITY,
    TERM_PROBES,
    WORD_WEIGHT_SCALE,
    OwnWords,
    key_of,
)
from cijie.models.store import StoredModel
from cijie.text.gaps import Span
from cijie.text.tokens import TaggedToken
from reference.kinds import RADICALS

PHRASE_WORDS, PHRASE_CHARACTERS = 4, 32
"""The most that a phrase may have."""
LATIN_CLASS, VERB_CLASS, NUMBER_CLASS, FUNCTION_CLASS, MARK_CLASS = map(
    CLASS_NAMES.index, ("latin", "verb", "number", "function word", "mark")
)
NUMERALS = digits + "一二两三四五六七八九十百千万几"
LINK = re.compile(r"@|://|\Awww\.|\..*/|\.(com|org|edu|gov|cn|tw|hk|mo|sg|jp|uk)\Z", re.DOTALL)
"""Without net, io and dev, which end names such as ASP.NET."""
ENGLISH_FUNCTION_WORDS = """
a about after again all also am an and any are aren as at be because been before being between
both but by can cannot could couldn did didn do does doesn don each either every for from had has
have he her here hers him his how i if in into is isn it its just me might must my neither no nor
not of off on only onto or our ours shall she should so some such than that the their theirs them
then there these they this those through to too until upon us very was wasn we were what when
where whether which while who whom whose why will with without won would you your yours
"""


class Features(NamedTuple):
    """Each is a bucket, which has a weight. A phrase's score is the sum of those weights."""

    repeats: int
    """The bits of its count squared: a logarithm, in half steps."""
    least_repeats: int
    """The same, for its word that is repeated least."""
    in_title: int
    position: int
    """The bits of the number of words before its first use."""
    n_words: int
    length: int
    """In characters; a Latin word counts as two."""
    listed: int
    """1 if a word list has it, and 2 more if it has several words."""
    first_class: int
    last_class: int
    weakest_class: int
    class_before: int
    class_after: int
    rarest: int
    commonest: int
    left_variety: int
    """1 if it ever starts a run, 2 if the words before it differ, and 4 if it is repeated."""
    right_variety: int


class Candidate(NamedTuple):
    start: int
    end: int
    features: Features
    first_row: int
    last_row: int
    """Of its first and last words in the statistics."""


class _Word(NamedTuple):
    start: int
    end: int
    folded: str
    word_class: int
    row: int
    rarity: int


@dataclass
class _Phrase:
    first: int
    last: int
    """The words of its first use."""
    lefts: set[str]
    rights: set[str]
    """Its neighbours within a run. The end of a run is the empty string."""
    count: int = 0
    in_title: bool = False


class ReferenceRanker:
    def __init__(self, stored: StoredModel, classes: dict[str, int]) -> None:
        tensors = {name.removeprefix("keywords."): t for name, t in stored.tensors.items()}
        folds = dict(tensors["folds"].numpy().tolist())
        self._folds = folds | {r: folds.get(i, i) for r, i in RADICALS.items() if i <= 0xFFFF}
        self._classes, self._keys = classes, _as_keys(tensors["keys"].data)
        self._words, self._terms = tensors["words"].data, tensors["terms"].data
        self._weights = tensors["weights"].data.cast("h")

    def rarities(self, words: Sequence[str], /) -> bytes:
        rows = (_find(self._keys, word.translate(self._folds)) for word in words)
        return bytes(self._words[4 * row] for row in rows)

    def rank(
        self, text: str, tokens: list[TaggedToken], title: Span, own: OwnWords, n: int, /
    ) -> list[tuple[int, int, int]]:
        """The start, end and score of the best n. Of equals, the earlier and shorter is first."""
        found = [
            (c.start, c.end, self._score(c)) for c in self.candidates(text, tokens, title, own)
        ]
        return sorted(found, key=lambda item: -item[2])[:n]

    def _score(self, candidate: Candidate) -> int:
        places = (i * PHRASE_BUCKETS + bucket for i, bucket in enumerate(candidate.features))
        signed = memoryview(self._words).cast("b")
        own = signed[4 * candidate.first_row + 2] + signed[4 * candidate.last_row + 3]
        return sum(self._weights[place] for place in places) + WORD_WEIGHT_SCALE * own

    def candidates(
        self, text: str, tokens: list[TaggedToken], title: Span, own: OwnWords
    ) -> Iterator[Candidate]:
        folded, own_keys = text.translate(self._folds), _as_keys(own[0])
        words = [self._word(text, folded, token, own_keys, own[1]) for token in tokens]
        joins = [i > 0 and _joins(text, words[i - 1], word) for i, word in enumerate(words)]
        joins.append(False)
        phrases: dict[str, _Phrase] = {}
        for first, word in enumerate(words):
            for last in range(first, min(first + PHRASE_WORDS, len(words))):
                if word.word_class >= FUNCTION_CLASS or (last > first and not joins[last]):
                    break
                key = folded[word.start : words[last].end]
                phrase = phrases.setdefault(key, _Phrase(first, last, set(), set()))
                phrase.count += 1
                phrase.in_title |= title[0] <= word.start < title[1]
                phrase.lefts.add(words[first - 1].folded if joins[first] else "")
                phrase.rights.add(words[last + 1].folded if joins[last + 1] else "")
        for key, phrase in phrases.items():
            first_word, last_word = words[phrase.first], words[phrase.last]
            is_stopped = own[1].startswith(bytes([STOP_RARITY]), _find(own_keys, key))
            fits = 2 <= len(key) <= PHRASE_CHARACTERS and last_word.word_class < NUMBER_CLASS
            if fits and not is_stopped and not self._is_fragment(key, phrase, words, joins):
                features = self._features(key, phrase, words, phrases)
                yield Candidate(
                    first_word.start, last_word.end, features, first_word.row, last_word.row
                )

    def _word(
        self, text: str, folded: str, token: TaggedToken, keys: Sequence[int], own: bytes
    ) -> _Word:
        word = folded[token.start : token.end]
        row, own_row = _find(self._keys, word), _find(keys, word)
        rarity, is_stop = self._words[4 * row], self._words[4 * row + 1] > 0
        if own_row < len(own):
            rarity, is_stop = own[own_row], own[own_row] == STOP_RARITY
        word_class = self._classes.get(token.tag, 0)
        if word_class == LATIN_CLASS:
            word_class = _class_of_latin(word, second=text[token.start + 1 : token.start + 2])
        word_class = max(word_class, FUNCTION_CLASS * is_stop)
        return _Word(token.start, token.end, word, word_class, row, rarity // RARITY_SCALE)

    def _is_fragment(
        self, key: str, phrase: _Phrase, words: list[_Word], joins: list[bool]
    ) -> bool:
        """Whether several words are a count, or a piece of a sentence, rather than a term."""

        def is_measure(at: int, numerals: str) -> bool:
            before = words[at - 1]
            is_counted = before.word_class == NUMBER_CLASS and before.folded[-1] in numerals
            return joins[at] and len(words[at].folded) == 1 and is_counted

        if phrase.first == phrase.last:
            return False
        classes = [word.word_class for word in words[phrase.first : phrase.last + 1]]
        is_passing = phrase.count == 1 and not phrase.in_title
        # The filter of terms lets some strangers through, so it cannot excuse these.
        if is_measure(phrase.first, NUMERALS) or is_measure(phrase.first + 1, digits):
            return True
        if is_passing and len(words[phrase.first].folded) == 1 and classes[-1] == VERB_CLASS:
            return True
        is_clause = VERB_CLASS in classes or max(classes) >= NUMBER_CLASS
        is_suspect = classes[0] == NUMBER_CLASS or (is_passing and is_clause)
        return is_suspect and not self._is_listed(key)

    def _features(
        self, key: str, phrase: _Phrase, words: list[_Word], phrases: dict[str, _Phrase]
    ) -> Features:
        inside = words[phrase.first : phrase.last + 1]
        is_last = phrase.last + 1 == len(words)

        def variety(neighbours: set[str]) -> int:
            return ("" in neighbours) + 2 * (len(neighbours) > 1) + 4 * (phrase.count > 1)

        features = Features(
            repeats=(phrase.count**2).bit_length(),
            least_repeats=(min(phrases[word.folded].count for word in inside) ** 2).bit_length(),
            in_title=phrase.in_title,
            position=phrase.first.bit_length(),
            n_words=len(inside),
            length=sum(2 if w.word_class == LATIN_CLASS else len(w.folded) for w in inside),
            listed=self._is_listed(key) + 2 * (len(inside) > 1),
            first_class=inside[0].word_class,
            last_class=inside[-1].word_class,
            weakest_class=max(word.word_class for word in inside),
            class_before=words[phrase.first - 1].word_class if phrase.first else MARK_CLASS,
            class_after=MARK_CLASS if is_last else words[phrase.last + 1].word_class,
            rarest=max(word.rarity for word in inside),
            commonest=min(word.rarity for word in inside),
            left_variety=variety(phrase.lefts),
            right_variety=variety(phrase.rights),
        )
        return Features(*(min(int(bucket), PHRASE_BUCKETS - 1) for bucket in features))

    def _is_listed(self, folded: str) -> bool:
        step, first = divmod(key_of(folded), 2**32)
        probes = ((first + i * step) % 2**32 for i in range(TERM_PROBES))
        bits = (probe * 8 * len(self._terms) >> 32 for probe in probes)
        return all(self._terms[bit // 8] >> bit % 8 & 1 for bit in bits)


def _class_of_latin(folded: str, second: str) -> int:
    """A tagger gives links and English function words the tag of any other Latin word."""
    if len(folded) > PHRASE_CHARACTERS or LINK.search(folded):
        return MARK_CLASS
    is_name = "A" <= second <= "Z" if len(folded) > 1 else second != " "  # IT, WHO, I型
    is_function = re.split("['’]", folded)[0] in ENGLISH_FUNCTION_WORDS.split()
    return FUNCTION_CLASS if is_function and not is_name else LATIN_CLASS


def _joins(text: str, left: _Word, right: _Word) -> bool:
    """Whether two words are in one run. Only Latin words may have a space between them."""
    between, classes = text[left.end : right.start], {left.word_class, right.word_class}
    return max(classes) < FUNCTION_CLASS and (
        not between or (between == " " and classes == {LATIN_CLASS})
    )


def _as_keys(data: bytes | memoryview) -> Sequence[int]:
    return memoryview(data).cast("I") if len(data) else ()


def _find(keys: Sequence[int], folded: str) -> int:
    """The word's row, or else the one after the last."""
    key = key_of(folded) >> 32
    row = bisect_left(keys, key)
    return row if row < len(keys) and keys[row] == key else len(keys)

"""New lines from labelled ones: with other names, other punctuation, or a few words long."""

import random
from collections.abc import Mapping, Sequence
from itertools import accumulate

from cijie.corpus.entities import EntityLine, Span
from cijie.segmenter import Segmenter
from cijie.training.data import WordList
from cijie.training.recipe import Entities

Pattern = Sequence[WordList]
"""A word from each of these lists, in a row, makes a name."""
NO_TYPE = "none"
"""The type of the patterns that make words which are no names."""

_STOPS = "，。、；：！？,;:!?“”‘’「」『』"
_BETWEEN_NAMES = "、、，, /和与"
_MARKINGS = [
    *[
        "**x**",
        "**x**",
        "*x*",
        "`x`",
        "_x_",
        "[x]",
        "(x)",
        '"x"',
        "<b>x</b>",
        "| x |",
        " x ",
        "- x",
    ],
    *["“x”", "「x」", "【x】", "#x#", "@x ", "x-", "x：", "x~", "x……", "x😀", "x❤️", "★x"],
]
_LENGTHENED_SHARE, _ADDRESS_SHARE = 0.1, 0.5
_COUNT_EXPONENT = 0.6
_FRAGMENT_WORDS = 1, 1, 2, 2, 3, 4, 6


class Variation:
    def __init__(
        self,
        lines: Sequence[EntityLine],
        patterns: Mapping[str, Sequence[Pattern]],
        segmenter: Segmenter,
        settings: Entities,
        bare_share: float,
    ) -> None:
        self._segmenter, self._settings, self._bare_share = segmenter, settings, bare_share
        labelled: dict[str, dict[str, None]] = {}
        self._initials: dict[str, list[str]] = {}
        """Names of one character, such as surnames, as often as they are labelled."""
        for text, spans in lines:
            for start, end, kind in spans:
                if end - start > 1:
                    labelled.setdefault(kind, {})[text[start:end]] = None
                else:
                    self._initials.setdefault(kind, []).append(text[start])
        self._labelled = {kind: list(names) for kind, names in labelled.items()}
        self._patterns = {
            kind: [[(own.words, _running_weights(own)) for own in pattern] for pattern in of_kind]
            for kind, of_kind in patterns.items()
        }

    def vary(self, line: EntityLine, draw: random.Random) -> list[EntityLine]:
        """The line as it is read this time, and perhaps short ones to go with it."""
        settings, (text, spans) = self._settings, line
        parts, done = [], 0
        is_bare = draw.random() < self._bare_share
        for start, end, kind in [*spans, Span(len(text), len(text), NO_TYPE)]:
            between, name, done = text[done:start], text[start:end], end
            if is_bare:
                # A list of names keeps its marks: nobody writes one without them.
                between = between if len(between) == 1 else between.translate(_UNSTOPPED)
            if name and draw.random() < settings.swap_share:
                name = self._name(kind, draw) if name[1:] else draw.choice(self._initials[kind])
            parts += [(between, NO_TYPE), (name, kind)]
            if name[1:] and draw.random() < _LENGTHENED_SHARE * settings.swap_share:
                parts += [(_mark(kind, draw), NO_TYPE), (self._name(kind, draw), kind)]
        lines = [_joined(parts)]
        if draw.random() < settings.short_share:
            lines += [self._fragment(lines[0], draw), self._names_alone(draw)]
        if NO_TYPE in self._patterns and draw.random() < settings.plain_word_share:
            lines[0] = self._with_plain_word(lines[0], draw)
        lines = [
            self._marked(own, draw) if draw.random() < settings.marked_share else own
            for own in lines
        ]
        return [line for line in lines if line.text.strip()]

    def _name(self, kind: str, draw: random.Random) -> str:
        is_listed = kind not in self._labelled or draw.random() < self._settings.listed_share
        if not (is_listed and kind in self._patterns):
            return draw.choice(self._labelled[kind])
        pattern = draw.choice(self._patterns[kind])
        return "".join(draw.choices(words, cum_weights=sums)[0] for words, sums in pattern)

    def _names_alone(self, draw: random.Random) -> EntityLine:
        if not (kinds := [*self._labelled, *self._patterns.keys() & {NO_TYPE}]):
            return EntityLine("", [])
        kind = draw.choice(kinds)
        mark = _mark(kind, draw), NO_TYPE
        names = [(self._name(kind, draw), kind) for _ in range(draw.choice((1, 1, 1, 2, 3)))]
        return _joined([part for name in names for part in (mark, name)][1:])

    def _words(self, line: EntityLine) -> list[tuple[str, str]]:
        """The line in parts, each a name or a word."""
        text, spans = line
        ends = {token.end for token in self._segmenter.tokenize(text)} | {len(text)}
        kinds = {}
        for start, end, kind in spans:
            ends = ends.difference(range(start, end)) | {start, end}
            kinds[end] = kind
        ordered = sorted(ends - {0})
        pairs = zip([0, *ordered], ordered, strict=False)
        return [(text[start:end], kinds.get(end, NO_TYPE)) for start, end in pairs]

    def _fragment(self, line: EntityLine, draw: random.Random) -> EntityLine:
        words = self._words(line)
        first = draw.randrange(len(words) or 1)
        return _joined(words[first : first + draw.choice(_FRAGMENT_WORDS)])

    def _marked(self, line: EntityLine, draw: random.Random) -> EntityLine:
        """With a word, or more likely a name, set off as in Markdown, a table or a chat."""
        words = self._words(line) or [("", NO_TYPE)]
        (at,) = draw.choices(range(len(words)), [1 if kind == NO_TYPE else 8 for _, kind in words])
        before, _, after = draw.choice(_MARKINGS).partition("x")
        return _joined(
            [*words[:at], (before, NO_TYPE), words[at], (after, NO_TYPE), *words[at + 1 :]]
        )

    def _with_plain_word(self, line: EntityLine, draw: random.Random) -> EntityLine:
        """Or the net would take any rare word for a name."""
        words = self._words(line)
        plain = [at for at, (word, kind) in enumerate(words) if kind == NO_TYPE and len(word) > 1]
        if plain:
            words[draw.choice(plain)] = self._name(NO_TYPE, draw), NO_TYPE
        return _joined(words)


_UNSTOPPED = str.maketrans("", "", _STOPS)


def _mark(kind: str, draw: random.Random) -> str:
    """What stands between two names of a list. The places of an address have nothing."""
    return "" if kind == "LOC" and draw.random() < _ADDRESS_SHARE else draw.choice(_BETWEEN_NAMES)


def _running_weights(own: WordList) -> list[float]:
    return list(accumulate((count + 1) ** _COUNT_EXPONENT for count in own.counts))


def _joined(parts: Sequence[tuple[str, str]]) -> EntityLine:
    text, spans = "", []
    for part, kind in parts:
        if kind != NO_TYPE:
            spans.append(Span(len(text), len(text) + len(part), kind))
        text += part
    return EntityLine(text, spans)

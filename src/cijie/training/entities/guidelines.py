"""Bring corpora whose guidelines differ to one: each whole name is one span.

昆明市五华区人民法院 is one organisation, 美国波士顿 is two places, and 奥运会 holds none.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from cijie.corpus.entities import EntityLine, Span

_DIVISIONS = "省市县州区镇乡村洲邦郡"
# The second character of 奥运会, 亚锦赛, 欧冠 and 英超.
_CONTESTS = "运锦冠青超甲网"
_DIVISION = re.compile(rf"..+[{_DIVISIONS}]|.+共和国")
# These end as a division does, but are only a part of the name before them: 中国大陆.
_NO_PLACE = re.compile("自治|行政|[景发园社贸心地街假城胜]区|^大陆|^热带|广域")
_MIN_COUNT = 2


def harmonise(corpora: Mapping[str, Sequence[EntityLine]]) -> dict[str, list[EntityLine]]:
    """The corpora under one guideline. Each is read with what all say of a name."""
    counts = Counter(
        (text[start:end], kind)
        for lines in corpora.values()
        for text, spans in lines
        for start, end, kind in spans
    )
    return {
        name: [EntityLine(line.text, list(_spans(line, counts))) for line in lines]
        for name, lines in corpora.items()
    }


def _spans(line: EntityLine, counts: Counter[tuple[str, str]]) -> Iterator[Span]:
    text, spans = line.text, list[Span]()
    for start, end, kind in line.entities:
        name = text[start:end]
        if len(name) == 1 and kind == "LOC" and text.startswith(tuple(_CONTESTS), end):
            continue
        if kind == "PER" and counts[name, "ORG"] > 2 * counts[name, "PER"]:
            kind = "ORG"  # Weibo's labellers often took a football club for a player.
        follows_place = spans and spans[-1][1:] == (start, "LOC")
        if kind == "ORG" and follows_place and text[start - 1] in _DIVISIONS:
            start = spans.pop().start
        spans.append(Span(start, end, kind))
    for span in spans:
        yield from _places(text, span, counts) if span.type == "LOC" else [span]


def _places(text: str, span: Span, counts: Counter[tuple[str, str]]) -> list[Span]:
    """Each place of an address such as 日本静冈县滨松市, or of a check-in such as 青岛·栈桥."""

    def is_place(name: str) -> bool:
        is_known = counts[name, "LOC"] >= _MIN_COUNT
        return bool(is_known or _DIVISION.fullmatch(name)) and not _NO_PLACE.search(name)

    start, end, kind = span
    for at in range(start + 2, end - 1):
        if text[at] in _DIVISIONS or not is_place(text[start:at]):
            continue
        rest = _places(text, Span(at + (text[at] == "·"), end, kind), counts)
        if text[at] == "·" or is_place(text[at : rest[0].end]):
            return [Span(start, at, kind), *rest]
    return [span]

"""Parting addresses, which the teacher gives now whole and now place by place."""

import re
from itertools import pairwise

from cijie.corpus.entities import EntityLine, Span

_ENDINGS = "[省市县縣区區镇鎮乡鄉]|自治州|街道"
# 景德镇市 has two endings in a row, and a 市场 is a market.
_DIVISION = re.compile(f"..+?(?:{_ENDINGS})(?!{_ENDINGS}|[场場])(?=...)")
_SMALLER = re.compile(f"路|街|大道|巷|胡同|[0-9]号|(?:{_ENDINGS}|村)$")


def part_addresses(line: EntityLine) -> EntityLine:
    """杭州市西湖区文三路478号 is three places. 北京市植物园, which is no address, stays one."""
    text, spans = line.text, []
    for start, end, kind in line.entities:
        ends = [start]
        while kind == "LOC" and (found := _DIVISION.match(text, ends[-1], end)):
            if not _SMALLER.search(text, found.end(), end):
                break
            ends.append(found.end())
        spans += [Span(*bounds, kind) for bounds in pairwise([*ends, end])]
    return EntityLine(text, spans)

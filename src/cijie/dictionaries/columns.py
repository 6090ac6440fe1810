"""jieba's `word [freq] [tag]`, told apart from entries that hold spaces, such as iPhone 15."""

import re

_TAGS = "a ad ag an b c d df dg e eng f g h i j k l m mg mq n ng nr nrfg nrt ns nt nw nx nz o p q "
_TAGS += "r rg rr rz s t tg u ud ug uj ul uv uz v vd vg vi vn vq w x xc y z zg"
KNOWN_TAGS = frozenset(_TAGS.split())
NUMBER = re.compile(r"\d+(?:\.\d+)?")
_TAG = re.compile(r"[A-Za-z][A-Za-z_]*|\w{1,3}[词詞]")
_MAY_HAVE_COLUMNS = re.compile(r"[\s,;]")
_STRAY_ROW = re.compile(r".*[\u4e00-\u9fff][,;]\d+(?:[,;][a-z]+)?")
# As entries, these would change no cut, so nothing is lost if one was meant as an entry.
_HEADING = re.compile(
    r"#?(?:words?|terms?|[词詞][语語条條]?)(?:\s+(?:freq(?:uency)?|count|tag|pos|[词詞][频頻性]))*",
    re.IGNORECASE,
)


def is_heading(line: str) -> bool:
    return _HEADING.fullmatch(line.strip()) is not None


def is_jieba(lines: list[str]) -> bool:
    """Whether most lines seem to have columns, and not all of them could be like iOS 17."""
    sample = lines[:: len(lines) // 2000 + 1]
    split = [_split(line.strip()) for line in sample]
    likely = [
        (word, frequency, tag)
        for word, frequency, tag in split
        if frequency
        or tag in KNOWN_TAGS
        or (_ends_in_chinese(word) and tag.islower())
        or _is_sure(word, frequency, tag)
    ]
    if len(likely) == len(sample) > 1 and any(_ends_in_chinese(word) for word, _, _ in likely):
        return True
    return 2 * len(likely) >= len(sample) and any(_is_sure(*columns) for columns in split)


def read_line(line: str, is_jieba: bool) -> tuple[str, str, bool]:
    """The word, its frequency, and whether the line could as well be read another way."""
    if not _MAY_HAVE_COLUMNS.search(line):
        return line, "", False
    if "\t" in line:
        first, second, *_ = map(str.strip, line.split("\t"))
        if second not in KNOWN_TAGS:
            return first, second, False
    word, frequency, tag = _split(line)
    if word == line:
        return line, "", _STRAY_ROW.fullmatch(line) is not None
    is_chinese = _ends_in_chinese(word)
    if "\t" in line or _is_sure(word, frequency, tag) or (is_jieba and frequency):
        return word, frequency, False
    if frequency:
        return (word, frequency, True) if is_chinese else (line, "", not tag)
    # vector search and 维生素 C are entries. In a jieba file, 云计算 brand has a tag.
    if is_jieba and (tag in KNOWN_TAGS or (is_chinese and tag.islower())):
        return word, "", False
    return line, "", is_chinese and tag in KNOWN_TAGS


def _split(line: str) -> tuple[str, str, str]:
    """The word, and the frequency and tag that the line may end in."""
    word, frequency, tag = line, "", ""
    *rest, last = word.rsplit(None, 1)
    if rest and (last in KNOWN_TAGS or _TAG.fullmatch(last)):
        word, tag = rest[0], last
        *rest, last = word.rsplit(None, 1)
    if rest and NUMBER.fullmatch(last):
        word, frequency = rest[0], last
    return word, frequency, tag


def _is_sure(word: str, frequency: str, tag: str) -> bool:
    # One letter is as likely to end an entry, such as 维生素 c or iPhone 6 s.
    is_plain_tag = tag in ("n", "v") or (len(tag) > 1 and tag in KNOWN_TAGS)
    if not _ends_in_chinese(word):
        return bool(frequency) and is_plain_tag
    if frequency:
        return (
            tag in KNOWN_TAGS
            or tag.endswith(("词", "詞"))
            or (len(tag) > 1 and tag.lower() in KNOWN_TAGS)
        )
    return is_plain_tag or (len(tag) > 1 and tag.lower() in KNOWN_TAGS)


def _ends_in_chinese(word: str) -> bool:
    return word[-1] >= "\u2e80" and word[-1].isalpha()

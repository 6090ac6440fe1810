"""Decide a corpus file's format, and stop where a guess could take tags for words."""

import re
from collections.abc import Sequence
from itertools import islice, pairwise

from cijie.corpus.bmes import is_bmes_line
from cijie.corpus.conllu import is_conllu_row
from cijie.corpus.lines import LineError, filled_lines, quote
from cijie.corpus.tagged import tokens_of, word_of
from cijie.dictionaries.rows import is_mostly

TAG_SEPARATORS = {"slash": "/", "underscore": "_"}

_SAMPLE_LINES = 200
_HAN = "\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"
_HAN_CHARACTER = re.compile(f"[{_HAN}]")
_CHINESE = f"[{_HAN}\u2014-\u2026\u3001-\u303f\uff01-\uff65]"
_TAG_MARK = re.compile(r"[/_|#:(／＿\\]-?[A-Za-z]")
_CHINESE_WITH_TAG = re.compile(rf"{_CHINESE}{_TAG_MARK.pattern}[A-Za-z0-9_+\]/-]*\)?$")
# Tags that are no unit of measure, unlike the h of 公里/h or the d of 次/d.
_CHINESE_WITH_SURE_TAG = re.compile(
    rf"{_CHINESE}[/_](?:n|n[rstz]|vn|nn|vv|pu|noun|verb|punct|per|loc|org)$", re.IGNORECASE
)
_BARE_TAG = re.compile(
    r"_|[A-Za-z][A-Za-z0-9_-]*|(?:[名动動副介连連助代数數量]|形容)[词詞]|[标標][点點]"
)
_PLAIN_WORD = re.compile(rf"(?:{_CHINESE}|[\d.．%％·])+")
_BMES_ROW = re.compile(r"\S\s+[BMES]\s*")
# Real corpora average under 2; an unsegmented clause is rarely so short.
_MAX_MEAN_WORD_LENGTH = 5


def detect_format(lines: Sequence[str]) -> str:
    """Name the format of `lines`. The format's reader then holds every line to it."""
    sample = list(islice(filled_lines(lines), _SAMPLE_LINES))
    rows = [line for _, line in sample if not line.lstrip().startswith("#")]
    if is_mostly(list(map(is_conllu_row, rows))):
        return "conllu"
    if is_mostly(list(map(is_bmes_line, rows))):
        return "bmes"
    tokens = [token for _, line in sample for token in tokens_of(line)]
    for name, separator in TAG_SEPARATORS.items():
        words = [word_of(token, separator) for token in tokens]
        if len(words) > 1 and is_mostly([word is not None for word in words]):
            if any(word and not word.isascii() for word in words):
                _refuse_markup(sample, separator)
                return name
            number, line = sample[0]
            raise LineError(number, f"{quote(line)} may be words with tags or without")
    _refuse_tag_columns(sample)
    _refuse_other_separators(sample)
    _refuse_stray_tags(lines)
    _refuse_markup(sample)
    _refuse_tag_lines(sample)
    return "plain"


def _refuse_tag_columns(sample: Sequence[tuple[int, str]]) -> None:
    """Catch tags that stand apart, such as 北京 NR or a named-entity file's 在 O."""
    suspects = []
    for number, line in sample:
        tokens = re.findall(r'[^\s,;"]+', line)
        n_tags = sum(_BARE_TAG.fullmatch(token) is not None for token in tokens)
        n_numbers = sum(map(str.isdecimal, tokens))
        if (n_tags and n_tags >= len(tokens) // 2) or 0 < len(tokens) <= 2 * (n_tags + n_numbers):
            suspects.append((number, line))
    _refuse_unknown_tags(suspects, len(sample))


def _refuse_markup(sample: Sequence[tuple[int, str]], separator: str | None = None) -> None:
    """Catch tags of any style by their shape: real Chinese words seldom hold anything else."""
    words = [
        (number, (separator and word_of(token, separator)) or token)
        for number, line in sample
        for token in tokens_of(line)
    ]
    chinese = [
        (number, word)
        for number, word in words
        if _HAN_CHARACTER.search(word) and word.isprintable()
    ]
    suspects = [(number, word) for number, word in chinese if not _PLAIN_WORD.fullmatch(word)]
    _refuse_unknown_tags(suspects, len(chinese))


def _refuse_unknown_tags(suspects: Sequence[tuple[int, str]], n_in_all: int) -> None:
    if len(suspects) > 2 and len(suspects) >= 0.75 * n_in_all:
        number, text = suspects[0]
        raise LineError(number, f"{quote(text)} seems to hold tags, but not in a known format")


def _refuse_tag_lines(sample: Sequence[tuple[int, str]]) -> None:
    """Catch a line of tags under each line of text."""
    suspects = [
        (number, line)
        for (_, above), (number, line) in pairwise(sample)
        if _HAN_CHARACTER.search(above)
        and len(line.split()) in (len(above.split()), len("".join(above.split())))
        and all(map(_BARE_TAG.fullmatch, line.split()))
    ]
    if 3 * len(suspects) > len(sample):
        number, line = suspects[0]
        raise LineError(number, f"{quote(line)} seems to hold the tags of the line above")


def _refuse_other_separators(sample: Sequence[tuple[int, str]]) -> None:
    tokens = [token for _, line in sample for token in line.split()]
    n_han = sum(len(_HAN_CHARACTER.findall(line)) for _, line in sample)
    n_marked = sum(token[-1] in "/|" for token in tokens)
    if n_han > _MAX_MEAN_WORD_LENGTH * len(tokens) or n_marked > max(2, 0.4 * len(tokens)):
        number, line = max(sample[:10], key=lambda numbered: len(numbered[1]))
        raise LineError(number, f"{quote(line)} does not seem to be words separated by spaces")
    # Taken as sentences, such lines would give every boundary away.
    if len(tokens) == len(sample) >= 10:
        raise LineError(sample[0][0], "the file has one word a line, not one sentence a line")


def _refuse_stray_tags(lines: Sequence[str]) -> None:
    """Search the whole file, which may be a plain and a tagged one joined together."""
    n_bmes_rows = 0
    for number, line in enumerate(lines, 1):
        n_bmes_rows = n_bmes_rows + 1 if _BMES_ROW.fullmatch(line) else 0
        if n_bmes_rows == 3:
            raise LineError(number - 2, "BMES rows start here, among lines that are not")
        if "\t" in line and is_conllu_row(line):
            raise LineError(number, f"{quote(line)} is a CoNLL-U row among lines that are not")
        if not _TAG_MARK.search(line):
            continue
        tokens = tokens_of(line)
        suspects = [token for token in tokens if _CHINESE_WITH_TAG.search(token)]
        if 2 * len(suspects) <= len(tokens):
            suspects = [token for token in suspects if _CHINESE_WITH_SURE_TAG.search(token)]
        if suspects:
            raise LineError(
                number,
                f"{quote(suspects[0])} seems to carry a tag, but the file is not all word/TAG "
                "or all word_TAG",
            )

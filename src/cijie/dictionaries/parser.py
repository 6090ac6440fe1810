"""Turn a dictionary's lines into rows, a batch at a time. Its first lines decide its format."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice

from cijie.dictionaries import columns, mistakes, tables
from cijie.dictionaries.rows import KNOWN_TAGS, FileEntry, Row, is_mostly, tagged_entry
from cijie.dictionaries.tables import Line
from cijie.errors import CijieError, option
from cijie.text.dictionary import MAX_ENTRIES, MAX_ENTRY_CHARACTERS, TaggedWord

_SAMPLE_LINES = 1000
# Beside its entry, a glossary's row may hold a long definition.
_MAX_LINE_CHARACTERS = 100_000
_UNSEEN = "\ufeff\u200b\u200e\u2060"
_MAY_HOLD_TAG = re.compile("[ \t][A-Za-z]")
_NOTE = re.compile(r"#+ |// |```|sep=.$")
# Most lines are so plain that one pattern reads a whole batch of them, as `_read_line` would.
_WORD = rf"([\u3400-\u9fffA-Za-z0-9·]{{1,{MAX_ENTRY_CHARACTERS}}}+)"
_AFTER_TABS = r"(?:\t([0-9]{0,15}+)(?:\t([A-Za-z]*+))?)?"
_AFTER_SPACES = (
    rf"(?:(?: ([1-9][0-9]{{0,14}}+)|(?= (?:{'|'.join(KNOWN_TAGS)})$))(?: ([A-Za-z]++))?)?"
)


class Parser:
    """Reads `batches` once, through either `rows` or `entries`."""

    def __init__(
        self,
        batches: Iterable[list[str]],
        name: str,
        format: str,
        warn: Callable[[str], object],
        *,
        is_csv: bool = False,
    ) -> None:
        self._name, self._format, self._warn = name, format, warn
        self._n_doubts, self._first_doubt = 0, ""
        self._n_deleted, self._first_deleted = 0, 0
        self._n_heading_lines = 0
        self._table: tables.Table | None = None
        self._layout = columns.Layout(has_columns=True)
        self._after_word = "()()"  # A pattern with a group for the count and one for the tag.

        remaining, head = iter(batches), []
        for batch in remaining:
            head += batch
            if len(head) >= _SAMPLE_LINES:
                break
        if format == "auto" and mistakes.JSON.match("\n".join(head[:_SAMPLE_LINES])):
            raise self._refusal(1, "this is JSON")
        self._batches = self._checked(chain([head], remaining))
        first = next(self._batches)
        self._batches = chain([first], self._batches)
        if format != "plain":
            self._choose(list(islice(_content([first]), _SAMPLE_LINES)), is_csv)

    def rows(self) -> Iterator[Row]:
        is_empty = True
        for row in self._table_rows(self._table) if self._table else self._line_rows():
            is_empty = False
            yield row
        self._report(is_empty)

    def entries(self) -> Iterator[list[FileEntry]]:
        """The entries of the rows that are not deleted, in batches, and several times as fast."""
        if self._table:
            entries = map(tagged_entry, self.rows())
            yield from iter(lambda: list(islice(entries, _SAMPLE_LINES)), [])
            return
        after_word = re.sub(r"\((?!\?)", "(?:", self._after_word)
        find_words = re.compile(rf"^(?:{_WORD}{after_word}$|.*)", re.MULTILINE).findall
        find_rows = re.compile(rf"^(?:{_WORD}{self._after_word}$|.*)", re.MULTILINE).findall
        is_empty = True
        for first, lines in self._body():
            text = "\n".join(lines)
            words: list[FileEntry] = (
                [TaggedWord(word, tag) if tag else word for word, _, tag in find_rows(text)]
                if _MAY_HOLD_TAG.search(text)
                else find_words(text)
            )
            if not all(words):
                for at in [at for at, word in enumerate(words) if not word]:
                    row = self._read_line(first + at, lines[at])
                    words[at] = tagged_entry(row) if row and not row.is_deleted else ""
                words = list(filter(None, words))
            is_empty &= not words
            yield words
        self._report(is_empty)

    def _choose(self, sample: list[Line], is_csv: bool) -> None:
        sample = [(n, line) for n, line in sample if not self._forced_split(n, line)]
        texts = [line.strip() for _, line in sample]
        if self._format != "jieba" and not columns.is_surely_jieba(texts):
            try:
                self._table = tables.find_table(sample, self._name, self._warn, is_csv=is_csv)
            except CijieError:
                if self._format == "auto":
                    raise
            if self._table:
                return
        if n_headings := tables.count_heading_lines(texts):
            self._n_heading_lines = sample[n_headings - 1][0]
            sample, texts = sample[n_headings:], texts[n_headings:]
        layout = columns.find_layout(texts)
        self._layout = layout if self._format == "auto" else columns.Layout(True, layout.has_pairs)
        has_spaces = self._layout.has_columns and not is_mostly(["\t" in text for text in texts])
        self._after_word = _AFTER_SPACES if has_spaces else _AFTER_TABS

        entries = [str(self._layout.read(text[:MAX_ENTRY_CHARACTERS])[0].entry) for text in texts]
        causes = [mistakes.find_mistake(entry, must_be_sure=True) for entry in entries]
        if is_mostly(list(map(bool, causes))):
            at = next(at for at, cause in enumerate(causes) if cause)
            refusal = self._refusal(sample[at][0], f"{entries[at][:40]!r} {causes[at]}")
            if self._format == "auto":
                raise refusal
            self._warn(str(refusal))

    def _line_rows(self) -> Iterator[Row]:
        match = re.compile(_WORD + self._after_word).fullmatch
        for first, lines in self._body():
            for number, line in enumerate(lines, first):
                if found := match(line):
                    word, count, tag = found.groups("")
                    yield Row(word, int(count) if count else None, tag)
                elif row := self._read_line(number, line):
                    yield row

    def _table_rows(self, table: tables.Table) -> Iterator[Row]:
        splits: list[Row] = []

        def cell_lines() -> Iterator[Line]:
            for number, line in _content(self._batches):
                if parts := self._forced_split(number, line):
                    splits.append(self._within_limit(number, Row(parts)))
                else:
                    yield number, line

        for number, row, is_broken in table.read(cell_lines()):
            word = str(self._within_limit(number, row).entry)
            if is_broken:
                self._doubt(number, f"too many cells, so {word[:60]!r} may be only part of a word")
            elif not word.isalnum() and (cause := mistakes.find_mistake(word)):
                self._doubt(number, f"the entry {word[:60]!r} {cause}")
            yield row
        yield from splits

    def _read_line(self, number: int, line: str) -> Row | None:
        if not (text := line.strip()):
            return None
        if self._format == "plain":
            return self._within_limit(number, Row(text))
        if _NOTE.match(line):
            return None
        if parts := self._forced_split(number, line):
            return self._within_limit(number, Row(parts))
        row, is_doubtful = self._layout.read(text)
        self._within_limit(number, row)
        cause = "may or may not end in a count or a tag" if is_doubtful else None
        if self._format == "auto" and (cause := cause or mistakes.find_mistake(str(row.entry))):
            self._doubt(
                number, f"{text[:60]!r} {cause}; it was read as the entry {row.entry[:60]!r}"
            )
        if row.is_deleted:
            self._n_deleted += 1
            self._first_deleted = self._first_deleted or number
        return row if row.entry else None

    def _doubt(self, number: int, cause: str) -> None:
        self._n_doubts += 1
        self._first_doubt = self._first_doubt or f"line {number}: {cause}"

    def _within_limit(self, number: int, row: Row) -> Row:
        if (
            len(row.entry if isinstance(row.entry, str) else "".join(row.entry))
            > MAX_ENTRY_CHARACTERS
        ):
            cause = f"an entry of over {MAX_ENTRY_CHARACTERS:,} characters; write one entry a line"
            raise CijieError(f"{self._name}, line {number}: {cause}")
        return row

    def _forced_split(self, number: int, line: str) -> tuple[str, ...] | None:
        if "=>" not in line:
            return None
        whole, _, split = line.partition("=>")
        if "".join(split.split()) == whole.strip():
            return tuple(split.split())
        if re.search(r"\s=>\s", line.strip()):  # x=>y is an entry like any other
            cause = "the parts after => must spell the text before: 中将 => 中 将"
            raise CijieError(f"{self._name}, line {number}: {cause}")
        return None

    def _body(self) -> Iterator[tuple[int, list[str]]]:
        for first, lines in self._batches:
            n_skipped = max(self._n_heading_lines + 1 - first, 0)
            if len(lines) > n_skipped:
                yield first + n_skipped, lines[n_skipped:]

    def _checked(self, batches: Iterable[list[str]]) -> Iterator[tuple[int, list[str]]]:
        """Each batch, with the number of its first line."""
        first = 1
        for lines in batches:
            text = "".join(lines)
            if "\0" in text or max(map(len, lines), default=0) > _MAX_LINE_CHARACTERS:
                for number, line in enumerate(lines, first):
                    if cause := _fault(line):
                        raise CijieError(f"{self._name}, line {number}: {cause}")
            if first + len(lines) > MAX_ENTRIES + 1:
                raise CijieError(f"{self._name}: over the limit of {MAX_ENTRIES:,} lines")
            # Joined files have a BOM at each seam, and text from a page has zero-width spaces.
            has_unseen = any(mark in text for mark in _UNSEEN)
            yield first, [line.strip(_UNSEEN) for line in lines] if has_unseen else lines
            first += len(lines)

    def _refusal(self, number: int, cause: str) -> CijieError:
        return CijieError(
            f"{self._name}, line {number}: {cause}. Write one bare entry a line, or a table with a "
            f"column headed `word`. If each line is an entry as it stands, say {_plain()}"
        )

    def _report(self, is_empty: bool) -> None:
        if self._n_doubts:
            more = f" ({self._n_doubts:,} lines in all are in doubt)" * (self._n_doubts > 1)
            advice = f"Mend the file, or settle it with {_plain()} or {option('format', 'jieba')}"
            if self._table:
                advice = f"Give each word a row, in quotes if it holds {self._table.separator!r}"
            self._warn(f"{self._name}, {self._first_doubt}{more}. {advice}")
        if self._n_deleted:
            self._warn(
                f"{self._name}, line {self._first_deleted}: in jieba's format the frequency 0 "
                f"deletes a word, and {self._n_deleted:,} went so. To keep one, drop its 0"
            )
        elif is_empty:
            self._warn(f"{self._name}: no entries; it is empty, or holds only headings and notes")


def _content(batches: Iterable[tuple[int, list[str]]]) -> Iterator[Line]:
    for first, lines in batches:
        for number, line in enumerate(lines, first):
            if line.strip() and not _NOTE.match(line):
                yield number, line


def _fault(line: str) -> str | None:
    if "\0" in line:
        return f"a NUL; for UTF-16 without a BOM, say {option('encoding', 'utf-16-le')}"
    if len(line) > _MAX_LINE_CHARACTERS:
        return f"over {_MAX_LINE_CHARACTERS:,} characters; write one entry a line"
    return None


def _plain() -> str:
    return option("format", "plain")

"""Turn the lines of a file of words into rows. Its first lines decide its format."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import chain, islice

from cijie.dictionaries import columns, tables
from cijie.dictionaries.lines import NOTE, Block, Line, checked, content
from cijie.dictionaries.mistakes import GLOSSED, JSON, find_mistake
from cijie.dictionaries.reading import IDF, JIEBA_OR_TABLE, STOP_WORDS, WORD_LIST, Batches, Warn
from cijie.dictionaries.rows import JIEBA_TAGS, FileEntry, Row, is_mostly, is_tag, tagged_entry
from cijie.errors import CijieError, option
from cijie.text.dictionary import MAX_ENTRIES, MAX_ENTRY_CHARACTERS, TaggedWord

_SAMPLE_LINES = 1000
# Most lines are so plain that one pattern reads a whole batch of them, as `_read_line` would.
_WORD = rf"[\u3400-\u9fffA-Za-z0-9·]{{1,{MAX_ENTRY_CHARACTERS}}}+"
_COUNT = r"(?:[1-9][0-9]{0,14}+|0(?=\.))(?:\.[0-9]++)?"
_TAG = "|".join(JIEBA_TAGS)
_AFTER_SPACES = rf"(?:(?: ({_COUNT})|(?= (?:{_TAG})$))(?: ([a-z]++))?)?"
_AFTER_TABS = rf"(?:\t({_COUNT}|0|)(?:\t(?!nan$|null$)([a-z]*+))?)?"


class Parser:
    """Reads a file twice: at once for what later lines change, and then for its rows."""

    def __init__(
        self, ahead: Batches, batches: Batches, name: str, format: str, warn: Warn, is_csv: bool
    ) -> None:
        self._batches, self._name, self._format, self._warn = batches, name, format, warn
        self._is_dictionary = format not in (STOP_WORDS, IDF, WORD_LIST)
        self._can_name_format = format in ("auto", "jieba")
        self._is_jiebas, self._is_csv = format in ("jieba", JIEBA_OR_TABLE), is_csv
        self._n_doubts, self._first_doubt = 0, ""
        self.table: tables.Table | None = None
        self._layout = columns.Layout(has_columns=True)
        self._after_word = "()()"  # A pattern with a group for the count and one for the label.
        self._is_tag: Callable[[str], bool] = bool
        self.first_line, self._last_line = 1, MAX_ENTRIES
        self.deleted: dict[FileEntry, int] = {}
        """The last line that deletes each word."""
        if format == "plain":
            return
        blocks, head, sample = checked(ahead, name), [], list[Line]()
        while len(sample) < _SAMPLE_LINES and (block := next(blocks, None)):
            head.append(block)
            sample += islice(content([block]), _SAMPLE_LINES - len(sample))
        if not self._is_jiebas and JSON.match("\n".join(line for _, line in sample)):
            raise self._refusal(sample[0][0], "this is JSON")
        self._is_one_line = len(sample) == 1
        self._choose([line for line in sample if not self._forced_split(*line)])
        self._look_ahead(chain(head, blocks), sample)

    def rows(self) -> Iterator[Row]:
        """In order, without those that a later line deletes."""
        is_empty = True
        for row in self._table_rows(self.table) if self.table else self._line_rows():
            is_empty = False
            if row.line >= self.deleted.get(row.entry, 0):
                if not row.is_deleted:
                    self.deleted.pop(row.entry, None)  # A later line brought it back.
                yield row
        self._report(is_empty)

    def entries(self) -> Iterator[list[FileEntry]]:
        """The entries of the rows that are not deleted, in batches, and several times as fast."""
        if self.table or self.deleted:
            entries = (tagged_entry(row) for row in self.rows() if not row.is_deleted)
            yield from iter(lambda: list(islice(entries, _SAMPLE_LINES)), [])
            return
        is_empty, is_bare = True, re.compile(rf"{_WORD}(?:\n{_WORD})*+").fullmatch
        for first, lines in self._body():
            text = "\n".join(lines)
            words: list[FileEntry] = [*lines]
            if not is_bare(text):
                found, is_tag = self._find_plain(text), self._is_tag
                words = [TaggedWord(w, label) if is_tag(label) else w for w, _, label in found]
                for at in [at for at, word in enumerate(words) if not word][::-1]:
                    words[at : at + 1] = map(tagged_entry, self._read_line(first + at, lines[at]))
            is_empty &= not words
            yield words
        self._report(is_empty)

    def _choose(self, sample: list[Line]) -> None:
        texts = [line.strip() for _, line in sample]
        if self._format != "jieba" and not columns.is_surely_jieba(texts):
            self.table = self._accepted(tables.find_table(sample, is_csv=self._is_csv), sample)
        if self.table:
            self.first_line = self.table.last_heading_line + 1
            return
        if n_headings := tables.count_heading_lines(texts, is_strict=not self._is_dictionary):
            self.first_line = sample[n_headings - 1][0] + 1
            sample, texts = sample[n_headings:], texts[n_headings:]
        layout = columns.find_layout(texts, is_jiebas=self._is_jiebas)
        self._layout = layout = layout._replace(has_columns=True) if self._format == IDF else layout
        has_spaces = layout.has_columns and not is_mostly(["\t" in text for text in texts])
        self._after_word = _AFTER_SPACES if has_spaces else _AFTER_TABS
        if not has_spaces:
            self._is_tag = lru_cache(lambda label: layout.has_tags and is_tag(label))

        entries = [str(layout.read(0, text[:MAX_ENTRY_CHARACTERS])[0].entry) for text in texts]
        causes = [find_mistake(entry, must_be_sure=self._is_dictionary) for entry in entries]
        if self._format != STOP_WORDS and is_mostly(list(map(bool, causes))):
            at = next(at for at, cause in enumerate(causes) if cause)
            refusal = self._refusal(sample[at][0], f"{entries[at][:40]!r} {causes[at]}")
            if not self._is_jiebas:
                raise refusal
            self._warn(str(refusal))
        glossed = [bool(GLOSSED.fullmatch(entry)) for entry in entries]
        if sum(glossed) > 1 and is_mostly(glossed) and not self._is_jiebas:
            number, line = sample[glossed.index(True)]
            self._doubt(number, f"{line[:60]!r} may end in a translation; it was read whole")

    def _accepted(self, table: tables.Table | None, sample: list[Line]) -> tables.Table | None:
        """The table, if the file is best read as one."""
        if not table:
            return None
        n_cells = max(line.count(table.separator) for _, line in sample) + 1
        is_counted = table.has_values and n_cells <= columns.MAX_CELLS
        if self._format == STOP_WORDS and not table.kinds and not is_counted:
            return None
        number = table.last_heading_line or sample[0][0]
        if table.word_column is None:
            if self._is_jiebas:
                return None
            cause = "the first column holds numbers, ids or tags, and no heading says which holds"
            raise self._refusal(number, f"{cause} the words", "Please head that column `word`")
        if table.chinese_column is not None:
            self._warn(
                f"{self._name}, line {number}: column {table.word_column + 1} was read as the "
                f"words, but the Chinese is in column {table.chinese_column + 1}. "
                "Head the right one `word`"
            )
        # Bare tabs need no table, and may be mixed with lines of other kinds.
        is_bare = table.separator == "\t" and not is_mostly(['\t"' in line for _, line in sample])
        return None if is_bare and not table.kinds else table

    def _look_ahead(self, blocks: Iterable[Block], sample: list[Line]) -> None:
        """Find the words that are deleted, and a spreadsheet's last row of totals."""
        last = 0, ""
        for first, lines in blocks:
            filled = (at for at in reversed(range(len(lines))) if lines[at].strip(' \t,;|"'))
            last = next(((first + at, lines[at]) for at in filled), last)
            text = "".join(lines) if self._is_dictionary and not self.table else ""
            if any(f"{space}0" in text for space in " \u3000\xa0"):
                for number, line in content([(first, lines)]):
                    row = "0" in line and self._layout.read(number, line.strip())[0]
                    if row and row.is_deleted:
                        self.deleted[row.entry] = number
        if tables.is_total(last[1], [line for number, line in sample if number < last[0]]):
            self._last_line = last[0] - 1

    def _find_plain(self, text: str) -> list[tuple[str, str, str]]:
        """Each line's word, count and label. A line that is not plain has none."""
        return re.findall(rf"(?m)^(?:({_WORD}){self._after_word}$|.*)", text)

    def _line_rows(self) -> Iterator[Row]:
        for first, lines in self._body():
            found = self._find_plain("\n".join(lines))
            for number, (word, count, label) in enumerate(found, first):
                if word:
                    numbers = (float(count),) if count else ()
                    yield Row(number, word, numbers, label * self._is_tag(label), label)
                else:
                    yield from self._read_line(number, lines[number - first])

    def _table_rows(self, table: tables.Table) -> Iterator[Row]:
        splits: list[Row] = []

        def cell_lines() -> Iterator[Line]:
            for number, line in content(self._body()):
                if parts := self._forced_split(number, line):
                    splits.append(self._within_limit(Row(number, parts)))
                else:
                    yield number, line

        for row, doubt in table.read(cell_lines()):
            word = str(self._within_limit(row).entry)
            if doubt or (cause := find_mistake(word)):
                self._doubt(row.line, doubt or f"the entry {word[:60]!r} {cause}")
            yield row
        yield from splits

    def _read_line(self, number: int, line: str) -> list[Row]:
        text = line.strip()
        if self._format == "plain":
            return [self._within_limit(Row(number, text))] if text else []
        if not text or NOTE.match(line):
            return []
        if parts := self._forced_split(number, line):
            return [self._within_limit(Row(number, parts))]
        texts = self._stop_words(number, text) if self._format == STOP_WORDS else [text]
        return [row for text in texts if (row := self._read_text(number, text)).entry]

    def _read_text(self, number: int, text: str) -> Row:
        row, doubt = self._layout.read(number, text)
        if not self._is_dictionary:
            row, doubt = row._replace(is_deleted=False), ""
        self._within_limit(row)
        if not self._is_jiebas and (doubt := doubt or find_mistake(str(row.entry))):
            self._doubt(number, f"{text[:60]!r} {doubt}; it was read as {row.entry[:60]!r}")
        return row

    def _stop_words(self, number: int, line: str) -> list[str]:
        """They may share a line, since no keyword holds a separator."""
        words = columns.several_words(line)
        if 1 < len(words) < columns.MAX_CELLS and "、" not in line and not self._is_one_line:
            words = words[:1] if self._is_csv or "\t" in line else words
            cause = "may be several words, or a word and a note; it was read as"
            self._doubt(number, f"{line[:60]!r} {cause} {', '.join(map(repr, words))[:99]}")
        return words

    def _forced_split(self, number: int, line: str) -> tuple[str, ...] | None:
        if "=>" not in line or not self._is_dictionary:
            return None
        whole, _, split = line.partition("=>")
        if "".join(split.split()) == whole.strip():
            return tuple(split.split())
        if re.search(r"\s=>\s", line.strip()):  # x=>y is an entry like any other
            cause = "the parts after => must spell the text before: 中将 => 中 将"
            raise self._error(number, cause)
        return None

    def _within_limit(self, row: Row) -> Row:
        text = row.entry if isinstance(row.entry, str) else "".join(row.entry)
        if len(text) > MAX_ENTRY_CHARACTERS:
            cause = f"an entry of over {MAX_ENTRY_CHARACTERS:,} characters; write one entry a line"
            raise self._error(row.line, cause)
        return row

    def _body(self) -> Iterator[Block]:
        for first, lines in checked(self._batches, self._name):
            start = max(self.first_line - first, 0)
            if lines := lines[start : max(self._last_line + 1 - first, 0)]:
                yield first + start, lines

    def _error(self, number: int, cause: str) -> CijieError:
        return CijieError(f"{self._name}, line {number}: {cause}")

    def _refusal(self, number: int, cause: str, advice: str = "") -> CijieError:
        advice = advice or self._advice()
        if self._can_name_format:
            advice += f". If each line is an entry as it stands, say {option('format', 'plain')}"
        return self._error(number, f"{cause}. {advice}")

    def _advice(self) -> str:
        line = "a word and its idf, as in `模型 7.5`," if self._format == IDF else "one bare word"
        return f"Write {line} on each line, or a table with a column headed `word`"

    def _doubt(self, number: int, cause: str) -> None:
        if self._format == IDF:
            raise self._refusal(number, cause)
        # A corpus's own words include 四、五 and ，还.
        if self._format != WORD_LIST:
            self._n_doubts += 1
            self._first_doubt = self._first_doubt or f"line {number}: {cause}"

    def _report(self, is_empty: bool) -> None:
        if self._n_doubts:
            more = f" ({self._n_doubts:,} lines in all are in doubt)" * (self._n_doubts > 1)
            advice = self._advice()
            if self.table:
                advice = f"Give each word a row, in quotes if it holds {self.table.separator!r}"
            elif self._can_name_format:
                formats = " or ".join(option("format", name) for name in ("plain", "jieba"))
                advice = f"Mend the file, or settle it with {formats}"
            self._warn(f"{self._name}, {self._first_doubt}{more}. {advice}")
        if self.deleted:
            self._warn(
                f"{self._name}, line {min(self.deleted.values())}: in jieba's format the frequency "
                f"0 deletes a word, and {len(self.deleted):,} went so. To keep one, drop its 0"
            )
        elif is_empty:
            message = f"{self._name}: no entries; it is empty, or holds only headings and notes"
            if self._format in (IDF, WORD_LIST):
                raise CijieError(message)
            self._warn(message)

"""Find the keywords of each file, line or JSON record."""

import argparse
import warnings
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

from cijie.cli import options
from cijie.cli.inputs import check_input, progress, read_batches
from cijie.cli.output import names_standard_output, open_output
from cijie.cli.rendering import Batch, Rendered, as_data, render_records, to_json
from cijie.errors import CijieError

if TYPE_CHECKING:
    from cijie import Keyword, KeywordExtractor


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    options.add_files(parser)
    add("-n", "--top", type=int, default=10, metavar="N", help="keywords to a text (default: 10)")
    options.add_output(parser)
    add(
        "--format",
        type=str.lower,
        choices=("text", "jsonl"),
        default="text",
        help="text gives a file's keywords one a line, and a line's between tabs (default: text)",
    )
    unit = parser.add_mutually_exclusive_group().add_argument
    unit("--lines", action="store_true", help="each line is a text (default: each file is)")
    unit("--field", metavar="NAME", help="read JSON Lines, whose texts are in this field")
    add("--into", metavar="NAME", help="with --field, the field to write (default: keywords)")
    add(
        "--stop-words",
        action="append",
        default=[],
        metavar="FILE",
        help="words that no keyword may hold, one a line (repeatable)",
    )
    add("--idf", metavar="FILE", help="your own word statistics: lines of `word idf`")
    add("--keyword-model", metavar="DIR", help="a keyword model that `cijie train` wrote")
    options.add_criterion(parser)
    options.add_model(parser)
    options.add_tagger(parser)
    options.add_encoding(parser)
    options.add_dictionaries(parser)


def run(arguments: argparse.Namespace) -> None:
    if arguments.into is not None and arguments.field is None:
        raise CijieError("--into needs --field")
    writes_to_stdout = names_standard_output(arguments.output)
    for name in arguments.files:
        check_input(name, writes_to_stdout=writes_to_stdout)
    finder = _Finder(_make_extractor(arguments), arguments.top, arguments.format == "jsonl")
    with (
        open_output(arguments.output) as write,
        progress(arguments.files, writes_to_stdout=writes_to_stdout) as on_read,
    ):
        has_warned = False
        for name in arguments.files:
            batches = read_batches([name], arguments.encoding, on_read)
            for data, warning in _render(finder, name, batches, arguments):
                write(data)
                if warning and not has_warned:
                    warnings.warn(warning, stacklevel=1)
                    has_warned = True


def _make_extractor(arguments: argparse.Namespace) -> "KeywordExtractor":
    from cijie import KeywordExtractor
    from cijie.dictionaries.reading import read_idf, read_stop_words

    encoding = arguments.dict_encoding
    with options.dictionary_flags():
        stop_words = [w for path in arguments.stop_words for w in read_stop_words(path, encoding)]
        idf = None if arguments.idf is None else read_idf(arguments.idf, encoding)
    segmenter = options.make_segmenter(arguments, arguments.criterion)
    model = arguments.keyword_model
    return KeywordExtractor(segmenter, stop_words=stop_words, idf=idf, model=model)


class _Finder:
    def __init__(self, extractor: "KeywordExtractor", n: int, as_json: bool) -> None:
        self._extractor, self._n, self.as_json = extractor, n, as_json
        extractor.extract("", n)  # A bad number fails before any input is read.

    def find(self, text: str, place: str) -> "list[Keyword]":
        try:
            return self._extractor.extract(text, self._n)
        except CijieError as error:
            raise CijieError(f"{place}: {error}") from None

    def value(self, text: str, place: str) -> Any:
        found = self.find(text, place)
        phrases = [keyword.text for keyword in found]
        weights = [float(f"{keyword.weight:.4g}") for keyword in found]
        return {"keywords": phrases, "weights": weights} if self.as_json else phrases


def _render(
    finder: _Finder, name: str, batches: Iterable[Batch], arguments: argparse.Namespace
) -> Iterator[Rendered]:
    if arguments.field is not None:
        field = options.argument_text(arguments.field)
        into = options.argument_text(arguments.into or "keywords")
        for batch in batches:
            yield render_records(
                batch, field, into, lambda texts: [finder.value(text, name) for text in texts]
            )
    elif arguments.lines:
        show = to_json if finder.as_json else "\t".join
        for source, first, lines in batches:
            places = ((line, f"{source}, line {n}") for n, line in enumerate(lines, first))
            yield Rendered(as_data([show(finder.value(*pair)) for pair in places]))
    elif finder.as_json:
        record = finder.value(_whole_text(batches), name)
        yield Rendered(as_data([to_json(record | {"file": name})]))
    else:
        # As with grep, the lines name their file where there are several.
        start = f"{name}\t" if len(arguments.files) > 1 else ""
        found = finder.find(_whole_text(batches), name)
        yield Rendered(as_data([f"{start}{text}\t{weight:.4g}" for text, weight in found]))


def _whole_text(batches: Iterable[Batch]) -> str:
    from cijie.analysis.keywords import MAX_CHARACTERS

    parts, size = [], -1
    for batch in batches:
        parts.append("\n".join(batch.lines))
        if (size := size + len(parts[-1]) + 1) > MAX_CHARACTERS:
            raise CijieError(
                f"{batch.source}: over the limit of {MAX_CHARACTERS:,} characters to a text; "
                "if each line is a text, add --lines"
            )
    return "\n".join(parts)

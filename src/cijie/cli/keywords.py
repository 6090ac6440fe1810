"""Find the keywords of each file, line, row or JSON record."""

import argparse
from collections.abc import Iterable
from itertools import chain
from typing import Any

from cijie.cli import options
from cijie.cli.batches import Batch, Destination, Place, as_data, listed, to_json
from cijie.cli.inputs import check_inputs, reading
from cijie.cli.layouts import as_columns
from cijie.cli.output import open_output
from cijie.dictionaries.reading import read_idf
from cijie.errors import CijieError
from cijie.outputs import OUTPUTS, Work

_OUTPUT = OUTPUTS["keywords"]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    options.add_files(parser)
    add("-n", "--top", type=int, default=10, metavar="N", help="keywords to a text (default: 10)")
    options.add_output(parser)
    options.add_format(parser, "text gives a file's keywords one a line, and a line's between tabs")
    add("--lines", action="store_true", help="each line is a text (default: each file is)")
    options.add_field(parser, "a new one, keywords")
    options.add_stop_words(parser, "words that no keyword may hold")
    add("--idf", metavar="FILE", help="your own word statistics: lines of `word idf`")
    add("--keyword-model", metavar="DIR", help="a keyword model that `cijie train` wrote")
    options.add_criterion(parser)
    options.add_model(parser)
    options.add_tagger(parser)
    options.add_encoding(parser)
    options.add_dictionaries(parser)


def run(arguments: argparse.Namespace) -> None:
    check_inputs(arguments, keeps_text=arguments.field is not None)
    find, as_json = _prepare(arguments), arguments.format == "jsonl"
    destination = Destination(arguments.into, "keywords")
    with open_output(arguments.output) as write, reading(arguments, destination) as files:
        if arguments.lines or arguments.field is not None:
            for batch in chain.from_iterable(files):
                results = _of_each(batch, find)
                write(batch.filled(_shown(found, batch.place, as_json) for found in results))
            return
        for name, batches in zip(arguments.files, files, strict=True):
            (found,) = find([_whole_text(batches)])
            # As with grep, the lines name their file where there are several.
            start = f"{name}\t" if len(arguments.files) > 1 else ""
            lines = [f"{start}{text}\t{weight:.4g}" for text, weight in found]
            write(as_data([to_json(_as_object(found) | {"file": name})] if as_json else lines))


def _prepare(arguments: argparse.Namespace) -> Work:
    with options.dictionary_flags():
        idf = None if arguments.idf is None else read_idf(arguments.idf, arguments.dict_encoding)
    find = _OUTPUT.prepare(
        options.make_segmenter(arguments, arguments.criterion),
        n=arguments.top,
        stop_words=options.stop_words(arguments),
        idf=idf,
        model=arguments.keyword_model,
    )
    find([""])  # A bad number fails before any input is read.
    return find


def _of_each(batch: Batch, find: Work) -> list[Any]:
    results = []
    for number, text in zip(batch.numbers, batch.texts, strict=True):
        try:
            results += find([text])
        except CijieError as error:
            raise CijieError(f"{batch.source}, line {number}: {error}") from None
    return results


def _shown(found: list[Any], place: Place, as_json: bool) -> str:
    return to_json(_as_object(found)) if as_json else listed([each.text for each in found], place)


def _as_object(found: list[Any]) -> dict[str, Any]:
    rounded = [keyword._replace(weight=float(f"{keyword.weight:.4g}")) for keyword in found]
    return as_columns(rounded, _OUTPUT.fields(), "keywords")


def _whole_text(batches: Iterable[Batch]) -> str:
    from cijie.analysis.keywords import MAX_CHARACTERS

    parts, size = [], -1
    for batch in batches:
        parts.append("\n".join(batch.texts))
        if (size := size + len(parts[-1]) + 1) > MAX_CHARACTERS:
            raise CijieError(
                f"{batch.source}: over the limit of {MAX_CHARACTERS:,} characters to a text; "
                "if each line is a text, add --lines"
            )
    return "\n".join(parts)

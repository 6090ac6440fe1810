"""Find a corpus's own words, and write them as a dictionary."""

import argparse
import codecs
import os
import warnings
from collections.abc import Iterable, Iterator
from pathlib import Path

import cijie
from cijie.cli import options
from cijie.cli.inputs import check_input, progress, read_batches
from cijie.cli.output import names_standard_output, open_output
from cijie.cli.records import find_field
from cijie.cli.rendering import Batch, as_data
from cijie.dictionaries.reading import with_words_added
from cijie.errors import CijieError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    options.add_files(parser)
    options.add_output(parser)
    add(
        "--min-count",
        type=int,
        default=2,
        metavar="N",
        help="how often a word must occur (default: 2)",
    )
    add("--field", metavar="NAME", help="read JSON Lines, whose texts are in this field")
    options.add_criterion(parser)
    options.add_model(parser)
    options.add_encoding(parser)
    options.add_dictionaries(parser)


def run(arguments: argparse.Namespace) -> None:
    for name in arguments.files:
        check_input(name, writes_to_stdout=names_standard_output(arguments.output))
    if _is_among(arguments.output, arguments.files):
        raise CijieError(
            f"{arguments.output}: its words would replace this text; name another file"
        )
    segmenter = options.make_segmenter(arguments, arguments.criterion)
    with open_output(arguments.output) as write:
        # Nothing is written until the bar has gone.
        with progress(arguments.files, writes_to_stdout=False) as on_read:
            batches = read_batches(arguments.files, arguments.encoding, on_read)
            if arguments.field is None:
                texts: Iterable[str] = (line for batch in batches for line in batch.lines)
            else:
                texts = _fields(batches, options.argument_text(arguments.field))
            found = cijie.discover(texts, segmenter, min_count=arguments.min_count)
        if _is_among(arguments.output, [*arguments.dict, *arguments.soft_dict]):
            write(_extended(Path(arguments.output), found, arguments))
        else:
            write(as_data([f"{word}\t{count}" for word, count in found.items()]))
    if not found:
        warnings.warn("no new word was found: give more text, or lower --min-count", stacklevel=1)


def _is_among(output: str, names: list[str]) -> bool:
    files = [name for name in names if name != "-" and os.path.isfile(name)]
    return output != "-" and os.path.isfile(output) and any(map(Path(output).samefile, files))


def _extended(path: Path, found: dict[str, int], arguments: argparse.Namespace) -> bytes:
    """A dictionary that is also the output keeps its lines and its encoding."""
    encoding = arguments.dict_encoding
    text = "\n".join([*with_words_added(path, found, encoding, arguments.dict_format), ""])
    # Excel reads a CSV file as UTF-8 only if it keeps its BOM.
    bom = codecs.BOM_UTF8 * path.read_bytes().startswith(codecs.BOM_UTF8)
    try:
        return bom + text.encode(encoding)
    except UnicodeEncodeError as error:
        character = text[error.start]
        raise CijieError(f"{path}: {encoding} has no {character}; save it as UTF-8") from None


def _fields(batches: Iterable[Batch], field: str) -> Iterator[str]:
    has_field = False
    for source, first, lines in batches:
        for number, line in enumerate(lines, first):
            try:
                members, text = find_field(line, field) if line.strip() else ({}, None)
            except ValueError as error:
                raise CijieError(f"{source}, line {number}: {error}") from None
            has_field |= field in members
            yield text or ""
    if not has_field:
        raise CijieError(f"no record has the field {field!r}")

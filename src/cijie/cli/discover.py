"""Find a corpus's own words, and write them as a dictionary."""

import argparse
import codecs
import warnings
from pathlib import Path

import cijie
from cijie.cli import options
from cijie.cli.batches import as_data
from cijie.cli.inputs import check_inputs, reading
from cijie.cli.output import open_output
from cijie.cli.overwriting import DICTIONARY_FLAGS, is_output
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
    options.add_field(parser)
    options.add_criterion(parser)
    options.add_model(parser)
    options.add_encoding(parser)
    options.add_dictionaries(parser)


def run(arguments: argparse.Namespace) -> None:
    check_inputs(arguments, keeps_text=False, extends=DICTIONARY_FLAGS)
    segmenter = options.make_segmenter(arguments, arguments.criterion)
    with open_output(arguments.output) as write:
        with reading(arguments) as files:
            texts = (text for batches in files for batch in batches for text in batch.texts)
            found = cijie.discover(texts, segmenter, min_count=arguments.min_count)
        if is_output(arguments, DICTIONARY_FLAGS):
            write(_extended(Path(arguments.output), found, arguments))
        else:
            write(as_data([f"{word}\t{count}" for word, count in found.items()]))
    if not found:
        warnings.warn("no new word was found: give more text, or lower --min-count", stacklevel=1)


def _extended(path: Path, found: dict[str, int], arguments: argparse.Namespace) -> bytes:
    """A dictionary that is also the output keeps its lines and its encoding."""
    encoding = arguments.dict_encoding
    text = "\n".join([*with_words_added(path, found, encoding, arguments.dict_format), ""])
    # Excel reads a CSV file as UTF-8 only if it keeps its BOM.
    bom = codecs.BOM_UTF8 * path.read_bytes().startswith(codecs.BOM_UTF8)
    try:
        return bom + text.encode(encoding).removeprefix(bom)
    except UnicodeEncodeError as error:
        character = text[error.start]
        raise CijieError(f"{path}: {encoding} has no {character}; save it as UTF-8") from None

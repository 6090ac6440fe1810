"""Count words, without marks and function words, or entities; and draw the commonest."""

import argparse
import warnings
from collections.abc import Callable, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

from cijie.cli import options
from cijie.cli.batches import as_data
from cijie.cli.inputs import check_inputs, reading
from cijie.cli.output import open_output
from cijie.cli.overwriting import check_plot
from cijie.cli.spreadsheets import BOM, DELIMITER_OF_SUFFIX, as_cell, choose_delimiter, suffix_of
from cijie.errors import CijieError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    options.add_files(parser)
    add("-n", "--top", type=int, metavar="N", help="only the N commonest words")
    options.add_output(parser)
    add(
        "--plot",
        type=Path,
        metavar="FILE",
        help="also draw the commonest words, as .png, .svg or .pdf",
    )
    add(
        "--tags",
        action="append",
        metavar="TAG,…",
        help="count only words with these tags, such as n,vn or NOUN (repeatable)",
    )
    add("--entities", action="store_true", help="count people, places and organisations")
    options.add_entity_types(parser, "count only entities of these types")
    options.add_stop_words(parser, "more words to leave out")
    add("--per-file", action="store_true", help="each file is a text (default: each line or row)")
    options.add_field(parser)
    options.add_criterion(parser)
    options.add_model(parser)
    options.add_tagger(parser)
    options.add_entity_model(parser)
    options.add_encoding(parser)
    options.add_dictionaries(parser)


def run(arguments: argparse.Namespace) -> None:
    from cijie.analysis.counting import tally

    check_inputs(arguments, keeps_text=False)
    if arguments.plot:
        check_plot(arguments)
    delimiter = choose_delimiter(arguments.output, "\t")
    header, find = _prepare(arguments)
    with open_output(arguments.output) as write:
        with reading(arguments) as files:
            texts = ((find(text) for b in batches for text in b.texts) for batches in files)
            if arguments.per_file:
                counts = tally(map(chain.from_iterable, texts), arguments.top, arguments.plot)
            else:
                counts = tally(chain.from_iterable(texts), arguments.top, arguments.plot)
        is_table = suffix_of(arguments.output) in DELIMITER_OF_SUFFIX
        cell = as_cell if is_table else lambda word: " ".join(word.split())
        rows = [header, *((*map(cell, row[:-2]), *row[-2:]) for row in counts)]
        write(BOM.encode() * is_table + as_data(delimiter.join(map(str, row)) for row in rows))
    if not counts:
        cause = "has those tags" if arguments.tags else "was found"
        warnings.warn(f"no {header[0]} {cause}", stacklevel=1)


def _prepare(arguments: argparse.Namespace) -> tuple[Sequence[str], Callable[[str], list[Any]]]:
    """The header, and what gives a text's words or entities."""
    from cijie.analysis.counting import ContentWords, EntityCount, WordCount, entities_to_count

    wants_entities = arguments.entities or arguments.types or arguments.entity_model
    if wants_entities and arguments.tags:
        raise CijieError("--tags chooses words; to choose entities, give --types")
    segmenter = options.make_segmenter(arguments, arguments.criterion)
    stop_words = options.stop_words(arguments)
    if wants_entities:
        types = options.between_commas(arguments.types)
        return EntityCount._fields, entities_to_count(segmenter, types, stop_words)
    tags = options.between_commas(arguments.tags)
    return WordCount._fields, ContentWords(segmenter, tags=tags, stop_words=stop_words).cut

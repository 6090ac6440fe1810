"""Count the words of texts, without marks and function words, and draw the commonest."""

import argparse
import re
import warnings
from itertools import chain
from pathlib import Path

from cijie.cli import options
from cijie.cli.batches import as_data
from cijie.cli.inputs import check_inputs, reading
from cijie.cli.output import open_output
from cijie.cli.overwriting import check_plot
from cijie.cli.spreadsheets import BOM, DELIMITER_OF_SUFFIX, as_cell, choose_delimiter, suffix_of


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
        help="count only words with these tags, such as nr,ns,nt or NOUN (repeatable)",
    )
    options.add_stop_words(parser, "more words to leave out")
    add("--per-file", action="store_true", help="each file is a text (default: each line or row)")
    options.add_field(parser)
    options.add_criterion(parser)
    options.add_model(parser)
    options.add_tagger(parser)
    options.add_encoding(parser)
    options.add_dictionaries(parser)


def run(arguments: argparse.Namespace) -> None:
    from cijie.analysis.counting import ContentWords, count_words

    check_inputs(arguments, keeps_text=False)
    if arguments.plot:
        check_plot(arguments)
    delimiter = choose_delimiter(arguments.output, "\t")
    tags = arguments.tags and re.findall(
        r"[^\s,，、]+", options.argument_text(",".join(arguments.tags))
    )
    segmenter = options.make_segmenter(arguments, arguments.criterion)
    content = ContentWords(segmenter, tags=tags, stop_words=options.stop_words(arguments))
    with open_output(arguments.output) as write:
        with reading(arguments) as files:
            texts = ((content.cut(text) for b in batches for text in b.texts) for batches in files)
            if arguments.per_file:
                counts = count_words(map(chain.from_iterable, texts), arguments.top, arguments.plot)
            else:
                counts = count_words(chain.from_iterable(texts), arguments.top, arguments.plot)
        is_table = suffix_of(arguments.output) in DELIMITER_OF_SUFFIX
        cell = as_cell if is_table else lambda word: " ".join(word.split())
        rows = [("word", "count", "texts"), *((cell(word), *rest) for word, *rest in counts)]
        write(BOM.encode() * is_table + as_data(delimiter.join(map(str, row)) for row in rows))
    if not counts:
        warnings.warn(f"no word {'has those tags' if tags else 'was found'}", stacklevel=1)

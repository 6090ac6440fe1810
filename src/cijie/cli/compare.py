"""Line up a text's cut under every criterion, with the disagreements marked."""

import argparse
import sys
from collections.abc import Iterator
from typing import cast

from cijie.cli import options
from cijie.errors import CijieError
from cijie.models.bundled_models import comparing_model

_MAX_CHARACTERS = 100_000


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "texts", nargs="*", metavar="TEXT", help="(default: each line of standard input)"
    )
    options.add_model(parser, comparing_model())
    parser.add_argument("--json", action="store_true", help="print one JSON object a text")
    options.add_encoding(parser)
    options.add_dictionaries(parser)


def run(arguments: argparse.Namespace) -> None:
    import io
    import json
    import shutil
    from itertools import chain

    from cijie.cli.alignment import aligned_rows
    from cijie.cli.layouts import as_columns
    from cijie.files import stream_line_batches
    from cijie.outputs import OUTPUTS

    segmenter = options.make_segmenter(arguments)
    texts: Iterator[str]
    if arguments.texts:
        texts = map(options.argument_text, arguments.texts)
    elif sys.stdin is None:
        raise CijieError("standard input is closed")
    else:
        stdin = cast(io.BufferedIOBase, sys.stdin.buffer)
        texts = chain.from_iterable(
            stream_line_batches(stdin, "standard input", arguments.encoding)
        )
    for number, text in enumerate(texts):
        if len(text) > _MAX_CHARACTERS:
            raise CijieError(f"compare takes at most {_MAX_CHARACTERS:,} characters a text")
        cuts = segmenter.compare(text, confidence=arguments.json)
        if arguments.json:
            fields = OUTPUTS["compare"].fields()
            records = {name: as_columns(tokens, fields, "words") for name, tokens in cuts.items()}
            print(json.dumps(records, ensure_ascii=False), flush=True)
        elif rows := aligned_rows(text, cuts, shutil.get_terminal_size().columns):
            print(*[""] * bool(number), *rows, sep="\n", flush=True)

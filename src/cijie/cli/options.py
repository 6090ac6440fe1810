"""Options that several commands share."""

import argparse
from pathlib import Path

CORPUS_FORMATS = ("auto", "plain", "slash", "underscore", "conllu", "bmes")


def add_model(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-m", "--model", default="fast", help="a bundled model or a model folder (default: fast)"
    )


def add_encoding(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--encoding",
        default="utf-8",
        metavar="E",
        help="the encoding of the input, such as gb18030, big5 or utf-16 (default: utf-8)",
    )


def add_corpora(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "corpora",
        type=Path,
        metavar="CORPORA",
        help="a folder with one sub-folder per criterion, or one criterion's folder",
    )
    add_encoding(parser)
    parser.add_argument(
        "--corpus-format",
        type=str.lower,
        choices=CORPUS_FORMATS,
        default="auto",
        help="plain is words between spaces, slash is word/TAG, underscore is word_TAG "
        "(default: auto, file by file)",
    )

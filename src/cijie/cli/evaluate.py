"""Score a model against segmented corpora."""

import argparse
from pathlib import Path

from cijie.cli import options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_model(parser)
    parser.add_argument(
        "-c",
        "--criterion",
        action="append",
        default=[],
        dest="criteria",
        metavar="CRITERION",
        help="score only this criterion; if no corpus has its name, use it to cut the corpora "
        "that the model has no criterion for (repeatable)",
    )
    parser.add_argument(
        "--split", type=str.lower, choices=("dev", "test"), default="test", help="(default: test)"
    )
    parser.add_argument(
        "--words",
        type=Path,
        metavar="PATH",
        help="the word list behind OOV, or a folder of them by criterion "
        "(default: each corpus's train words)",
    )
    parser.add_argument("--json", action="store_true", help="print JSON instead of a table")
    options.add_corpora(parser)


def run(arguments: argparse.Namespace) -> None:
    from cijie.cli.evaluation import Evaluation
    from cijie.cli.score_report import print_json, print_table
    from cijie.corpus import find_corpora

    evaluation = Evaluation(
        find_corpora(
            arguments.corpora, encoding=arguments.encoding, format=arguments.corpus_format
        ),
        model=arguments.model,
        criteria=arguments.criteria,
        split=arguments.split,
        words=arguments.words,
        encoding=arguments.encoding,
    )
    (print_json if arguments.json else print_table)(evaluation)

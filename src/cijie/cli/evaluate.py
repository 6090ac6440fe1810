"""Score cuts or entities against corpora, or rank the criteria by their fit to a sample."""

import argparse
from pathlib import Path

from cijie.cli import options
from cijie.errors import CijieError
from cijie.models.bundled_models import comparing_model, default_model


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_model(parser, comparing_model())
    parser.set_defaults(model=None)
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
    parser.add_argument(
        "--errors", type=int, default=0, metavar="N", help="list the N commonest errors"
    )
    parser.add_argument(
        "--entities",
        action="store_true",
        help="score entities, and not cuts (default: if the files hold entities)",
    )
    options.add_entity_model(parser)
    options.add_corpora(parser)
    options.add_dictionaries(parser)


def run(arguments: argparse.Namespace) -> None:
    from cijie.cli.score_entities import print_entity_scores
    from cijie.cli.score_pairs import Evaluation
    from cijie.cli.score_report import print_json, print_table
    from cijie.corpus import find_corpora
    from cijie.corpus.entities import holds_entities

    if arguments.errors < 0:
        raise CijieError("--errors cannot be negative")
    corpora = find_corpora(
        arguments.corpora,
        encoding=arguments.encoding,
        format=arguments.corpus_format,
        lone_file_is=arguments.split,
    )
    named = [corpora[name] for name in map(str.lower, arguments.criteria) if name in corpora]
    files = [min(corpus.files.values()) for corpus in named or corpora.values()]
    seem_entities = arguments.corpus_format == "auto" and all(
        holds_entities(path, arguments.encoding) for path in files
    )
    if arguments.entities or arguments.entity_model or seem_entities:
        print_entity_scores(corpora, arguments)
        return
    wants_open = "ctb" in map(str.lower, arguments.criteria)  # The one that `fast` lacks.
    evaluation = Evaluation(
        corpora,
        model=arguments.model or (default_model() if wants_open else comparing_model()),
        criteria=arguments.criteria,
        split=arguments.split,
        words=arguments.words,
        encoding=arguments.encoding,
        is_sample=arguments.corpora.is_file(),
        n_errors=arguments.errors,
        own_words=options.own_words(arguments),
    )
    (print_json if arguments.json else print_table)(evaluation)

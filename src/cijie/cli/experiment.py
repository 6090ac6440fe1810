"""Train variants of a recipe over several seeds, and compare them. The same command resumes."""

import argparse
from pathlib import Path

from cijie.cli import options
from cijie.cli.train import prepare_training


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--recipe",
        required=True,
        metavar="NAME_OR_TOML",
        help="a bundled experiment, such as ablation, or a TOML file",
    )
    parser.add_argument(
        "--out", type=Path, required=True, metavar="DIR", help="the folder for results and models"
    )
    parser.add_argument("--dry-run", action="store_true", help="list the runs, and train nothing")
    options.add_overrides(parser)
    options.add_corpora(parser)


def run(arguments: argparse.Namespace) -> None:
    prepare_training("scipy", "matplotlib")
    from cijie.training.experiments.grid import run_experiment

    run_experiment(
        corpora=arguments.corpora,
        recipe=arguments.recipe,
        out=arguments.out,
        overrides=arguments.overrides,
        dry_run=arguments.dry_run,
        encoding=arguments.encoding,
        corpus_format=arguments.corpus_format,
    )

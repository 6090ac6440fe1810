"""Train a model on segmented corpora. The same command resumes a stopped run."""

import argparse
import os
from pathlib import Path

from cijie.cli import options
from cijie.extras import require

_TRAINING_MODULES = (
    "torch",
    "transformers",
    "accelerate",
    "pydantic",
    "tqdm",
    "opencc",
    "onnx",
    "onnxruntime",
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--recipe",
        metavar="NAME_OR_TOML",
        help="a bundled recipe, such as fast, or a TOML file (with --from, the default is adapt)",
    )
    parser.add_argument(
        "--from",
        dest="start",
        metavar="MODEL",
        help="go on from this model, and keep its other criteria",
    )
    parser.add_argument(
        "-c",
        "--criterion",
        help="for one corpus, the criterion to add or adapt (default: the file's or folder's name)",
    )
    parser.add_argument("--out", type=Path, metavar="DIR", help="the model folder to write")
    parser.add_argument(
        "--dry-run",
        action="store_true",
        help="print the resolved settings and the size of the data, and train nothing",
    )
    parser.add_argument(
        "--rescore",
        action="store_true",
        help="train nothing: export and score again the cijie model that bert.encoder names",
    )
    parser.set_defaults(refuse=parser.error)
    options.add_overrides(parser)
    options.add_corpora(parser)


def prepare_training(*modules: str) -> None:
    """Call this before any library for training is imported. `modules` are needed as well."""
    require("train", *_TRAINING_MODULES, *modules)
    # Fetching an encoder must do no more than that. By default the hub's client reports on its
    # surroundings, and transformers asks the hub to convert old weights and open a pull request.
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    os.environ.setdefault("DISABLE_SAFETENSORS_CONVERSION", "1")


def run(arguments: argparse.Namespace) -> None:
    if arguments.out is None and not arguments.dry_run:
        arguments.refuse("the following arguments are required: --out")
    prepare_training()
    from cijie.training.command import train

    train(
        corpora=arguments.corpora,
        recipe=arguments.recipe,
        out=arguments.out,
        start=arguments.start,
        criterion=arguments.criterion,
        overrides=arguments.overrides,
        dry_run=arguments.dry_run,
        rescore=arguments.rescore,
        encoding=arguments.encoding,
        corpus_format=arguments.corpus_format,
    )

"""Describe a model and its criteria."""

import argparse

import cijie
from cijie.cli import options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_model(parser)


def run(arguments: argparse.Namespace) -> None:
    info = cijie.Segmenter(model=arguments.model).info
    facts = {
        "model": info.name,
        "folder": info.folder,
        "architecture": info.architecture,
        "format": info.format_version,
        "runtime": info.runtime,
        "terms": info.terms,
        "installed": ", ".join(cijie.bundled_models()),
    }
    for label, fact in facts.items():
        print(f"{label:<14}{fact}")
    print(f"\ncriteria (default: {info.default_criterion})")
    width = max(map(len, info.criteria))
    for name, description in info.criteria.items():
        print(f"  {name:<{width}}  {description}".rstrip())

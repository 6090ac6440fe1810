"""Describe a model, its criteria, and the terms of each part."""

import argparse

import cijie
from cijie.cli import options
from cijie.models.companions import ENTITIES, KEYWORDS, TAGGER, find_companion
from cijie.models.store import read_config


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
    }
    for part in (TAGGER, ENTITIES, KEYWORDS):
        config = read_config(find_companion(info, part))
        facts[part] = f"{config['name']}: {config['terms']}"
    facts["installed"] = ", ".join(cijie.bundled_models())
    for label, fact in facts.items():
        print(f"{label:<14}{fact}")
    print(f"\ncriteria (default: {info.default_criterion})")
    width = max(map(len, info.criteria))
    for name, description in info.criteria.items():
        print(f"  {name:<{width}}  {description}".rstrip())

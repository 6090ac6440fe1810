"""Find the people, places and organisations of each line, row or JSON record."""

import argparse
from itertools import chain

from cijie import Entity
from cijie.cli import options
from cijie.cli.batches import Destination, Place, listed, to_json
from cijie.cli.inputs import check_inputs, reading
from cijie.cli.layouts import as_columns
from cijie.cli.output import open_output
from cijie.outputs import OUTPUTS

_OUTPUT = OUTPUTS["entities"]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_files(parser)
    options.add_output(parser)
    options.add_format(parser, "text gives name/TYPE between tabs; jsonl adds their offsets")
    options.add_entity_types(parser, "find only these types; with one, text gives the names alone")
    options.add_field(parser, "a new one, entities")
    options.add_entity_model(parser)
    options.add_model(parser)
    options.add_encoding(parser)
    options.add_dictionaries(parser)


def run(arguments: argparse.Namespace) -> None:
    check_inputs(arguments, keeps_text=arguments.field is not None)
    types = options.between_commas(arguments.types)
    find = _OUTPUT.prepare(options.make_segmenter(arguments), types=types)
    has_one_type = len(set(map(str.upper, types or ()))) == 1

    def shown(found: list[Entity], place: Place) -> str:
        if arguments.format == "jsonl":
            return to_json(as_columns(found, _OUTPUT.fields(), _OUTPUT.key))
        return listed([e.text if has_one_type else f"{e.text}/{e.type}" for e in found], place)

    destination = Destination(arguments.into, _OUTPUT.key)
    with open_output(arguments.output) as write, reading(arguments, destination) as files:
        for batch in chain.from_iterable(files):
            write(batch.filled(shown(found, batch.place) for found in find(batch.texts)))

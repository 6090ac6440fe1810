"""Options that several commands share."""

import argparse
import re
from collections.abc import Iterable
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

from cijie import Segmenter, bundled_models
from cijie.dictionaries.reading import read_stop_words, stream_entries
from cijie.errors import options_as_flags

CORPUS_FORMATS = ("auto", "plain", "slash", "underscore", "conllu", "bmes")


def add_model(parser: argparse.ArgumentParser, default: str | None = None) -> None:
    """Without a default of the command's own, the Segmenter chooses by the criterion."""
    names = bundled_models()
    meaning = f"{', '.join(names)} or a model folder (default: {default or names[0]})"
    parser.add_argument("-m", "--model", default=default, help=meaning)


def add_tagger(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--tagger", metavar="DIR", help="a tagger that `cijie train` wrote (default: the model's)"
    )


def add_entity_model(parser: argparse.ArgumentParser) -> None:
    meaning = "an entity model that `cijie train` wrote (default: the bundled one)"
    parser.add_argument("--entity-model", metavar="DIR", help=meaning)


def add_entity_types(parser: argparse.ArgumentParser, meaning: str) -> None:
    meaning = f"{meaning} (PER, LOC, ORG or your own; repeatable)"
    parser.add_argument("--types", action="append", metavar="TYPE,…", help=meaning)


def between_commas(values: list[str] | None) -> list[str] | None:
    """The items of a repeatable option, each of whose values may list several."""
    return values and re.findall(r"[^\s,，、]+", argument_text(",".join(values)))


def add_files(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files",
        nargs="*",
        default=["-"],
        metavar="FILE",
        help="plain or compressed text, or with --field a table (default: -, standard input)",
    )


class _Once(argparse.Action):
    def __call__(
        self, parser: Any, namespace: Any, values: Any, option_string: str | None = None
    ) -> None:
        if getattr(namespace, self.dest) not in (None, values):
            parser.error(f"give {option_string} once")
        setattr(namespace, self.dest, values)


def add_field(parser: argparse.ArgumentParser, into: str | None = None) -> None:
    """`into` says where a command that copies its input writes by default."""
    add = parser.add_argument_group("tables and JSON Lines").add_argument
    meaning = "the column of a CSV, TSV or Excel file, or the JSON field, that holds the texts"
    add("--field", action=_Once, type=argument_text, metavar="NAME", help=meaning)
    add("--sheet", type=argument_text, metavar="NAME", help="the sheet, if several have the column")
    if into:
        meaning = f"the column or field to write, even if it exists (default: {into})"
        add("--into", type=argument_text, metavar="NAME", help=meaning)


def add_stop_words(parser: argparse.ArgumentParser, meaning: str) -> None:
    meaning = f"{meaning}, one a line (repeatable)"
    parser.add_argument("--stop-words", action="append", default=[], metavar="FILE", help=meaning)


def stop_words(arguments: argparse.Namespace) -> list[str]:
    with dictionary_flags():
        files = [read_stop_words(path, arguments.dict_encoding) for path in arguments.stop_words]
    return [word for words in files for word in words]


def add_output(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-o",
        "--output",
        default="-",
        metavar="OUT",
        help="a file to write, whole or not at all (default: -, standard output)",
    )


def add_format(parser: argparse.ArgumentParser, meaning: str, *others: str) -> None:
    choices, meaning = ("text", "jsonl", *others), f"{meaning} (default: text)"
    parser.add_argument("--format", type=str.lower, choices=choices, default="text", help=meaning)


def add_criterion(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-c",
        "--criterion",
        help="the standard to cut by; `cijie info` lists them. Without -m, one that only fast has, "
        "such as pku, chooses that model, which is for research only",
    )


def add_dictionaries(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("your own words (the first three are repeatable)").add_argument
    for flag, metavar, meaning in (
        ("--dict", "FILE", "a dictionary whose entries always come out as one word"),
        ("--soft-dict", "FILE", "a dictionary whose entries the model may overrule"),
        ("--pattern", "REGEX", "a regular expression whose matches come out as one word"),
    ):
        add(flag, action="append", default=[], metavar=metavar, help=meaning)
    add(
        "--dict-format",
        type=str.lower,
        choices=("auto", "plain", "jieba"),
        default="auto",
        help="plain is one entry a line, jieba is `word [freq] [tag]` (default: auto)",
    )
    add("--dict-encoding", default="utf-8", metavar="E", help="their encoding (default: utf-8)")


def own_words(arguments: argparse.Namespace) -> dict[str, Any]:
    """The keyword arguments for several Segmenters, from the options of `add_dictionaries`."""
    with dictionary_flags():
        return {name: list(stream) for name, stream in _own_streams(arguments).items()}


def _own_streams(arguments: argparse.Namespace) -> dict[str, Iterable[Any]]:
    encoding, format = arguments.dict_encoding, arguments.dict_format

    def read(paths: list[str]) -> Iterable[str | tuple[str, ...]]:
        return stream_entries(*paths, encoding=encoding, format=format)

    return {
        "words": read(arguments.dict),
        "soft_words": read(arguments.soft_dict),
        "patterns": map(argument_text, arguments.pattern),
    }


def dictionary_flags() -> AbstractContextManager[None]:
    """Read dictionaries inside this, so that their messages advise the right flags."""
    return options_as_flags(encoding="--dict-encoding", format="--dict-format")


def make_segmenter(arguments: argparse.Namespace, criterion: str | None = None) -> Segmenter:
    tagger, entities = (getattr(arguments, name, None) for name in ("tagger", "entity_model"))
    with dictionary_flags():
        return Segmenter(
            arguments.model, criterion, tagger=tagger, entities=entities, **_own_streams(arguments)
        )


def argument_text(argument: str) -> str:
    """Under an ASCII locale, Python hands a UTF-8 argument over as escaped bytes."""
    return argument.encode(errors="surrogateescape").decode(errors="replace")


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
        help="a folder with one sub-folder per criterion, one criterion's folder, or one file",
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


def add_overrides(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--set",
        action="append",
        default=[],
        dest="overrides",
        metavar="KEY=VALUE",
        help="override a setting of the recipe (repeatable)",
    )

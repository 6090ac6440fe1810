"""Cut text into words, one output line for each input line."""

import argparse
from collections.abc import Callable
from functools import partial
from itertools import chain

from cijie import Segmenter
from cijie.cli import layouts, options
from cijie.cli.batches import SLOT, SLOT_BYTE, Batch, Destination, Place, Write
from cijie.cli.inputs import check_inputs, reading
from cijie.cli.output import open_output
from cijie.cli.overwriting import check_outputs
from cijie.errors import CijieError
from cijie.outputs import OUTPUTS

_MAX_JOBS = 256


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    options.add_files(parser)
    options.add_criterion(parser)
    options.add_model(parser)
    options.add_output(parser)
    options.add_format(
        parser,
        "text joins words with the separator; jsonl adds their offsets; conllu is a table "
        "with their tags",
        "conllu",
    )
    add(
        "--separator",
        default=" ",
        metavar="S",
        help=r"what joins the words; \t is a tab (default: a space)",
    )
    mode = parser.add_mutually_exclusive_group().add_argument
    mode("--search", action="store_true", help="also give the words inside each word")
    mode("--terms", action="store_true", help="give the terms for a search index or a query")
    mode("--confidence", action="store_true", help="with jsonl, add each word's confidence")
    mode("--tags", action="store_true", help="give each word's part of speech, as word/tag")
    add("--tagset", metavar="NAME", help="pku, as in jieba, or upos (default: pku)")
    options.add_tagger(parser)
    add("--keep-script", action="store_true", help="with --terms, leave Traditional as it is")
    add(
        "--fingerprint",
        action="store_true",
        help="read nothing, and print what identifies the terms under these options",
    )
    options.add_field(parser, "a new column; in JSON, the field itself")
    add("-j", "--jobs", type=int, default=1, metavar="N", help="cores to use (default: 1)")
    options.add_encoding(parser)
    options.add_dictionaries(parser)


def run(arguments: argparse.Namespace) -> None:
    _check_options(arguments)
    if arguments.fingerprint:
        check_outputs(arguments)
        segmenter = options.make_segmenter(arguments, arguments.criterion)
        with open_output(arguments.output) as write:
            write(f"{segmenter.fingerprint(fold_script=not arguments.keep_script)}\n".encode())
        return
    check_inputs(arguments, keeps_text=not arguments.terms or arguments.field is not None)
    render = _renderer(options.make_segmenter(arguments, arguments.criterion), arguments)
    name = "tags" if _wants_tags(arguments) else "terms" if arguments.terms else "words"
    destination = Destination(arguments.into, name, replaces_json_field=True)
    with open_output(arguments.output) as write, reading(arguments, destination) as files:
        if arguments.jobs > 1:
            from cijie.cli.jobs import write_in_threads

            write_in_threads(render, chain.from_iterable(files), write, arguments.jobs)
        else:
            for batch in chain.from_iterable(files):
                render(batch, write)


def _renderer(
    segmenter: Segmenter, arguments: argparse.Namespace
) -> Callable[[Batch, Write], None]:
    tagsets = _tagsets(segmenter, arguments)
    kind = "search" if arguments.search else "terms" if arguments.terms else "tokenize"
    output = OUTPUTS["tags" if _wants_tags(arguments) else kind]
    fields = output.fields(offsets=True, confidence=arguments.confidence)
    separator = options.argument_text(arguments.separator).replace(r"\t", "\t")
    writer = partial(
        segmenter._writer,
        search=arguments.search,
        terms=arguments.terms,
        fold_script=not arguments.keep_script,
        tagsets=tagsets,
    )

    def layout(place: Place) -> layouts.Layout:
        if arguments.format == "conllu":
            return layouts.conllu(has_upos="upos" in tagsets)
        if arguments.format == "jsonl":
            return layouts.json_object(fields, "terms" if arguments.terms else "words")
        return layouts.joined(fields, separator, as_json=place == "json")

    writers = {place: writer(*layout(place).compiled()) for place in ("line", "json", "cell")}

    def render(batch: Batch, write: Write) -> None:
        if arguments.format == "conllu":
            batch = layouts.as_sentences(batch)
        texts, write_tokens = tuple(batch.texts), writers[batch.place]
        if batch.place != "cell":
            return write_tokens(texts, batch.frames(), write)
        parts: list[bytes] = []
        write_tokens(texts, (SLOT_BYTE,) * len(texts) + (b"",), parts.append)
        write(batch.filled(b"".join(parts).decode(errors="surrogateescape").split(SLOT)[1:]))

    return render


def _tagsets(segmenter: Segmenter, arguments: argparse.Namespace) -> list[str | None]:
    if arguments.format != "conllu":
        return [arguments.tagset] * _wants_tags(arguments)
    # UPOS, and for XPOS the set that was named or else the first other.
    named = [arguments.tagset.lower()] if arguments.tagset else []
    others = [name for name in [*named, *segmenter.tagsets] if name != "upos"]
    return ["upos"] * ("upos" in segmenter.tagsets) + others[:1]


def _wants_tags(arguments: argparse.Namespace) -> bool:
    has_choice = arguments.tagset is not None or arguments.tagger is not None
    return arguments.tags or has_choice or arguments.format == "conllu"


def _check_options(arguments: argparse.Namespace) -> None:
    if not 1 <= arguments.jobs <= _MAX_JOBS:
        raise CijieError(f"--jobs must be from 1 to {_MAX_JOBS}")
    if _wants_tags(arguments) and (arguments.search or arguments.terms or arguments.confidence):
        raise CijieError("tags do not go with --search, --terms or --confidence")
    if arguments.format == "conllu" and arguments.field is not None:
        raise CijieError("--field writes a table or JSON Lines, and so cannot write conllu")
    if arguments.confidence and arguments.format != "jsonl":
        raise CijieError("--confidence needs --format jsonl")
    if arguments.keep_script and not (arguments.terms or arguments.fingerprint):
        raise CijieError("--keep-script needs --terms")
    if arguments.fingerprint and arguments.files != ["-"]:
        raise CijieError("--fingerprint reads no text: leave the files out")

"""Cut text into words, one output line for each input line."""

import argparse
import warnings
from contextlib import closing

from cijie.cli import options
from cijie.cli.inputs import check_input, progress, read_batches
from cijie.cli.output import names_standard_output, open_output
from cijie.cli.rendering import Renderer
from cijie.errors import CijieError

_MAX_JOBS = 256
# Even plain text holds the GIL for about a quarter of its time.
_MAX_THREADS = 3


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    options.add_files(parser)
    options.add_criterion(parser)
    options.add_model(parser)
    options.add_output(parser)
    add(
        "--format",
        type=str.lower,
        choices=("text", "jsonl", "conllu"),
        default="text",
        help="text joins words with the separator; jsonl adds their offsets; conllu is a table "
        "with their tags (default: text)",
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
    add("--field", metavar="NAME", help="read JSON Lines, and cut this field of each record")
    add("--into", metavar="NAME", help="with --field, write the result to this field instead")
    add("-j", "--jobs", type=int, default=1, metavar="N", help="cores to use (default: 1)")
    options.add_encoding(parser)
    options.add_dictionaries(parser)


def run(arguments: argparse.Namespace) -> None:
    _check_options(arguments)
    if arguments.fingerprint:
        segmenter = options.make_segmenter(arguments, arguments.criterion)
        with open_output(arguments.output) as write:
            write(f"{segmenter.fingerprint(fold_script=not arguments.keep_script)}\n".encode())
        return
    writes_to_stdout = names_standard_output(arguments.output)
    for name in arguments.files:
        check_input(name, writes_to_stdout=writes_to_stdout)
    renderer = Renderer(
        options.make_segmenter(arguments, arguments.criterion),
        as_json=arguments.format == "jsonl",
        separator=options.argument_text(arguments.separator).replace(r"\t", "\t"),
        search=arguments.search,
        terms=arguments.terms,
        fold_script=not arguments.keep_script,
        confidence=arguments.confidence,
        field=arguments.field and options.argument_text(arguments.field),
        into=arguments.into and options.argument_text(arguments.into),
        tags=_wants_tags(arguments),
        tagset=arguments.tagset,
        as_conllu=arguments.format == "conllu",
    )
    if renderer.tags:
        renderer.segmenter.tag("", renderer.tagset)  # A bad tag set fails before any input is read.
    with (
        open_output(arguments.output) as write,
        progress(arguments.files, writes_to_stdout=writes_to_stdout) as on_read,
    ):
        batches = read_batches(arguments.files, arguments.encoding, on_read)
        results = (renderer(batch) for batch in batches)
        if arguments.jobs > 1:
            from cijie.cli.jobs import render_in_processes, render_in_threads

            render = (
                render_in_threads if _suits_threads(arguments, renderer) else render_in_processes
            )
            results = render(renderer, batches, arguments.jobs)
        has_warned = False
        with closing(results):
            for data, warning in results:
                write(data)
                if warning and not has_warned:
                    warnings.warn(warning, stacklevel=1)
                    has_warned = True


def _suits_threads(arguments: argparse.Namespace, renderer: Renderer) -> bool:
    """Whether so little of the work holds the GIL that these jobs would not queue for it."""
    needs_python = arguments.pattern or renderer.as_json or renderer.field or renderer.terms
    is_parallel = renderer.segmenter.info.is_parallel and not renderer.tags
    return is_parallel and not needs_python and arguments.jobs <= _MAX_THREADS


def _wants_tags(arguments: argparse.Namespace) -> bool:
    has_choice = arguments.tagset is not None or arguments.tagger is not None
    return arguments.tags or has_choice or arguments.format == "conllu"


def _check_options(arguments: argparse.Namespace) -> None:
    if not 1 <= arguments.jobs <= _MAX_JOBS:
        raise CijieError(f"--jobs must be from 1 to {_MAX_JOBS}")
    if _wants_tags(arguments) and (arguments.search or arguments.terms or arguments.confidence):
        raise CijieError("tags do not go with --search, --terms or --confidence")
    if arguments.format == "conllu" and arguments.field is not None:
        raise CijieError("--field writes JSON Lines, and so cannot write conllu")
    if arguments.confidence and arguments.format != "jsonl":
        raise CijieError("--confidence needs --format jsonl")
    if arguments.keep_script and not (arguments.terms or arguments.fingerprint):
        raise CijieError("--keep-script needs --terms")
    if arguments.fingerprint and arguments.files != ["-"]:
        raise CijieError("--fingerprint reads no text: leave the files out")
    if arguments.into is not None and arguments.field is None:
        raise CijieError("--into needs --field")

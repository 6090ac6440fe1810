"""Score an entity model for `cijie eval`, by corpus and type."""

import argparse
import json
import warnings
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from wcwidth import wcswidth

from cijie import Segmenter
from cijie.cli import options
from cijie.corpus import Corpus
from cijie.corpus.entities import EntityLine, Span, read_entities, score_entities
from cijie.corpus.layout import hold_out_dev
from cijie.errors import CijieError

_MEASURES = "precision", "recall", "f1"


def print_entity_scores(corpora: Mapping[str, Corpus], arguments: argparse.Namespace) -> None:
    if arguments.criteria or arguments.words:
        raise CijieError("-c and --words are for scoring cuts: leave them out for entities")
    if not (held := [corpus for corpus in corpora.values() if corpus.has(arguments.split)]):
        names = ", ".join(corpora)
        raise CijieError(
            f"no {arguments.split} file for {names}; add one, or choose another --split"
        )
    segmenter = options.make_segmenter(arguments)
    rows = [row for corpus in held for row in _rows(segmenter, corpus, arguments)]
    if arguments.json:
        print(json.dumps({"split": arguments.split, "scores": rows}, ensure_ascii=False, indent=2))
    else:
        _print_table(rows)


def _read(corpus: Corpus, arguments: argparse.Namespace) -> list[EntityLine]:
    path = corpus.files.get(arguments.split) or corpus.files["train"]
    lines = read_entities(path, encoding=corpus.encoding, format=corpus.format)
    if not any(line.entities for line in lines):
        raise CijieError(f"{path}: the file holds no entities")
    return lines if arguments.split in corpus.files else hold_out_dev(lines, path)[1]


def _rows(
    segmenter: Segmenter, corpus: Corpus, arguments: argparse.Namespace
) -> Iterator[dict[str, Any]]:
    lines = _read(corpus, arguments)
    # The reader gives a type the spelling that the file has first, which need not be the model's.
    known = {kind.lower(): kind for kind in segmenter.entity_types}
    gold = [{Span(a, z, known.get(k.lower(), k)) for a, z, k in line.entities} for line in lines]
    if unknown := sorted({span.type for spans in gold for span in spans} - {*known.values()}):
        warnings.warn(
            f"{corpus.name} has types that the model lacks, which count as missed: "
            f"{', '.join(unknown)}; name your own model with --entity-model",
            stacklevel=1,
        )
    found = [
        {Span(entity.start, entity.end, entity.type) for entity in entities}
        for entities in segmenter.entities_batch([line.text for line in lines])
    ]
    errors = Counter(
        (span.type, "missed" if span in wanted else "wrong", line.text[span.start : span.end])
        for line, wanted, given in zip(lines, gold, found, strict=True)
        for span in sorted(wanted ^ given)
    ).most_common(arguments.errors)
    for kind, score in score_entities(gold, found).items():
        measures = {measure: getattr(score, measure) for measure in _MEASURES}
        own = [{"fault": f, "text": text, "count": n} for (k, f, text), n in errors if k == kind]
        yield {"corpus": corpus.name, "type": kind, **measures, **score._asdict(), "errors": own}


def _print_table(rows: Sequence[dict[str, Any]]) -> None:
    cells = [["corpus", "type", "precision", "recall", "F1", "gold"]]
    for row in rows:
        measures = (f"{row[measure]:.2f}" for measure in _MEASURES)
        cells.append([row["corpus"], row["type"], *measures, str(row["n_gold"])])
    widths = [max(map(wcswidth, column)) for column in zip(*cells, strict=True)]
    for line in cells:
        sizes = (w + len(cell) - wcswidth(cell) for w, cell in zip(widths, line, strict=True))
        print(*map("{:{}{}}".format, line, "<<>>>>", sizes), sep="  ")
    for row in rows:
        if row["errors"]:
            print(f"\ncommonest errors in {row['corpus']}, {row['type']}")
        for error in row["errors"]:
            print("{count:>6}  {fault:<6}  {text}".format(**error))

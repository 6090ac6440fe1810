"""Print the scores of `cijie eval` as a table or as JSON."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict

from cijie.cli.score_pairs import Evaluation, Result
from cijie.corpus import Score, averages

_HEADINGS = {
    "precision": "precision",
    "recall": "recall",
    "f1": "F1",
    "oov_rate": "OOV rate",
    "oov_recall": "OOV recall",
    "iv_recall": "IV recall",
    "crossing_rate": "crossing",
}
_Measures = dict[str, float | None]


def print_table(evaluation: Evaluation) -> None:
    """Print each row as soon as it is known, since a large model takes minutes."""
    labels = {pair: _label(*pair) for pair in evaluation.pairs}
    width = max(len("corpus"), *map(len, labels.values()))
    results: list[Result] = []
    for result in evaluation.results():
        if not results:
            print(f"model {evaluation.model}, {evaluation.split} split")
            print(_row("corpus", width, _HEADINGS.values(), "word list behind OOV"))
        results.append(result)
        label = labels[result.corpus, result.criterion]
        cells = _cells(_measures(result.score))
        print(_row(label, width, cells, result.word_list or "none"), flush=True)
    for name, measures in _averages(results).items():
        print(_row(name, width, _cells(measures), ""))
    if evaluation.is_ranking:
        # Each corpus's best row comes first.
        results = list({result.corpus: result for result in reversed(results)}.values())[::-1]
        for result in results:
            print(f"\nbest fit for {result.corpus}: {result.criterion}")
    for result in results:
        if result.errors:
            print(
                f"\ncommonest errors in {labels[result.corpus, result.criterion]}: count, gold, cut"
            )
        for (gold, predicted), count in result.errors:
            print(f"{count:>6}  {' '.join(gold)}  ->  {' '.join(predicted)}")


def print_json(evaluation: Evaluation) -> None:
    results = list(evaluation.results())
    report = {
        "model": evaluation.model,
        "split": evaluation.split,
        "scores": [
            {
                "corpus": result.corpus,
                "criterion": result.criterion,
                **_measures(result.score),
                "word_list": result.word_list,
                **asdict(result.score),
                "errors": [
                    {"gold": gold, "predicted": predicted, "count": count}
                    for (gold, predicted), count in result.errors
                ],
            }
            for result in results
        ],
        "averages": _averages(results),
    }
    print(json.dumps(report, ensure_ascii=False, indent=2))


def _measures(score: Score) -> _Measures:
    return {measure: getattr(score, measure) for measure in _HEADINGS}


def _averages(results: Sequence[Result]) -> dict[str, _Measures]:
    own = {r.corpus: _measures(r.score) for r in results if r.corpus == r.criterion}
    rows: dict[str, _Measures] = {}
    for measure in _HEADINGS:
        values = {name: value for name, row in own.items() if (value := row[measure]) is not None}
        for name, average in averages(values).items():
            rows.setdefault(name, dict.fromkeys(_HEADINGS))[measure] = average
    return rows


def _label(corpus: str, criterion: str) -> str:
    return corpus if corpus == criterion else f"{corpus} (by {criterion})"


def _cells(measures: Mapping[str, float | None]) -> list[str]:
    return ["-" if value is None else f"{value:.2f}" for value in measures.values()]


def _row(label: str, width: int, cells: Iterable[str], word_list: str) -> str:
    columns = zip(cells, _HEADINGS.values(), strict=True)
    aligned = [cell.rjust(max(len(heading), len("100.00"))) for cell, heading in columns]
    return "  ".join([label.ljust(width), *aligned, word_list]).rstrip()

"""Training each run that has no result yet, and writing the report after each."""

import json
import os
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from cijie.errors import CijieError
from cijie.files import atomic_path
from cijie.training.command import architecture_for
from cijie.training.experiments.checksums import files_checksum, input_checksums
from cijie.training.experiments.plan import Experiment, Run, load_experiment
from cijie.training.experiments.plot import write_plot
from cijie.training.experiments.report import make_tables
from cijie.training.experiments.results import (
    MEASURES,
    MODELS_FOLDER,
    Result,
    Results,
    check_inputs,
    check_precision,
    resume_results,
    write_results,
)
from cijie.training.loop import choose_precision
from cijie.training.markdown import table
from cijie.training.run import WORK_FOLDER, train_model
from cijie.training.settings import flatten
from cijie.training.sources import Sources

RESULTS_FILE, TABLES_FILE, PLOT_FILE = "results.json", "results.md", "differences.png"


def run_experiment(
    *,
    corpora: Path,
    recipe: str,
    out: Path,
    overrides: Sequence[str] = (),
    dry_run: bool = False,
    encoding: str = "utf-8",
    corpus_format: str = "auto",
) -> None:
    if os.environ.get("WORLD_SIZE", "1") != "1":
        raise CijieError("an experiment runs in one process: start it without torchrun")
    experiment, runs = load_experiment(recipe, overrides)
    found = Sources(corpora, runs[0].recipe, encoding, corpus_format).corpora
    if lacking := [name for name, corpus in found.items() if not corpus.get("test")]:
        raise CijieError(f"an experiment reports on test, and {lacking[0]} has no test file")
    path = out / RESULTS_FILE
    if not path.exists() and (taken := [n for n in (TABLES_FILE, PLOT_FILE) if (out / n).exists()]):
        raise CijieError(f"the results would overwrite {out / taken[0]}: choose another --out")
    files = ((name, file) for name, c in found.items() for split in sorted(c) for file in c[split])
    precision = choose_precision(runs[0].recipe)
    results = resume_results(path, files_checksum(files), precision, runs)
    for run in {run.arm: run for run in runs}.values():
        check_inputs(path, results, input_checksums(run.recipe, corpora))
    done = {(result.arm, result.seed) for result in results.runs}
    if len(done) < len(runs):
        check_precision(path, results, precision)
    if dry_run:
        print(_describe(experiment, runs, done))
        return

    out.mkdir(parents=True, exist_ok=True)
    write_results(path, results)
    for number, run in enumerate(runs, 1):
        if (run.arm, run.seed) in done:
            continue
        print(f"Run {number} of {len(runs)}: {run.name}", flush=True)
        # Again, since a file may have changed during an earlier run.
        inputs = input_checksums(run.recipe, corpora)
        check_inputs(path, results, inputs)
        folder = out / MODELS_FOLDER / run.name
        sources = Sources(corpora, run.recipe, encoding, corpus_format)
        outcome = train_model(architecture_for(run.recipe, sources), folder)
        assert outcome  # Only a second process gets none.
        results.runs.append(
            Result(
                arm=run.arm,
                seed=run.seed,
                n_steps=outcome.n_steps,
                scores={n: {m: s[m] for m in MEASURES} for n, s in outcome.test.items()},
                recipe=run.recipe.model_dump(mode="json"),
                inputs_crc32=inputs,
            )
        )
        write_results(path, results)
        # A checkpoint is four times its model's size.
        shutil.rmtree(folder / WORK_FOLDER)
        _report(out, experiment, runs, results)
    print(f"\n{_report(out, experiment, runs, results)}\nWrote the results to {out}.")


def _describe(experiment: Experiment, runs: Sequence[Run], done: set[tuple[str, int]]) -> str:
    rows = [("Arm", "Seed", "State", "Settings")]
    for run in runs:
        state = "done" if (run.arm, run.seed) in done else "to run"
        rows.append((run.arm, str(run.seed), state, _spelled(experiment.own_settings(run.arm))))
    common = f"{experiment.base} {_spelled(experiment.settings)}".rstrip()
    return f"{len(runs)} runs of {common}\n\n{table(rows)}"


def _spelled(settings: dict[str, Any]) -> str:
    flat = flatten(settings).items()
    return " ".join(f"{key}={json.dumps(value, ensure_ascii=False)}" for key, value in flat)


def _report(out: Path, experiment: Experiment, runs: Sequence[Run], results: Results) -> str:
    tables = make_tables(experiment, results, len(runs))
    with atomic_path(out / TABLES_FILE) as new:
        new.write_text(tables, encoding="utf-8")
    write_plot(out / PLOT_FILE, experiment, results)
    return tables

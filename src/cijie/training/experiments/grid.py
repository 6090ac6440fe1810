"""Training each run that has no result yet, and writing the report after each."""

import os
import shutil
import zlib
from collections.abc import Sequence
from pathlib import Path

from cijie.corpus import Corpus, find_corpora
from cijie.errors import CijieError
from cijie.files import atomic_path
from cijie.training.experiments.plan import Experiment, Run, as_overrides, load_experiment
from cijie.training.experiments.plot import write_plot
from cijie.training.experiments.results import (
    MEASURES,
    Result,
    Results,
    read_results,
    write_results,
)
from cijie.training.experiments.tables import make_tables
from cijie.training.markdown import table
from cijie.training.run import WORK_FOLDER, train_model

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
    found = find_corpora(corpora, encoding=encoding, format=corpus_format)
    if lacking := [name for name, corpus in found.items() if not corpus.has("test")]:
        raise CijieError(f"an experiment reports on test, and {lacking[0]} has no test file")
    results = _resume(out, _checksum(found), runs)
    done = {(result.arm, result.seed) for result in results.runs}
    if dry_run:
        print(_describe(experiment, runs, done))
        return

    out.mkdir(parents=True, exist_ok=True)
    write_results(out / RESULTS_FILE, results)
    for number, run in enumerate(runs, 1):
        if (run.arm, run.seed) in done:
            continue
        print(f"Run {number} of {len(runs)}: {run.name}", flush=True)
        folder = out / "models" / run.name
        outcome = train_model(run.recipe, found, corpora, folder, encoding)
        assert outcome  # Only a second process gets none.
        results.runs.append(
            Result(
                arm=run.arm,
                seed=run.seed,
                n_steps=outcome.n_steps,
                scores={n: {m: getattr(s, m) for m in MEASURES} for n, s in outcome.test.items()},
                recipe=run.recipe.model_dump(mode="json"),
            )
        )
        write_results(out / RESULTS_FILE, results)
        # A checkpoint is four times its model's size.
        shutil.rmtree(folder / WORK_FOLDER)
        _report(out, experiment, runs, results)
    print(f"\n{_report(out, experiment, runs, results)}\nWrote the results to {out}.")


def _checksum(corpora: dict[str, Corpus]) -> int:
    checksum = 0
    for name, corpus in corpora.items():
        for _, path in sorted(corpus.files.items()):
            checksum = zlib.crc32(path.read_bytes(), zlib.crc32(os.fsencode(name), checksum))
    return checksum


def _resume(out: Path, checksum: int, runs: Sequence[Run]) -> Results:
    path = out / RESULTS_FILE
    if not path.exists():
        if taken := [name for name in (TABLES_FILE, PLOT_FILE) if (out / name).exists()]:
            raise CijieError(f"the results would overwrite {out / taken[0]}: choose another --out")
        return Results(corpora_crc32=checksum)
    results = read_results(path)
    if not results.runs:
        return Results(corpora_crc32=checksum)
    if results.corpora_crc32 != checksum:
        raise CijieError(f"{path} is from other corpora: choose another --out")
    planned = {(run.arm, run.seed): run.recipe for run in runs}
    for result in results.runs:
        if not (recipe := planned.get((result.arm, result.seed))):
            # Its report would mix runs whose common settings may differ.
            raise CijieError(
                f"{path} holds the run {result.arm}-{result.seed}, which this recipe lacks: "
                "choose another --out"
            )
        # Only the stored keys are compared, so that a release may add settings.
        now = set(as_overrides(recipe.model_dump(mode="json")))
        changed = [setting.partition("=")[0] for setting in set(as_overrides(result.recipe)) - now]
        if changed := sorted(set(changed) - {"name", "checkpoint_seconds"}):
            raise CijieError(
                f"{path} is from an experiment that differs in {', '.join(changed)}: "
                "choose another --out"
            )
    return results


def _describe(experiment: Experiment, runs: Sequence[Run], done: set[tuple[str, int]]) -> str:
    rows = [("Arm", "Seed", "State", "Settings")]
    for run in runs:
        own = (s for s in as_overrides(experiment.arms[run.arm]) if not s.startswith("seeds="))
        state = "done" if (run.arm, run.seed) in done else "to run"
        rows.append((run.arm, str(run.seed), state, " ".join(own)))
    common = " ".join([experiment.base, *as_overrides(experiment.settings)])
    return f"{len(runs)} runs of {common}\n\n{table(rows)}"


def _report(out: Path, experiment: Experiment, runs: Sequence[Run], results: Results) -> str:
    tables = make_tables(experiment, results, len(runs))
    with atomic_path(out / TABLES_FILE) as new:
        new.write_text(tables, encoding="utf-8")
    write_plot(out / PLOT_FILE, experiment, results)
    return tables

"""A plot of each arm's difference from each baseline."""

from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from cijie.files import atomic_path
from cijie.training.experiments.plan import Experiment, Measure
from cijie.training.experiments.results import MEASURES, Results
from cijie.training.experiments.statistics import paired_difference


def write_plot(path: Path, experiment: Experiment, results: Results) -> None:
    n_rows = len(experiment.baselines)
    figure = Figure(figsize=(9, n_rows * (0.7 + 0.3 * len(experiment.arms))), layout="constrained")
    grid = figure.subplots(n_rows, len(MEASURES), sharey="row", squeeze=False)
    for baseline, row in zip(experiment.baselines, grid, strict=True):
        arms = [arm for arm in experiment.arms if arm != baseline]
        for axes, measure in zip(row, MEASURES, strict=True):
            _draw(axes, results, measure, arms, baseline)
    figure.suptitle("Mean difference and 95% interval (hollow: no interval)", fontsize=10)
    with atomic_path(path) as new:
        figure.savefig(new, format="png", dpi=120)


def _draw(axes: Axes, results: Results, measure: Measure, arms: list[str], baseline: str) -> None:
    others = results.by_seed(baseline, measure)
    for row, arm in enumerate(arms):
        if difference := paired_difference(results.by_seed(arm, measure), others):
            face = "C0" if difference.interval else "white"
            axes.plot(difference.mean, row, "o", color="C0", markerfacecolor=face)
            if difference.interval:
                axes.hlines(row, *difference.interval, color="C0")
    axes.axvline(0, color="grey", linewidth=0.8)
    axes.set_xlabel(f"{MEASURES[measure]} over {baseline}")
    axes.set_yticks(range(len(arms)), arms)
    axes.set_ylim(max(len(arms), 1) - 0.5, -0.5)

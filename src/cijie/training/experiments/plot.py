"""A plot of each arm's difference from the baseline."""

from pathlib import Path

from matplotlib.figure import Figure

from cijie.files import atomic_path
from cijie.training.experiments.plan import Experiment
from cijie.training.experiments.results import MEASURES, Results
from cijie.training.experiments.statistics import paired_difference


def write_plot(path: Path, experiment: Experiment, results: Results) -> None:
    arms = [arm for arm in experiment.arms if arm != experiment.baseline]
    figure = Figure(figsize=(9, 1.4 + 0.35 * len(arms)), layout="constrained")
    for axes, measure in zip(figure.subplots(1, 2, sharey=True), MEASURES, strict=True):
        baseline = results.by_seed(experiment.baseline, measure)
        for row, arm in enumerate(arms):
            if difference := paired_difference(results.by_seed(arm, measure), baseline):
                face = "C0" if difference.interval else "white"
                axes.plot(difference.mean, row, "o", color="C0", markerfacecolor=face)
                if difference.interval:
                    axes.hlines(row, *difference.interval, color="C0")
        axes.axvline(0, color="grey", linewidth=0.8)
        axes.set_xlabel(f"{MEASURES[measure]} over {experiment.baseline}")
        axes.set_yticks(range(len(arms)), arms)
        axes.set_ylim(max(len(arms), 1) - 0.5, -0.5)
    figure.suptitle("Mean difference and 95% interval (hollow: no interval)", fontsize=10)
    with atomic_path(path) as new:
        figure.savefig(new, format="png", dpi=120)

"""An experiment's results as Markdown."""

from statistics import fmean, stdev

from cijie.training.experiments.plan import Experiment, Measure
from cijie.training.experiments.results import MEASURES, Results
from cijie.training.experiments.statistics import exceeds, paired_difference
from cijie.training.markdown import table


def make_tables(experiment: Experiment, results: Results, n_planned: int) -> str:
    parts = [
        f"# Results\n\n{len(results.runs)} of {n_planned} runs. A run's score is its mean over the "
        "criteria's test sets. OOV words are those in neither the training lines nor the word "
        "lists that the run saw. Intervals and p come from a two-tailed t-test paired by seed, "
        "with no correction for the number of arms."
    ]
    for measure, title in MEASURES.items():
        parts += [f"## {title}", _arms(experiment, results, measure), _criteria(results, measure)]
        if measure in experiment.published:
            parts.append(_published(experiment, results, measure))
    return "\n\n".join(parts) + "\n"


def _arms(experiment: Experiment, results: Results, measure: Measure) -> str:
    rows = [("Arm", "Seeds", "Mean", "SD", f"Over {experiment.baseline}", "95% interval", "p")]
    baseline = results.by_seed(experiment.baseline, measure)
    for arm in experiment.arms:
        if not (scores := results.by_seed(arm, measure)):
            continue
        spread = f"{stdev(scores.values()):.3f}" if len(scores) > 1 else "-"
        gain = interval = p = "-"
        if arm != experiment.baseline and (difference := paired_difference(scores, baseline)):
            gain = f"{difference.mean:+.3f}"
            if difference.interval:
                interval = "{:+.3f} to {:+.3f}".format(*difference.interval)
                p = f"{difference.p:.2g}"
        rows.append(
            (arm, str(len(scores)), f"{fmean(scores.values()):.3f}", spread, gain, interval, p)
        )
    return table(rows)


def _criteria(results: Results, measure: Measure) -> str:
    rows = [("Arm", "Seed", "Steps", *results.runs[0].scores)]
    for run in sorted(results.runs, key=lambda run: run.arm):
        values = (score.get(measure) for score in run.scores.values())
        cells = ("-" if value is None else f"{value:.2f}" for value in values)
        rows.append((run.arm, str(run.seed), str(run.n_steps), *cells))
    return table(rows)


def _published(experiment: Experiment, results: Results, measure: Measure) -> str:
    figure = experiment.published[measure]
    rows = [("Arm", f"t against {figure}", "Critical t, one-tailed", "p")]
    for arm in experiment.arms:
        test = exceeds(list(results.by_seed(arm, measure).values()), figure)
        if test:
            rows.append((arm, f"{test.t:.3f}", f"{test.critical_t:.3f}", f"{test.p:.2g}"))
    return table(rows) if rows[1:] else f"A test against {figure} needs two seeds that differ."

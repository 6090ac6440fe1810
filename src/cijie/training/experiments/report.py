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
        parts += [f"## {title}", _arms(experiment, results, measure)]
        if measure == "oov_recall" and not _know_the_same_words(results):
            parts.append(
                "**The arms saw different words, so each is scored on its own OOV words.**"
            )
        parts += [_gains(experiment, results, measure, arm) for arm in experiment.baselines]
        parts.append(_criteria(results, measure))
        if measure in experiment.published:
            parts.append(_published(experiment, results, measure))
    return "\n\n".join(parts) + "\n"


def _arms(experiment: Experiment, results: Results, measure: Measure) -> str:
    rows = [("Arm", "Seeds", "Mean", "SD")]
    for arm in experiment.arms:
        if scores := results.by_seed(arm, measure).values():
            spread = f"{stdev(scores):.3f}" if len(scores) > 1 else "-"
            rows.append((arm, str(len(scores)), f"{fmean(scores):.3f}", spread))
    return table(rows)


def _gains(experiment: Experiment, results: Results, measure: Measure, baseline: str) -> str:
    rows = [("Arm", "Shared seeds", f"Over {baseline}", "95% interval", "p")]
    for arm in experiment.arms:
        gain = paired_difference(results.by_seed(arm, measure), results.by_seed(baseline, measure))
        if gain and arm != baseline:
            interval = p = "-"
            if gain.interval:
                interval, p = "{:+.3f} to {:+.3f}".format(*gain.interval), f"{gain.p:.2g}"
            rows.append((arm, str(gain.n_pairs), f"{gain.mean:+.3f}", interval, p))
    return table(rows)


def _know_the_same_words(results: Results) -> bool:
    data = (run.recipe["data"] for run in results.runs)
    return len({(own["max_train_lines"], own["word_lists"]) for own in data}) == 1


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

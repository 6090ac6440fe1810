"""The model card: terms, data, scores, sources and recipe."""

from statistics import fmean
from typing import Any

from cijie.training.checkpoint import Progress
from cijie.training.markdown import table
from cijie.training.provenance import credits_for
from cijie.training.recipe import to_toml
from cijie.training.task import Architecture, Scores, headline


def make_card(
    architecture: Architecture[Any],
    config: dict[str, Any],
    data: str,
    progress: Progress,
    scores: dict[str, Scores],
) -> str:
    recipe = architecture.recipe
    sections = {"Terms": [config["terms"]], "Data": [data], "Scores": []}
    if scores["Dev"]:
        sections["Scores"].append(_scores(scores, architecture.measure))
    if progress.step:
        best = f"The weights are those of step {progress.best['step']} of {progress.step}"
        sections["Scores"].append(f"{best}, the best by dev.")
    for split, limit in (("Dev", recipe.data.max_dev_lines), ("Test", recipe.data.max_test_lines)):
        if limit:
            sections["Scores"].append(
                f"{split} is at most {limit:,} evenly spaced lines of each corpus."
            )
    for heading, paragraphs in architecture.card_sections().items():
        sections.setdefault(heading, []).extend(paragraphs)
    if credits := credits_for(config["inputs"]):
        rows = [(*credit, ", ".join(files)) for credit, files in credits.items()]
        sections["Sources"] = [
            "The public sources that this run read, or that went into the models it learned from. "
            "`inputs` in config.json names every file.",
            table([("Source", "Made by", "Terms, as stated", "Doubts", "Files"), *rows], pad=False),
        ]
    sections["Recipe"] = [f"```toml\n{to_toml(recipe)}\n```"]
    parts = [f"# {recipe.name}", architecture.about]
    for heading, paragraphs in sections.items():
        parts += [f"## {heading}", *paragraphs] if paragraphs else []
    return "\n\n".join(parts) + "\n"


def _scores(scores: dict[str, Scores], measure: str) -> str:
    names = list(scores["Dev"])
    columns = [["Corpus", *names, "Mean"]]
    for split, scored in scores.items():
        figures = headline(scored)
        mean = f"{fmean(figures.values()):.2f}" if len(figures) == len(names) else "-"
        cells = (f"{figures[name]:.2f}" if name in figures else "-" for name in names)
        columns.append([f"{split} {measure}", *cells, mean])
    return table(list(zip(*columns, strict=True)))

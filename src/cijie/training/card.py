"""The model card: data, terms, recipe and scores."""

from statistics import fmean
from typing import Any

from cijie.corpus import Score
from cijie.models.store import is_model
from cijie.training.checkpoint import Progress
from cijie.training.data import TrainingData, n_characters
from cijie.training.markdown import table
from cijie.training.provenance import Credit, all_inputs, credits_for
from cijie.training.recipe import BertRecipe, Recipe, WindowRecipe, load_recipe, to_toml
from cijie.training.settings import flatten
from cijie.training.start import Origin


def describe_data(data: TrainingData) -> str:
    rows: list[tuple[str, ...]] = [
        ("Criterion", "Train lines", "Train characters", "Dev characters", "Listed words")
    ]
    for name, train in data.train.items():
        counts = len(train), n_characters(train), n_characters(data.dev[name])
        rows.append((name, *(f"{n:,}" for n in (*counts, len(data.word_lists.get(name, ()))))))
    paragraphs = [table(rows)]
    for kind, lists in (("General", data.lists.general), ("Field", data.lists.field)):
        if sizes := [f"{name} ({len(own.words):,})" for name, own in lists.items()]:
            paragraphs.append(f"{kind} word lists, with their entries: {', '.join(sizes)}.")
    if raw := data.raw or data.lists.sample:
        size = sum(len(line) for lines in raw.values() for line in lines)
        files = f"{len(raw)} files" if len(raw) > 1 else next(iter(raw))
        paragraphs.append(f"Raw text: {size:,} characters, in {files}.")
    return "\n\n".join(paragraphs + data.notes)


def make_card(
    recipe: Recipe,
    data: TrainingData,
    origin: Origin | None,
    progress: Progress,
    scores: dict[str, dict[str, Score]],
) -> str:
    sections = {
        f"# {recipe.name}": "A cijie model. Load it with `cijie.Segmenter(model=FOLDER)`.",
        "## Terms": origin.terms(recipe.data.terms) if origin else recipe.data.terms,
        "## Data": "\n\n".join(
            [
                describe_data(data),
                *(_start(origin, recipe.start.mend) if origin else _sources(recipe, data)),
            ]
        ),
        "## Scores": _scores(progress, scores) + _samples(recipe),
    }
    if credits := credits_for(all_inputs(recipe, data.files)):
        sections["## Sources"] = _credits(credits)
    if isinstance(recipe, BertRecipe) and not origin:
        sections["## Departures from Lin et al. 2023"] = _departures(recipe)
    sections["## Recipe"] = f"```toml\n{to_toml(recipe)}\n```"
    return "".join(f"{heading}\n\n{body}\n\n" for heading, body in sections.items())[:-1]


def _start(origin: Origin, is_mended: bool) -> list[str]:
    starts = ", ".join(f"{name} as {like}" for name, like in origin.like.items())
    if is_mended:
        return [
            f"Mended from `{origin.stored.config['name']}`, whose card lists its own data. "
            f"Training started {starts}, and moved only the bigrams at wrong cuts, which all "
            "criteria share. Dev is the corrected lines themselves."
        ]
    return [
        f"Adapted from `{origin.stored.config['name']}`, whose card lists its own data. Training "
        f"started {starts}. All that the criteria share was frozen. The sizes and export "
        "settings are that model's, whatever the recipe below says."
    ]


def _sources(recipe: Recipe, data: TrainingData) -> list[str]:
    lines = []
    # Only the run that builds a lexicon, or has the lists that its helper's was built from, can
    # tell which words to hide.
    has_lexicon = isinstance(recipe, WindowRecipe) or (
        isinstance(recipe, BertRecipe) and recipe.bert.helper
    )
    if data.word_lists and has_lexicon:
        lines.append(
            f"The lexicon holds the word lists of {', '.join(data.word_lists)}. Listed words that "
            "dev has and train lacks were hidden while choosing on dev, so `cijie eval --split "
            "dev` on this folder can score higher than the table below."
        )
    elif isinstance(recipe, BertRecipe) and recipe.bert.helper:
        lines.append(
            "This run read no corpus's word list. If its helper did, dev's words were not hidden."
        )
    if isinstance(recipe, WindowRecipe) and recipe.teacher and recipe.teacher.model:
        lines.append(
            "Raw text, and each corpus under the other criteria, are model-labelled by "
            f"`{recipe.teacher.model}`, whose card lists its own data."
        )
    if isinstance(recipe, WindowRecipe) and (encoder := recipe.window.character_prior):
        lines.append(f"The tables of characters and bigrams draw on the embeddings of `{encoder}`.")
    if isinstance(recipe, BertRecipe) and is_model(recipe.bert.encoder):
        lines.append(
            f"This is a later stage: it went on from the weights of `{recipe.bert.encoder}`, "
            "whose training the steps and settings below leave out."
        )
    return lines


def _credits(credits: dict[Credit, list[str]]) -> str:
    rows = [(*credit, ", ".join(files)) for credit, files in credits.items()]
    return (
        "The public sources that this run read, or that went into the models it learned from. "
        "`inputs` in config.json names every file.\n\n"
        + table([("Source", "Made by", "Terms, as stated", "Doubts", "Files"), *rows], pad=False)
    )


def _scores(progress: Progress, scores: dict[str, dict[str, Score]]) -> str:
    best, names = progress.best, list(scores["Dev"])
    columns = [["Criterion", *names, "Mean"]]
    for split, scored in scores.items():
        f1 = {name: score.f1 or 0 for name, score in scored.items()}
        mean = f"{fmean(f1.values()):.2f}" if len(f1) == len(names) else "-"
        columns.append([f"{split} F1", *(f"{f1[n]:.2f}" if n in f1 else "-" for n in names), mean])
    rows = list(zip(*columns, strict=True))
    return (
        f"The stored weights, cutting unspaced text. They are those of step {best['step']} "
        f"of {progress.step}, the best by dev.\n\n{table(rows)}"
    )


def _samples(recipe: Recipe) -> str:
    limits = {"Dev": recipe.data.max_dev_lines, "Test": recipe.data.max_test_lines}
    return "".join(
        f"\n\n{split} F1 is for at most {limit:,} evenly spaced lines of each corpus."
        for split, limit in limits.items()
        if limit
    )


def _departures(recipe: BertRecipe) -> str:
    def flat(recipe: Recipe) -> dict[str, object]:
        shown_above: Any = {"data": {"terms", "raw_text"}, "lists": True, "corpora": True}
        settings = flatten(recipe.model_dump(exclude=shown_above))
        return {name: value for name, value in settings.items() if "." in name}

    paper = flat(load_recipe("paper"))
    rows = [
        (f"`{k}`", str(paper[k]) or "none", str(v))
        for k, v in flat(recipe).items()
        if v != paper[k]
    ]
    if not rows:
        return "None in the recipe."
    changes = table([("Setting", "Paper", "This model"), *rows])
    helper = (
        "The paper's model is BERT alone. This one also holds a window net that has seen all the "
        "data. BERT reads its lexicon, trains mostly on the clauses that it finds hard, and is "
        "asked only about those that it doubts. Their scores are added.\n\n"
    )
    docs = "cijie's docs/training.md says what each setting does."
    return f"{helper if recipe.bert.helper else ''}{changes}\n\n{docs}"

"""One run: from tagged corpora and a recipe to a tagger's folder."""

import tempfile
from collections.abc import Iterable
from pathlib import Path
from statistics import fmean

import torch

from cijie.corpus import TaggedSentence
from cijie.models.store import write_model
from cijie.models.tagger.loading import Tagger, load_tagger
from cijie.models.tagger.tagsets import DESCRIPTIONS
from cijie.models.tagger.weights import ARCHITECTURE
from cijie.training.checkpoint import check_resumable
from cijie.training.loop import make_accelerator, run_loop
from cijie.training.markdown import table
from cijie.training.settings import flatten
from cijie.training.sources import check_unused
from cijie.training.tagger.data import TaggerData
from cijie.training.tagger.recipe import TaggerRecipe
from cijie.training.tagger.targets import tag_of
from cijie.training.tagger.task import TaggerTask


def train_tagger(recipe: TaggerRecipe, data: TaggerData, out: Path) -> float | None:
    """Write the folder. Of several processes, the main one gets the mean accuracy on dev."""
    accelerator = make_accelerator(recipe)
    accelerator.print(describe_corpora(data), flush=True)
    checkpoint = out / "training" / "checkpoint.safetensors"
    free = {"name": True, "checkpoint_seconds": True}
    identity = flatten(recipe.model_dump(mode="json", exclude=free))
    identity.pop("data.terms")
    identity["the data"] = data.sources.checksums
    identity["the number of processes"] = accelerator.num_processes
    if checkpoint.exists():
        check_resumable(checkpoint, identity)
    else:
        check_unused(out)
    torch.manual_seed(recipe.seed)
    task = TaggerTask(recipe, data)
    checkpoint.parent.mkdir(parents=True, exist_ok=True)

    def write(folder: Path) -> Tagger:
        exported = task.export()
        config = {
            "name": recipe.name,
            "architecture": ARCHITECTURE,
            "criteria": {name: DESCRIPTIONS.get(name, "A corpus's own") for name in data.tagsets},
            "default_criterion": data.tagsets[0],
            "terms": recipe.data.terms,
            "inputs": data.sources.inputs,
        }
        write_model(folder, config | exported.settings, exported.arrays)
        return load_tagger(folder)

    def dev_accuracy() -> dict[str, float]:
        with tempfile.TemporaryDirectory(dir=checkpoint.parent) as folder:
            return _accuracies(write(Path(folder)), data, "dev")

    run_loop(task, recipe, accelerator, checkpoint, identity, dev_accuracy)
    accelerator.end_training()
    if not accelerator.is_main_process:
        return None
    tagger = write(out)
    dev, test = _accuracies(tagger, data, "dev"), _accuracies(tagger, data, "test")
    rows = [(n, f"{dev[n]:.2f}", f"{test[n]:.2f}" if n in test else "-") for n in dev]
    about = "A cijie part-of-speech tagger. Load it with `cijie.Segmenter(tagger=FOLDER)`."
    method = "The share of each corpus's own words that the stored weights tag rightly."
    scores = [method, table([("Corpus", "Dev", "Test"), *rows])]
    data.sources.write_card(out, about, {"Data": [describe_corpora(data)], "Scores": scores})
    return fmean(dev.values())


def describe_corpora(data: TaggerData) -> str:
    rows = [
        (name, corpus.tagset, f"{sum(len(sentence.words) for sentence in corpus.train):,}")
        for name, corpus in data.corpora.items()
    ]
    return table([("Corpus", "Tag set", "Train words"), *rows])


def _accuracies(tagger: Tagger, data: TaggerData, split: str) -> dict[str, float]:
    return {
        name: _accuracy(tagger, getattr(corpus, split), corpus.tagset)
        for name, corpus in data.corpora.items()
        if corpus.tagset in data.tagsets and getattr(corpus, split)
    }


def _accuracy(tagger: Tagger, sentences: Iterable[TaggedSentence], tagset: str) -> float:
    verdicts = [
        tag == tag_of(label, tagset)
        for words, labels in sentences
        for tag, label in zip(tagger.tag_words(words, tagset), labels, strict=True)
        if label
    ]
    return 100 * sum(verdicts) / max(len(verdicts), 1)

"""A tagger's part in a run."""

from pathlib import Path
from statistics import fmean
from typing import Any

import torch

from cijie.corpus import Split
from cijie.models.tagger.loading import load_tagger
from cijie.models.tagger.tagsets import DESCRIPTIONS
from cijie.training.markdown import table
from cijie.training.recipe import TaggerRecipe
from cijie.training.tagger.data import read_tagger_data
from cijie.training.tagger.targets import tag_of
from cijie.training.tagger.task import TaggerTask
from cijie.training.task import Architecture, Scores


class TaggerArchitecture(Architecture[TaggerRecipe]):
    about = "A cijie part-of-speech tagger. Load it with `cijie.Segmenter(tagger=FOLDER)`."
    measure = "accuracy"

    def read(self) -> list[str]:
        self._data = read_tagger_data(self.recipe, self.sources)
        rows = [
            (name, corpus.tagset, f"{sum(len(sentence.words) for sentence in corpus.train):,}")
            for name, corpus in self._data.corpora.items()
        ]
        return [table([("Corpus", "Tag set", "Train words"), *rows])]

    def task(self, work: Path) -> TaggerTask:
        return TaggerTask(self.recipe, self._data)

    def config(self) -> dict[str, Any]:
        described = {name: DESCRIPTIONS.get(name, "A corpus's own") for name in self._data.tagsets}
        return {"criteria": described, "default_criterion": self._data.tagsets[0]}

    def score(self, folder: Path, split: Split, device: torch.device) -> Scores:
        tagger, scores = load_tagger(folder), Scores()
        for name, corpus in self._data.corpora.items():
            if corpus.tagset in tagger.tagsets and (sentences := getattr(corpus, split)):
                verdicts = [
                    tag == tag_of(label, corpus.tagset)
                    for words, labels in sentences
                    for tag, label in zip(
                        tagger.tag_words(words, corpus.tagset), labels, strict=True
                    )
                    if label
                ]
                scores[name] = {"accuracy": 100 * fmean(verdicts or [0])}
        return scores

    def card_sections(self) -> dict[str, list[str]]:
        return {"Scores": ["Accuracy is that of the stored weights on each corpus's own words."]}

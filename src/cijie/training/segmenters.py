"""What the window net and BERT share in a run: their data, their config and their scoring."""

from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Any

import torch

from cijie.corpus import Split, score
from cijie.engine import Cutter, Scorer
from cijie.models.loading import load_model
from cijie.models.store import read_config
from cijie.text.confidence import UNCALIBRATED, Calibration
from cijie.training.calibration import fit_calibration
from cijie.training.data import TrainingData, read_data
from cijie.training.sources import Sources
from cijie.training.start import Origin, find_origin
from cijie.training.task import AnyRecipe, Architecture, Scores

_DEFAULT = "ctb6"
# What sets each of the paper's criteria apart. A trained model carries these lines with it.
_DESCRIPTIONS = {
    "as": "Academia Sinica, Taiwan, traditional: whole personal names; 5月 and 68% are words",
    "cityu": "City University of Hong Kong, traditional: splits % and 年 from their numbers",
    "cnc": "State Language Commission: splits %, 年, 月 and 日 from numbers; whole institutions",
    "ctb": "The Penn Chinese Treebank's guidelines, from modern text: whole personal names",
    "ctb6": "Penn Chinese Treebank 6: syntactic words; 王小明, 学生们, 5月 and 68% are whole",
    "msr": "Microsoft Research: the coarsest; whole organisations, dates and quantities",
    "pku": "Peking University, People's Daily: splits family names from given names",
    "sxu": "Shanxi University: whole personal names; splits 年, 月 and 日 from numbers, but not %",
    "ud": "Universal Dependencies GSD, Wikipedia: the finest; splits names, suffixes, compounds",
    "zx": "The web novel ZhuXian: treebank-style words in fiction",
}


class SegmenterArchitecture(Architecture[AnyRecipe]):
    about = "A cijie model. Load it with `cijie.Segmenter(model=FOLDER)`."
    measure = "F1"
    data: TrainingData

    def __init__(self, recipe: AnyRecipe, sources: Sources) -> None:
        super().__init__(recipe, sources)
        self._calibrations: dict[str, Calibration] = {}

    def read(self) -> list[str]:
        self.data = read_data(self.recipe, self.sources)
        return self.data.describe()

    @cached_property
    def origin(self) -> Origin | None:
        return find_origin(self.recipe.start, self.data) if self.recipe.start.model else None

    def checksum(self) -> int:
        return self.data.checksum()

    def config(self) -> dict[str, Any]:
        names, origin = self.data.criteria, self.origin
        config: dict[str, Any] = {
            "criteria": {n: _DESCRIPTIONS.get(n, f"Learned from the corpus {n}") for n in names},
            "default_criterion": _DEFAULT if _DEFAULT in names else names[0],
            "calibration": self._calibrations,
        }
        if not origin:
            return config
        before = origin.stored.config
        fitted = before["calibration"]
        inherited = {name: fitted[like] for name, like in origin.like.items() if like in fitted}
        adapted = {n: f"Adapted from {like} to the user's text" for n, like in origin.like.items()}
        return config | {
            "name": "+".join([before["name"], *names]),
            "terms": origin.terms(self.recipe.data.terms),
            "criteria": before["criteria"] | adapted,
            # Lines that were just mended would say that the model is always right.
            "calibration": fitted | (inherited if self.recipe.start.mend else self._calibrations),
        }

    def scorer(self, folder: Path, device: torch.device) -> Scorer:
        return load_model(folder).scorer

    def score(self, folder: Path, split: Split, device: torch.device) -> Scores:
        """As a Segmenter cuts the unspaced text. Scoring dev also fits the calibration."""
        scorer, criteria = self.scorer(folder, device), list(read_config(folder)["criteria"])
        scores: Scores = {}
        for name, gold in (self.data.dev if split == "dev" else self.data.test).items():
            cutter = Cutter(scorer, criteria.index(name), (), (), None, UNCALIBRATED)
            tokens = cutter.tokens_batch(list(map("".join, gold)), True)
            known = None
            if split == "dev":
                self._calibrations[name] = fit_calibration(gold, tokens)
            else:
                known = set(chain(*self.data.train[name], self.data.word_lists.get(name, ())))
            scored = score(gold, ([token.text for token in line] for line in tokens), known)
            scores[name] = {"f1": scored.f1, "oov_recall": scored.oov_recall}
        return scores

    def card_sections(self) -> dict[str, list[str]]:
        sections = {"Data": [], "Scores": ["F1 is that of the stored weights on unspaced text."]}
        if origin := self.origin:
            starts = ", ".join(f"{name} as {like}" for name, like in origin.like.items())
            moved = (
                "Only the bigrams at wrong cuts moved, which all criteria share. Dev is the "
                "corrected lines themselves."
                if self.recipe.start.mend
                else "All that the criteria share was frozen."
            )
            sections["Data"].append(
                f"Adapted from `{origin.stored.config['name']}`, whose card lists its own data. "
                f"Training started {starts}. {moved} The sizes and export settings are that "
                "model's, whatever the recipe below says."
            )
        return sections

    def hidden_words_note(self) -> list[str]:
        note = (
            f"The lexicon holds the word lists of {', '.join(self.data.word_lists)}. Listed words "
            "that dev has and train lacks were hidden while choosing on dev, so `cijie eval "
            "--split dev` on this folder can score higher than the table below."
        )
        return [note] if self.data.word_lists and not self.origin else []

"""The window net's part in a run: a new one, an adapted one or a mended one."""

from pathlib import Path

from cijie.training.recipe import WindowRecipe
from cijie.training.segmenters import SegmenterArchitecture
from cijie.training.task import Scores, Task
from cijie.training.window.adaptation import WindowAdaptation
from cijie.training.window.mending import WindowMending, describe_mending
from cijie.training.window.task import WindowTask


class WindowArchitecture(SegmenterArchitecture[WindowRecipe]):
    def task(self, work: Path) -> Task:
        if not self.origin:
            return WindowTask(self.recipe, self.data, work)
        if self.recipe.start.mend:
            return WindowMending(self.recipe, self.data, self.origin)
        return WindowAdaptation(self.recipe, self.data, work, self.origin)

    def card_sections(self) -> dict[str, list[str]]:
        sections, teacher = super().card_sections(), self.recipe.teacher
        notes = sections["Data"]
        notes += self.hidden_words_note()
        if teacher and teacher.model:
            notes.append(
                "Raw text, and each corpus under the other criteria, are model-labelled by "
                f"`{'`, `'.join([teacher.model, *teacher.students])}`. Their cards list their data."
            )
        if prior := self.recipe.window.character_prior:
            notes.append(
                f"The tables of characters and bigrams draw on the embeddings of `{prior}`."
            )
        return sections

    def summary(self, folder: Path, dev: Scores) -> str:
        if self.recipe.start.mend:
            return describe_mending(folder, *self.data.train.values())
        return super().summary(folder, dev)

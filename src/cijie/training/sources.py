"""What a tagger or a keyword model was made from, as its config, card and notice record it."""

import zlib
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from cijie.errors import CijieError
from cijie.files import atomic_path, read_lines
from cijie.models.store import CARD_FILE, CONFIG_FILE, WEIGHTS_FILE, read_config
from cijie.training.data import beside, files_at, thin
from cijie.training.markdown import table
from cijie.training.provenance import credits_for, model_inputs
from cijie.training.recipe import Recipe, to_toml


class Sources:
    """Every file and model passes through here, so the record is of what was really read."""

    def __init__(self, root: Path, recipe: Recipe, encoding: str) -> None:
        self._root, self._recipe, self.encoding = root, recipe, encoding
        self._inputs = {"OpenCC"} if recipe.data.fold_script else set()
        self.checksums: list[int] = []

    @property
    def inputs(self) -> list[str]:
        return sorted(self._inputs)

    def files(self, relative: str) -> list[Path]:
        """The file that a recipe names, or those in the folder."""
        place = beside(self._root, relative)
        if not place.exists():
            raise CijieError(f"{place}: no such file, which the recipe names")
        return list(map(self.note, files_at(place)))

    def note(self, path: Path) -> Path:
        folder = beside(self._root, "")
        is_inside = path.is_relative_to(folder)
        self._inputs.add(path.relative_to(folder).as_posix() if is_inside else path.name)
        self.checksums.append(zlib.crc32(path.read_bytes()))
        return path

    def note_model(self, folder: Path) -> None:
        config = read_config(folder)
        self._inputs.update(model_inputs(config))
        self.checksums.append(config["weights_crc32"])

    def raw_lines(self, max_lines: int) -> Iterator[list[str]]:
        """Of each file of the recipe's raw text."""
        for relative in self._recipe.data.raw_text:
            for path in self.files(relative):
                yield thin(list(filter(str.strip, read_lines(path, self.encoding))), max_lines)

    def write_card(self, out: Path, about: str, sections: Mapping[str, Sequence[str]]) -> None:
        parts = [f"# {self._recipe.name}", about, "## Terms", self._recipe.data.terms]
        for heading, paragraphs in sections.items():
            parts += [f"## {heading}", *paragraphs]
        if credits := credits_for(self.inputs):
            parts += [
                "## Sources",
                "Those that this run read, or that went into a model which it used. "
                "`inputs` in config.json names every file.",
                table([("Source", "Made by", "Terms, as stated", "Doubts"), *credits], pad=False),
            ]
        parts += ["## Recipe", f"```toml\n{to_toml(self._recipe)}\n```"]
        with atomic_path(out / CARD_FILE) as new:
            new.write_text("\n\n".join(parts) + "\n", encoding="utf-8")


def check_unused(out: Path) -> None:
    for name in (CONFIG_FILE, WEIGHTS_FILE, CARD_FILE):
        if (out / name).exists():
            raise CijieError(f"training would overwrite {out / name}: choose another --out")

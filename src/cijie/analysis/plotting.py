"""A bar chart of words, in a Chinese font that the machine has."""

import re
import warnings
from contextlib import suppress
from pathlib import Path
from typing import Any

from cijie.errors import CijieError
from cijie.extras import require
from cijie.files import atomic_path

require("plot", "matplotlib")

from matplotlib import font_manager  # noqa: E402
from matplotlib.figure import Figure  # noqa: E402
from matplotlib.ft2font import FT2Font  # noqa: E402
from matplotlib.ticker import MaxNLocator  # noqa: E402

_FORMATS = ("png", "svg", "pdf")
_USUAL_BARS, _MAX_BARS, _MAX_LABEL_CHARACTERS = 20, 100, 16
_PLAIN_FONT = re.compile("hei|sans|msyh|msjh|pingfang", re.I)


class Plot:
    def __init__(self, path: Path) -> None:
        self._path, self._format = path, path.suffix[1:].lower()
        if self._format not in _FORMATS:
            raise CijieError(f"{path}: a plot's name ends in .png, .svg or .pdf")
        if not path.absolute().parent.is_dir():
            raise CijieError(f"{path}: no such folder")
        # Matplotlib's own list is cached, and so would miss a font that was just installed.
        self._fonts = [font for font in font_manager.findSystemFonts() if _n_drawn(font, "中文")]
        if not self._fonts:
            raise CijieError(
                "this machine has no Chinese font to draw with: install Noto Sans CJK, as with "
                "`apt install fonts-noto-cjk` or `dnf install google-noto-sans-cjk-fonts`"
            )

    def draw(self, rows: list[tuple[Any, ...]], n_wanted: int | None) -> None:
        """Each row has the parts of its label, its count, and its number of texts."""
        rows = rows[: min(n_wanted or _USUAL_BARS, _MAX_BARS)]
        labels = [" ".join(map(_label, row[:-2])) for row in rows]
        counts = [row[-2] for row in rows]
        text = "".join(labels)
        font = min(self._fonts, key=lambda font: (-_n_drawn(font, text), *_preference(font)))
        figure = Figure(figsize=(7, 0.8 + 0.3 * len(counts)), layout="constrained")
        axes = figure.subplots()
        axes.bar_label(axes.barh(range(len(counts)), counts), padding=3)
        properties = font_manager.FontProperties(fname=font, size=12)
        # Or a word with dollar signs would be read as a formula.
        axes.set_yticks(range(len(counts)), labels, fontproperties=properties, parse_math=False)
        axes.set_ylim(max(len(counts), 1) - 0.4, -0.6)
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        axes.spines[["top", "right"]].set_visible(False)
        with atomic_path(self._path) as new, warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph")
            figure.savefig(new, format=self._format, dpi=150)
        if _n_drawn(font, text) < len(text):
            warning = f"the font {Path(font).name} lacks some characters: try Noto Sans CJK"
            warnings.warn(warning, stacklevel=1)


def _label(word: str) -> str:
    word = " ".join(word.split())
    return word if len(word) <= _MAX_LABEL_CHARACTERS else f"{word[:_MAX_LABEL_CHARACTERS]}…"


def _n_drawn(font: str, text: str) -> int:
    # That one has a box for every character.
    if "lastresort" not in font.lower():
        with suppress(OSError, RuntimeError):
            face = FT2Font(font)
            return sum(face.get_char_index(ord(character)) > 0 for character in text)
    return 0


def _preference(font: str) -> tuple[bool, bool, str]:
    """Without serifs, and of a usual weight."""
    name = Path(font).name
    return not _PLAIN_FONT.search(name), FT2Font(font).style_name != "Regular", name

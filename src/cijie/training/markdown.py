"""Tables that read well both as Markdown and in a terminal."""

import re
from collections.abc import Sequence


def table(rows: Sequence[Sequence[str]], *, pad: bool = True) -> str:
    # A criterion is named after the user's file, and must stay text.
    cells = [[re.sub(r"[\\|<\[]", r"\\\g<0>", cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) if pad else 1 for column in zip(*cells, strict=True)]
    ruled = [cells[0], ["-" * width for width in widths], *cells[1:]]
    return "\n".join(f"| {' | '.join(map(str.ljust, row, widths))} |" for row in ruled)

"""What `cijie cut --tags` writes for a text: word/tag, a JSON object, or CoNLL-U."""

import re
from typing import Any

from cijie import Segmenter, TaggedToken

_UPOS = "upos"
_SPACE = re.compile(r"\s")


def as_slashed(tokens: list[TaggedToken], separator: str) -> str:
    return separator.join([f"{token.text}/{token.tag}" for token in tokens])


def as_tagged_record(tokens: list[TaggedToken]) -> dict[str, Any]:
    return {
        "words": [token.text for token in tokens],
        "offsets": [(token.start, token.end) for token in tokens],
        "tags": [token.tag for token in tokens],
    }


def as_conllu(
    segmenter: Segmenter, lines: list[str], source: str, first_line: int, tagset: str | None
) -> list[str]:
    """A sentence for each line that has words. XPOS is `tagset`, or else the first but UPOS."""
    own = tagset and tagset.lower() != _UPOS and tagset
    own = own or next((name for name in segmenter.tagsets if name != _UPOS), None)
    name, sentences = re.sub(r"[\s/\\]", "_", source), []
    for number, line in enumerate(lines, first_line):
        if not (tokens := segmenter.tag(line, own)):
            continue
        words = [token.text for token in tokens]
        blank = ["_"] * len(words)
        upos = segmenter.tag_words(words, _UPOS) if _UPOS in segmenter.tagsets else blank
        xpos = [_SPACE.sub("_", token.tag) for token in tokens] if own else blank
        rows = [f"# sent_id = {name}:{number}", f"# text = {' '.join(line.split())}"]
        for at, token in enumerate(tokens):
            is_joined = at + 1 < len(tokens) and tokens[at + 1].start == token.end
            form, misc = " ".join(token.text.split()), "SpaceAfter=No" if is_joined else "_"
            rows.append(f"{at + 1}\t{form}\t_\t{upos[at]}\t{xpos[at]}\t_\t_\t_\t_\t{misc}")
        sentences.append("\n".join([*rows, ""]))
    return sentences

"""How an output's fields are laid out as text, JSON or CoNLL-U, for the core to write."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from cijie.cli.batches import SLOT, Batch, to_json
from cijie.cli.options import argument_text
from cijie.outputs import Fields, as_record

AS_IT_IS, AS_JSON, AS_CONLLU = range(3)
"""How the text of a token or a tag is escaped."""

# The core finds a field in an item by a SLOT and its letter.
_LETTERS = {
    "text": "t",
    "start": "s",
    "end": "e",
    "position": "p",
    "confidence": "c",
    "tag": "g",
    "other_tag": "o",
    "number": "n",
    "misc": "m",
}
_COLUMN_OF = {"start": "offsets", "end": "offsets", "confidence": "confidence"}


class Column(NamedTuple):
    """One pass over a text's tokens."""

    before: str
    item: str
    """A template in which {text}, {start} and so on stand for a token's fields."""
    separator: str
    after: str


class Layout(NamedTuple):
    columns: Sequence[Column]
    escaping: int

    def compiled(self) -> tuple[tuple[tuple[bytes, ...], ...], int]:
        marks = {name: SLOT + letter for name, letter in _LETTERS.items()}
        columns = (c._replace(item=c.item.format(**marks)) for c in self.columns)
        parts = (tuple(part.encode(errors="surrogateescape") for part in c) for c in columns)
        return tuple(parts), self.escaping


def conllu(*, has_upos: bool) -> Layout:
    """A tag set that is not asked for is written as _."""
    tags = "{tag}\t{other_tag}" if has_upos else "_\t{tag}"
    item = "{number}\t{text}\t_\t" + tags + "\t_\t_\t_\t_\t{misc}\n"
    return Layout([Column("", item, "", "")], AS_CONLLU)


def joined(fields: Fields, separator: str, *, as_json: bool) -> Layout:
    """The words in a row, each with its tag if it has one."""
    item = "{text}/{tag}" if "tag" in fields else "{text}"
    if as_json:
        return Layout([Column('"', item, to_json(separator)[1:-1], '"')], AS_JSON)
    return Layout([Column("", item, separator, "")], AS_IT_IS)


def json_object(fields: Fields, name: str) -> Layout:
    """What `as_columns` gives, as JSON."""
    columns: list[Column] = []
    for key, group in _grouped(fields, name).items():
        item = ", ".join(f'"{{{f}}}"' if fields[f] is str else f"{{{f}}}" for f in group)
        before = f'{", " if columns else "{"}"{key}": ['
        columns.append(Column(before, f"[{item}]" if len(group) > 1 else item, ", ", "]"))
    return Layout([*columns[:-1], columns[-1]._replace(after="]}")], AS_JSON)


def as_columns(items: Sequence[object], fields: Fields, name: str) -> dict[str, list[Any]]:
    """A list for each field of these items. `name` is that of their texts."""
    records: list[Any] = [as_record(item, fields) for item in items]
    return {
        key: [[r[f] for f in group] if len(group) > 1 else r[group[0]] for r in records]
        for key, group in _grouped(fields, name).items()
    }


def _grouped(fields: Fields, name: str) -> dict[str, list[str]]:
    groups: dict[str, list[str]] = {}
    for field in fields:
        key = name if field == "text" else _COLUMN_OF.get(field, f"{field}s")
        groups.setdefault(key, []).append(field)
    return groups


def as_sentences(batch: Batch) -> Batch:
    """With CoNLL-U's comments above each line that has words."""
    name, pieces = re.sub(r"[\s/\\]", "_", argument_text(batch.source)), []
    for number, line in zip(batch.numbers, batch.texts, strict=True):
        text = re.sub(r"\s+", " ", line).strip()
        pieces.append(f"# sent_id = {name}:{number}\n# text = {text}\n{SLOT}\n" if text else SLOT)
    return batch._replace(template="".join(pieces))

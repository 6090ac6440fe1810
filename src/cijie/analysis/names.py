"""A text's entities of the types that a user asks for."""

from collections.abc import Callable, Iterable

from cijie.errors import CijieError
from cijie.segmenter import Segmenter
from cijie.text.several import check_several
from cijie.text.tokens import Entity


def entity_finder(
    segmenter: Segmenter, types: Iterable[str] | None
) -> Callable[[str], list[Entity]]:
    """`types` may be in any letter case, and None is all of them."""
    if not isinstance(segmenter, Segmenter):
        raise TypeError(f"expected a Segmenter, not {type(segmenter).__name__}")
    if types is None:
        return segmenter.entities
    check_several(types, "types")
    wanted, known = {str(name).upper() for name in types}, segmenter.entity_types
    if (unknown := wanted.difference(map(str.upper, known))) or not wanted:
        cause = (
            f"unknown entity type {min(unknown)!r:.40}" if unknown else "no entity type is named"
        )
        raise CijieError(f"{cause}: choose from {', '.join(known)}")
    return lambda text: [each for each in segmenter.entities(text) if each.type.upper() in wanted]

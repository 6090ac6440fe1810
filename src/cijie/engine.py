"""The compiled core, as the rest of the package uses it."""

from typing import TYPE_CHECKING

from cijie.native._core import (
    INSTRUCTIONS,
    TERMS_VERSION,
    CompiledNet,
    Cutter,
    Dictionary,
    find_atoms,
    locate_terms,
    terms,
)
from cijie.text.gaps import Scorer

if TYPE_CHECKING:
    from cijie.models.store import StoredModel

__all__ = [
    "INSTRUCTIONS",
    "RUNTIME",
    "TERMS_VERSION",
    "Cutter",
    "Dictionary",
    "Scorer",
    "find_atoms",
    "locate_terms",
    "terms",
    "window_net",
]

RUNTIME = f"compiled kernel ({INSTRUCTIONS[-1]})"


def window_net(stored: "StoredModel", instructions: str = INSTRUCTIONS[-1]) -> Scorer:
    """A window model's net, or a BERT model's helper."""
    return CompiledNet(stored.core, instructions)

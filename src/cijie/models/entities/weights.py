"""The entity model's sizes, which core/src/constants.h and recognizer_store.c explain."""

from cijie.native import _core

ENTITY_MAX_WIDTH, ENTITY_MAX_LAYERS = _core.ENTITY_MAX_WIDTH, _core.ENTITY_MAX_LAYERS
ENTITY_MAX_DILATION = _core.ENTITY_MAX_DILATION
ENTITY_MAX_WORD, ENTITY_MAX_TRAITS = _core.ENTITY_MAX_WORD, _core.ENTITY_MAX_TRAITS
BEGINS, GOES_ON, ENDS, IS_WHOLE = PLACES = range(4)
"""What a character can be in an entity."""

"""The core's two letters for each code point, which tests/reference/kinds.py explains."""

from cijie.native import _core

KINDS, FAMILIES = _core.character_tables()

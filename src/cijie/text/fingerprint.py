"""A short name for everything that decides the terms."""

import hashlib
import json

from cijie.native._core import RULES_VERSION, TERMS_VERSION, UNICODE_VERSION


def fingerprint_terms(*settings: object) -> str:
    """A digest of these settings, which JSON can hold, and of this release's rules and tables."""
    everything = json.dumps([RULES_VERSION, UNICODE_VERSION, TERMS_VERSION, *settings])
    return hashlib.sha256(everything.encode()).hexdigest()[:16]

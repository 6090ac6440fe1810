"""Builds the tables that cijie.models.window.lookup reads, by hash and displace."""

import numpy as np
from numpy.typing import NDArray

from cijie.errors import CijieError
from cijie.models.window.lookup import Indices, Keys, Table, scale_down, slots_under
from cijie.models.window.weights import KEY_BYTES

_KEYS_PER_PILOT = 4
_LOAD = 0.97


def build_table(keys: Keys) -> Table:
    """A table that holds these keys and no values yet. Empty slots have the key 0."""
    keys = np.unique(keys)
    n_slots = int(len(keys) / _LOAD) + 64
    pilots = np.zeros(len(keys) // _KEYS_PER_PILOT + 1, np.uint16)
    # The keys are sorted, so each pilot's keys lie together.
    sizes = np.bincount(scale_down(keys, len(pilots)), minlength=len(pilots))
    firsts = np.cumsum(sizes) - sizes
    slot_keys, is_taken = np.zeros(n_slots, "<u4"), np.zeros(n_slots, bool)

    # Large groups go first, while the table is empty. Groups of one size all try a pilot at once.
    for size in np.unique(sizes[sizes > 0])[::-1]:
        waiting = np.flatnonzero(sizes == size)
        for pilot in range(1 << 16):
            groups = keys[firsts[waiting, None] + np.arange(size)]
            slots = slots_under(groups, np.array([pilot], np.uint16), n_slots)
            fits = _fitting(slots, is_taken)
            is_taken[slots[fits]], slot_keys[slots[fits]] = True, groups[fits]
            pilots[waiting[fits]] = pilot
            waiting = waiting[~fits]
            if not len(waiting):
                break
        else:
            raise CijieError(f"could not build a table of {len(keys)} n-grams")
    return Table(pilots, slot_keys.view(np.uint8).reshape(n_slots, KEY_BYTES))


def _fitting(slots: Indices, is_taken: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """The rows whose slots are free, and are not claimed earlier in this round."""
    fits = np.asarray(~is_taken[slots].any(axis=1))
    claims = slots[fits]
    is_first = np.zeros(claims.size, bool)
    is_first[np.unique(claims, return_index=True)[1]] = True
    fits[np.flatnonzero(fits)] = is_first.reshape(claims.shape).all(axis=1)
    return fits


def with_values(table: Table, values: NDArray[np.uint8]) -> Table:
    return Table(table.pilots, np.hstack([table.records[:, :KEY_BYTES], values]))

/* The terms that a search index holds. Twin: tests/reference/terms.py. */
#pragma once

#include "cut.h"

typedef struct {
    /* Its folded characters, which lie in the same block as the terms. */
    const uint32_t *points;
    int16_t length;
    /* A cijie_kind. */
    uint8_t kind;
    int32_t position;
    Span source;
} Term;

typedef struct {
    /* 0 or 1. */
    int folds_script;
    /* From 1 to TERMS_VERSION. A stored index needs the one that it was made with. */
    int version;
} Folding;

/* A step that leaves Terms as the result. `folding` points to a Folding. */
int find_terms(Cut *cut, void *folding);

/* The same, but a few thousand at a time: `take` finds each block as the result, and returns 0 or -1. */
int find_terms_in_blocks(Cut *cut, Folding folding, int (*take)(const Cut *, void *), void *context);

/* The same for the terms of CIJIE_ATOMS. The cut need only be started. */
int find_atoms(Cut *cut, void *folding);

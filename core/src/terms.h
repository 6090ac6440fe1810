/* The terms that a search index holds. Twin: text/terms.py. */
#pragma once

#include "cut.h"

typedef struct {
    /* Its folded characters, which lie in the same block as the terms. */
    const uint32_t *points;
    int32_t length, position;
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

/* The terms that a search index holds. Twin: text/terms.py. */
#pragma once

#include "cut.h"

typedef struct {
    /* Its folded characters, which lie in the same block as the terms. */
    const uint32_t *points;
    int32_t length, position;
    Span source;
} Term;

/* A step that leaves Terms as the result. `folds_script` points to an int. */
int find_terms(Cut *cut, void *folds_script);

/* Finding dictionary entries in a text, and their edits to its gaps. Twin: tests/reference/matching.py. */
#pragma once

#include "dictionary.h"

typedef struct {
    int strength;
    const Dictionary *dictionary;
} Layer;

/* Apply each layer's leftmost, longest entries outside earlier matches, and list the matches. */
int apply_dictionaries(Text text, int16_t *gaps, const Layer *layers, Index n_layers, Spans *matches);

/* List the longest few entries at each place in the word, other than splits and single characters. */
int find_inner_entries(Text text, const int16_t *gaps, const Dictionary *dictionary, Span word,
                       Spans *found);

/* The tag of the first tagged entry that spells this word, for `read_entry`; or NULL. */
const Cell *find_tag(Text text, const Layer *layers, Index n_layers, Span word);

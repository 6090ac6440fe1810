/* The entity recognizer. Twin: tests/reference/recognizer.py. */
#pragma once

#include "cut.h"

/* What a character can be in an entity. Each type has a score for each, against lying outside. */
enum { BEGINS, GOES_ON, ENDS, IS_WHOLE, N_PLACES };

typedef struct Recognizer {
    /* The vocabulary and the path, with no net. A cut with it has only what rules and entries decide. */
    Model blank;
    int width, n_layers, n_types, class_size;
    /* How many characters on each side can sway a score. */
    int reach;
    Table lexicon;
    const uint16_t *classes;
    const int8_t *characters, *traits;
    const uint8_t *contexts, *dilations;
    const int16_t *biases, *head_weights, *head_biases;
    void *packed_weights;
    char *const *types;
} Recognizer;

/* recognizer_store.c */
Fault prepare_recognizer(Recognizer *recognizer, const Stored *stored, const Path *path);
void free_recognizer(Recognizer *recognizer);

enum { BLOCK_CHARACTERS = 512 };
enum { MAX_READ = BLOCK_CHARACTERS + 2 * (ENTITY_MAX_LAYERS * ENTITY_MAX_DILATION + ENTITY_MAX_WORD) };

/* The net's scratch has three parts of so many rows. The sums take up the last two. */
INLINE size_t n_rows_for(Index n) { return (size_t)n + ENTITY_MAX_DILATION + 2 * ROW_SLACK; }

typedef struct {
    Span span;
    int32_t type;
    /* While the search runs: the entity before it on the best path, or -1. */
    int32_t previous;
} Entity;

/* recognizer.c. Makes the entities a finished cut's tokens, and leaves them as its result. */
int find_entities(const Recognizer *recognizer, Cut *cut);

/* The whole pass from a text to its tokens. Twin: tests/reference/cutter.py. */
#pragma once

#include "matching.h"
#include "net.h"

/* How to cut. */
typedef struct {
    /* NULL if a model outside the core gave the scores. */
    const Model *model;
    int criterion;
    int is_search;
    /* The other criteria that search mode consults. */
    const int *finer;
    int n_finer;
    const Layer *layers;
    Index n_layers;
} Plan;

typedef struct {
    /* As it is read, with ideographs for radicals. */
    Text text;
    /* As it was written, with the same margins. Without radicals, these are the same points. */
    uint32_t *written;
    /* Without a model: gaps under the criterion and then, in search mode, under each finer one. */
    const int16_t **given;
    /* The sorted spans that the user's patterns keep whole. */
    Spans protected_spans;

    /* What `finish_cut` leaves for later steps to read. */
    const Plan *plan;
    int16_t *gaps;
    Spans words;
    /* The dictionary entries that were applied: each layer's in turn, from left to right. */
    Spans matches;
    /* The words or, in search mode, each word followed by those inside it. */
    Spans tokens;
    /* A later step may leave one block from malloc here, which `free_cut` frees. */
    void *result;
    Index n_results;

    void *memory;
} Cut;

/* Copies a text of 1, 2 or 4 bytes a character. Call `free_cut` even if this fails. */
int start_cut(Cut *cut, const void *characters, int bytes_per_character, Index length);

/* Only the model's scores, under the rules that units make. */
int score_cut(const Plan *plan, Cut *cut);

int finish_cut(const Plan *plan, Cut *cut);

void free_cut(Cut *cut);

/* search.c. `plain` is the gaps before any dictionary edited them. */
int find_search_tokens(const Plan *plan, Cut *cut, const int16_t *plain, const Units *units,
                       void *scratch);

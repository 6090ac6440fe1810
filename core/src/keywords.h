/* Finding a text's candidate phrases and scoring them. Twin: models/keywords/reference.py. */
#pragma once

#include "base.h"

typedef struct {
    const uint32_t *keys;
    const uint8_t *values;
    Index n;
} WordTable;

typedef struct {
    const uint16_t *folds;
    /* Four values for each key, and then for any other word. */
    WordTable words;
    const uint8_t *terms;
    uint64_t n_term_bits;
    const int16_t *weights;
} Ranker;

/* The caller gives the span and the class. */
typedef struct {
    Span span;
    uint8_t word_class, rarity, joins;
    int32_t row, phrase;
    uint64_t key;
} RankedWord;

typedef struct {
    Span span;
    int32_t score;
} ScoredPhrase;

uint8_t rarity_of(const Ranker *ranker, Text word);

/* Every candidate, the best first, in a block from malloc. The words are in order, and none is empty. */
ScoredPhrase *rank_phrases(const Ranker *ranker, Text text, RankedWord *words, Index n_words,
                           Span title, WordTable own, Index *n_found);

/* Finding a text's candidate phrases and scoring them. Twin: tests/reference/keywords.py. */
#pragma once

#include "store.h"

/* In lower case, with a space on each side. */
extern const char ENGLISH_FUNCTION_WORDS[], LINK_DOMAINS[];

typedef struct {
    const uint32_t *keys;
    const uint8_t *values;
    Index n;
} WordTable;

typedef struct {
    /* For each code point below 0x10000, its narrow, lower-case and Simplified form. */
    uint16_t *folds;
    /* The high halves of words' keys, sorted. For each, and then for any other word: its rarity,
     * whether it is a stop word, and its signed weights as a phrase's first word and as its last. */
    WordTable words;
    /* A Bloom filter of the word lists. */
    const uint8_t *terms;
    uint64_t n_term_bits;
    /* By feature and bucket: log-odds times SCORE_SCALE. */
    const int16_t *weights;
} Ranker;

Fault prepare_ranker(Ranker *ranker, const Stored *stored);
void free_ranker(Ranker *ranker);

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
    /* What the score is the sum of, for training: its first and last words, and each feature's bucket. */
    int32_t first_row, last_row;
    uint8_t buckets[PHRASE_FEATURES];
} ScoredPhrase;

uint8_t rarity_of(const Ranker *ranker, Text word);

/* Every candidate by its first use, in a block from malloc. The words are in order, and none is empty. */
ScoredPhrase *score_phrases(const Ranker *ranker, Text text, RankedWord *words, Index n_words,
                            Span title, WordTable own, Index *n_found);

/* The best first. Of equals, the earlier and shorter is first. */
void sort_phrases(ScoredPhrase *phrases, Index n);

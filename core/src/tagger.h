/* The part-of-speech tagger. Twin: models/tagger/reference.py. */
#pragma once

#include "cut.h"

/* The fields of TaggerWeights. */
enum {
    TAGGER_IDS, TAGGER_ID_KINDS, TAGGER_PILOTS, TAGGER_RECORDS, TAGGER_WORDS, TAGGER_CHARACTERS,
    TAGGER_SHAPES, TAGGER_WEIGHTS, TAGGER_BIASES, TAGGER_ALLOWED, N_TAGGER_TENSORS
};

typedef struct {
    const Path *path;
    int width, n_shared, n_tagsets;
    Index n_characters;
    uint64_t n_pilots, n_records;
    const uint16_t *ids, *pilots, *records;
    const uint8_t *kinds, *allowed;
    const int8_t *words, *characters, *shapes;
    const int16_t *biases;
    void *packed_weights;
} Tagger;

/* The tensors have passed read_tagger_weights, and must outlive the tagger. */
int prepare_tagger(Tagger *tagger, const Tensor *tensors, int width, const Path *path);
void free_tagger(Tagger *tagger);

/* Writes the number of each word's tag. No word is empty, and a line break ends the context. */
int tag_words(const Tagger *tagger, int tagset, Text text, const Span *words, Index n_words,
              uint8_t *tags);

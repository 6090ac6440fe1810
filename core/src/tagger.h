/* The part-of-speech tagger. Twin: tests/reference/tagger.py. */
#pragma once

#include "cut.h"

typedef struct {
    const Path *path;
    int width, n_shared, n_tagsets;
    Index n_characters;
    Table lexicon;
    /* For each code point below TAGGER_POINTS, the id of its narrow and Simplified form. */
    uint16_t *ids;
    const uint8_t *kinds, *allowed;
    const int8_t *words, *characters, *shapes;
    const int16_t *biases;
    void *packed_weights;
    char *const *tagsets;
    /* For each tag set, `width` places for its tags. Every allowed tag has a name. */
    char **names;
} Tagger;

Fault prepare_tagger(Tagger *tagger, const Stored *stored, const Path *path);
void free_tagger(Tagger *tagger);

/* Writes the number of each word's tag. No word is empty, and a line break ends the context. */
int tag_words(const Tagger *tagger, int tagset, Text text, const Span *words, Index n_words,
              uint8_t *tags);

/* tagsets.c. What a dictionary's tag stands for in a set: one of the set's, ITS_OWN_TAG, or NULL.
 * UPOS is closed, so it takes no new tag. */
extern const char ITS_OWN_TAG[];
const char *convert_tag(const char *tagset, Text tag);
/* Which of these types of entity it stands for, or -1. */
int find_type(char *const *types, int n_types, Text tag);

typedef struct {
    uint32_t points[MAX_ENTRY_CHARACTERS];
    Index length;
} OwnTag;

/* The tag of a word for which the tagger chose `number`. A dictionary's outranks that, and if the
 * answer is ITS_OWN_TAG, then `own` has it. */
const char *choose_tag(const Tagger *tagger, int tagset, const Cut *cut, Span word, uint8_t number, OwnTag *own);

/* What stored models depend on, and what Python shares. src/cijie/native/module.c exports those. */
#pragma once

#include "../include/cijie.h"

/* A text of n characters has n + 1 gaps, and gap i lies before character i. Each has a 16-bit
 * score, and a positive score is a cut. */
enum {
    /* What a rule demands. */
    CUT = 32767,
    JOIN = -32768,
    /* A model's score is the log-odds of a cut times the scale, and stays within the limit. */
    SCORE_SCALE = 256,
    MAX_SCORE = 32000,
};

/* Goes up with any change to units, rules or matching that can change a cut. */
enum { RULES_VERSION = 3 };
enum { TERMS_VERSION = CIJIE_TERMS_VERSION };

enum { HARD = CIJIE_HARD, FIRM = CIJIE_FIRM, SOFT = CIJIE_SOFT };
enum { MAX_ENTRY_CHARACTERS = CIJIE_MAX_ENTRY_CHARACTERS };

/* A run stands for itself by one of these. One letter (T恤) and four digits (1998年) are cut
 * differently from other runs, so they have symbols of their own, which a model may merge. */
enum { SPACE = ' ', LETTERS = 'a', ONE_LETTER = 'b', DIGITS = '0', FOUR_DIGITS = '4' };

/* Version 1 is version 2 without a second bank of standings, so one reader serves both. */
#define FORMAT "cijie-model"
enum { FORMAT_VERSION = 2, MAX_CRITERIA = 64 };

/* The window net. docs/architecture.md explains it. */
enum {
    /* The space also pads both ends of a text. */
    SPACE_ID = 0,
    UNKNOWN_ID = 1,
    /* The kernels divide by these as shifts. */
    ACTIVATION_SCALE = 16,
    WEIGHT_SCALE = 64,
    MAX_ACTIVATION = 127,
    MAX_WIDTH = 512,
    MAX_LAYERS = 8,
    MAX_WORD_UNITS = 8,
    /* A table's record starts with its key. A bigram's goes on with a row this wide. */
    KEY_BYTES = 4,
    BIGRAM_WIDTH = 16,
    /* A word's goes on with half a byte for all criteria together, and half a byte for each: its
     * standing, a number below this. General word lists have a second bank of shared standings. */
    N_STANDINGS = 8,
    /* Bits of that first byte: a longer entry starts the same; the shared standing is of that bank. */
    HAS_LONGER = 8,
    SECOND_BANK = 128,
    /* Words of 2, 3, 4 or more units; a gap before, inside or after the word. */
    N_LENGTHS = 4,
    N_ROLES = 3,
    BANK_ROWS = N_STANDINGS * N_STANDINGS * N_LENGTHS * N_ROLES,
};

/* The tagger. */
enum {
    TAGGER_MAX_WIDTH = 128,
    TAGGER_MAX_LAYERS = 4,
    /* Code points from here on are all of the kind TAGGER_SYMBOL. */
    TAGGER_POINTS = 0x32400,
    TAGGER_KINDS = 6,
    TAGGER_SYMBOL = 1,
    TAGGER_LENGTHS = 8,
    /* A character adds one row as a word's first, another as its last, and a third next to those. */
    TAGGER_PLACES = 3,
};

/* The entity recognizer. */
enum {
    ENTITY_MAX_WIDTH = 256,
    ENTITY_MAX_LAYERS = 12,
    ENTITY_MAX_DILATION = 8,
    /* The characters and the traits of a word in its lexicon. */
    ENTITY_MAX_WORD = 9,
    ENTITY_MAX_TRAITS = 16,
};

/* The keyword ranker. */
enum {
    PHRASE_FEATURES = 16,
    PHRASE_BUCKETS = 24,
    /* A word's rarity is its inverse document frequency times this. */
    RARITY_SCALE = 16,
    /* The rarity that marks one of the user's stop words. */
    STOP_RARITY = 255,
    /* A word's own weights are stored in steps of this. */
    WORD_WEIGHT_SCALE = 8,
    TERM_PROBES = 5,
};

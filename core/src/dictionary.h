/* The user's entries, at any size. Twin: tests/reference/dictionary.py.
 *
 * Entries lie end to end in a pool, and a hash table finds one by its text. In front of that stands
 * a Bloom filter of the entries and their prefixes. It serves as a trie would, to say how far a
 * match can reach, in a tenth of the memory; and adding an entry only sets bits. */
#pragma once

#include "base.h"

/* An entry is its length and flags; if it is split, a count and the offsets; then its characters.
 * A character from WIDE up takes WIDE and two more cells. If it is tagged, its tag follows in the
 * form of another entry. */
typedef uint16_t Cell;
enum { LENGTH_BITS = 0x1FFF, IS_TAGGED = 0x2000, IS_SPLIT = 0x4000, IS_REMOVED = 0x8000 };
enum { WIDE = 0xFFFF };

typedef struct {
    Cell *pool;
    size_t n_cells, cell_room;
    /* An entry's place in the pool plus one, in `place_bits`, and part of its key above those. */
    uint32_t *slots, place_bits;
    size_t n_slots, n_free_slots;
    uint32_t *filter;
    size_t n_filter_words;
    Index n_entries;
    int has_singles, has_tags;
} Dictionary;

/* A dictionary starts as all zeros. Append its entries, and then index it once. */
int append_entry(Dictionary *dictionary, Text text, const Cell *splits, int n_splits, Text tag);
int index_entries(Dictionary *dictionary);

/* These take indexed dictionaries, and time in proportion to `other`. */
int add_entries(Dictionary *dictionary, const Dictionary *other);
void remove_entries(Dictionary *dictionary, const Dictionary *other);

int copy_dictionary(Dictionary *copy, const Dictionary *dictionary);
void free_dictionary(Dictionary *dictionary);

/* Writes the entry's characters, and returns the next entry. */
const Cell *read_entry(const Cell *entry, uint32_t *points);

/* For `read_entry` to read; or NULL. */
const Cell *tag_of(const Cell *entry);

INLINE int length_of(const Cell *entry) { return *entry & LENGTH_BITS; }
INLINE int n_splits_of(const Cell *entry) { return *entry & IS_SPLIT ? entry[1] : 0; }
INLINE const Cell *splits_of(const Cell *entry) { return entry + 2; }
INLINE const Cell *characters_of(const Cell *entry) {
    return *entry & IS_SPLIT ? splits_of(entry) + entry[1] : entry + 1;
}

/* A string's key. A character can be taken off its end again, as the factors are inverses. */
typedef uint64_t Key;
#define EMPTY_KEY ((Key)1 << 21)
INLINE Key lengthened(Key key, uint32_t point) { return (key + point) * 0x9E3779B97F4A7C15u; }
INLINE Key shortened(Key key, uint32_t point) { return key * 0xF1DE83E19937733Du - point; }

INLINE Key key_of(const uint32_t *points, int length) {
    Key key = EMPTY_KEY;
    for (int i = 0; i < length; i++) key = lengthened(key, points[i]);
    return key;
}

/* What the filter can say of a string. */
enum { IS_ENTRY, IS_PREFIX, IS_SPLIT_ENTRY };

INLINE size_t scaled(Key key, size_t size) { return (size_t)((key >> 32) * size >> 32); }

INLINE uint32_t filter_bits(Key key, int claim) {
    uint32_t bits = 1u << (key >> 32 & 31) | 1u << (key >> 27 & 31) | 1u << (key >> 22 & 31);
    return claim ? bits << 11 * claim | bits >> (32 - 11 * claim) : bits;
}

INLINE int may_be(const Dictionary *dictionary, Key key, int claim) {
    return !(~dictionary->filter[scaled(key, dictionary->n_filter_words)] & filter_bits(key, claim));
}

INLINE int spells(const Cell *entry, const uint32_t *points, int length) {
    if (length_of(entry) != length) return 0;
    const Cell *cell = characters_of(entry);
    for (int i = 0; i < length; i++, cell++) {
        uint32_t point = *cell;
        if (point == WIDE) point = (uint32_t)cell[1] << 16 | cell[2], cell += 2;
        if (point != points[i]) return 0;
    }
    return 1;
}

/* The slot that holds this string, or else the empty one where it belongs. */
INLINE uint32_t *find_slot(const Dictionary *dictionary, const uint32_t *points, int length, Key key) {
    const uint32_t place_bits = dictionary->place_bits;
    for (size_t i = scaled(key, dictionary->n_slots);; i = i + 1 < dictionary->n_slots ? i + 1 : 0) {
        uint32_t slot = dictionary->slots[i];
        if (!slot || (!((slot ^ (uint32_t)key) & ~place_bits) &&
                      spells(dictionary->pool + (slot & place_bits) - 1, points, length)))
            return dictionary->slots + i;
    }
}

INLINE Cell *find_entry(const Dictionary *dictionary, const uint32_t *points, int length, Key key) {
    uint32_t place = *find_slot(dictionary, points, length, key) & dictionary->place_bits;
    return place && !(dictionary->pool[place - 1] & IS_REMOVED) ? dictionary->pool + place - 1 : NULL;
}

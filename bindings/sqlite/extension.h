/* What the files of the SQLite extension share. docs/sqlite.md describes it. */

#ifndef EXTENSION_H
#define EXTENSION_H

#include <stdlib.h>
#include <string.h>

#include "cijie.h"
#include "sqlite_api.h"

#ifdef _WIN32
#define EXPORTED __declspec(dllexport)
#else
#define EXPORTED __attribute__((visibility("default")))
#endif

extern const Sqlite *sqlite;

/* The signs by which a query speaks to the tokenizer, at the start of a quoted string and in this
 * order. They are punctuation to a table that does not know them. */
#define ACROSS_BREAKS '~'
#define READINGS '='
/* In the index, a reading begins with READINGS, and before that any token may have this. */
#define AFTER_BREAK '^'

/* ---- tokenizer.c. Its user data points to the version of the atoms. ---- */

extern const TokenizerMethods TOKENIZER;

/* ---- highlight.c ---- */

RowFunction highlight, snippet;

/* ---- query.c ---- */

enum { MAX_QUERY_CHARACTERS = 1000 };
enum { ANY, ALL, PHRASE };

typedef struct {
    int match, prefix, pinyin;
} QueryOptions;

/* Writes what fits in `*size` bytes of the query for `text`, and sets `*size` to the size of all.
 * `spans` has the start and end of a segmenter's terms for ANY, or of its words for ALL. If it is
 * NULL, pairs of atoms stand in for them. Python calls this too, with no SQLite at hand. */
EXPORTED cijie_status cijie_write_query(const char *text, size_t text_size, const QueryOptions *options,
                                        const uint32_t *spans, size_t n_spans, char *out, size_t *size);

/* ---- pinyin.c ---- */

enum { MAX_READINGS = 24, MAX_PINYIN_LETTERS = 64, MAX_SPELLINGS = 8 };

typedef struct Readings Readings;

/* Returns NULL for lack of memory. Release it with `free`. */
Readings *load_readings(void);

/* Writes the syllables and then the initials of the ideograph that starts at `character`. */
int find_readings(const Readings *readings, const char *character, cijie_bytes found[MAX_READINGS]);

/* Writes the likeliest ways to read `letters` as syllables and initials, each with a bit for the
 * last letter of every one. If `is_unfinished`, the last may be the start of a syllable. */
int find_spellings(cijie_bytes letters, int is_unfinished, uint64_t found[MAX_SPELLINGS]);

static inline int are_same(cijie_bytes a, cijie_bytes b) {
    return a.size == b.size && !memcmp(a.data, b.data, a.size);
}

#endif

/* The rules that hold for every model and criterion. Twins: tests/reference/rules.py and links.py. */
#pragma once

#include "base.h"

void apply_rules(Text text, int16_t *gaps);

void keep_links_whole(Text text, int16_t *gaps);

typedef const uint32_t *Place;

/* The end of `word` if it stands here in either case, or NULL. It ends at a space or a NUL. */
Place skip_word(Place at, const char *word);

/* Whether the text from `start` to `end` is one of these words, which spaces part. */
int is_listed(Place start, Place end, const char *words);

/* Make a span one token, as gaps.keep_whole does. `done` is 0, or what the last call returned. */
Index keep_whole(int16_t *gaps, Index start, Index end, Index done);

INLINE int is_among(uint32_t point, const char *signs) {
    return point && point < 128 && strchr(signs, (int)point);
}

INLINE int is_letter(uint32_t point) { return (point | 32) - 'a' < 26; }
INLINE int is_digit(uint32_t point) { return point - '0' < 10; }
INLINE int is_alphanumeric(uint32_t point) { return is_letter(point) || is_digit(point); }

enum { FIRST_ACCENT = 0x300, LAST_ACCENT = 0x36F, LAST_LETTER = 0x1FFF };
/* Stands for é, ж or an accent. No word that a rule looks for holds it. */
enum { OTHER_LETTER = 'z' };
/* Other full-width marks (，；！？（）～) also end clauses, so they end a link. */
#define NARROWED_SIGNS "./@-_%=&#+"

/* The character at `point`, as links.narrowed gives it. */
INLINE uint32_t narrowed(const uint32_t *point) {
    if (*point - 0x80 <= LAST_LETTER - 0x80) {
        const int is_accent = *point >= FIRST_ACCENT && *point <= LAST_ACCENT;
        return is_accent || family_of(*point) == 'A' ? (uint32_t)OTHER_LETTER : *point;
    }
    if (*point - 0xFF01 > 0xFF5E - 0xFF01) return *point;
    uint32_t narrow = *point - 0xFEE0;
    if (narrow == ':') return point[1] == 0xFF0F && point[2] == 0xFF0F ? narrow : *point;
    return narrow != ',' && (is_alphanumeric(narrow) || is_among(narrow, NARROWED_SIGNS)) ? narrow
                                                                                          : *point;
}

/* cijie.h: the user's words. */

#include "api.h"
#include "utf8.h"

typedef struct {
    uint32_t points[MAX_ENTRY_CHARACTERS];
    Index length;
} Spelled;

/* Add a part's characters, without the whitespace around them. */
static cijie_status add_part(Spelled *spelled, cijie_bytes part) {
    if (!are_bytes(part)) return CIJIE_BAD_ARGUMENT;
    const Index start = spelled->length;
    Index n = start;
    for (size_t at = 0; at < part.size;) {
        uint32_t point;
        const char *next = decode_point(part.data + at, part.data + part.size, &point);
        if (!next) return CIJIE_BAD_UTF8;
        at = (size_t)(next - part.data);
        const int is_space = kind_of(point) == 's';
        if (is_space && (n == start || n == MAX_ENTRY_CHARACTERS)) continue;
        if (n == MAX_ENTRY_CHARACTERS) return CIJIE_TOO_LONG;
        spelled->points[n++] = point;
        if (!is_space) spelled->length = n;
    }
    return CIJIE_OK;
}

/* Leaves the entry alone in an unindexed dictionary, or nothing there if it is empty. */
static cijie_status make_entry(Dictionary *entry, const cijie_bytes *parts, size_t n_parts, cijie_bytes tag) {
    Spelled text, name;
    Cell splits[MAX_ENTRY_CHARACTERS];
    int n_filled = 0;
    text.length = name.length = 0;
    cijie_status status = add_part(&name, tag);
    for (size_t i = 0; !status && i < n_parts; i++) {
        const Index before = text.length;
        status = add_part(&text, parts[i]);
        if (text.length > before) splits[n_filled++] = (Cell)text.length;
    }
    if (status || !n_filled) return status;
    if (n_filled > 1 && name.length) return CIJIE_BAD_ARGUMENT;
    read_radicals(text.points, text.length);
    const int failed = append_entry(entry, (Text){text.points, text.length}, splits, n_filled - 1,
                                    (Text){name.points, name.length});
    return failed ? CIJIE_NO_MEMORY : CIJIE_OK;
}

/* Give the entry this strength alone, or none if that is -1. */
static cijie_status set_entry(cijie_words *words, const cijie_bytes *parts, size_t n_parts,
                              cijie_bytes tag, int strength) {
    Dictionary entry = {0};
    cijie_status status = words ? make_entry(&entry, parts, n_parts, tag) : CIJIE_BAD_ARGUMENT;
    if (entry.n_entries && strength >= 0 && add_entries(words->by_strength + strength, &entry))
        status = CIJIE_NO_MEMORY;
    for (int other = 0; !status && entry.n_entries && other < N_STRENGTHS; other++)
        if (other != strength) remove_entries(words->by_strength + other, &entry);
    free_dictionary(&entry);
    return status;
}

cijie_status cijie_words_new(cijie_words **words) {
    if (!words) return CIJIE_BAD_ARGUMENT;
    *words = calloc(1, sizeof **words);
    for (int i = 0; *words && i < N_STRENGTHS; i++)
        if (index_entries((*words)->by_strength + i)) cijie_words_free(*words), *words = NULL;
    return *words ? CIJIE_OK : CIJIE_NO_MEMORY;
}

cijie_status cijie_words_add(cijie_words *words, const cijie_bytes *parts, size_t n_parts,
                             cijie_bytes tag, cijie_strength strength) {
    if ((!parts && n_parts) || (unsigned)strength >= N_STRENGTHS) return CIJIE_BAD_ARGUMENT;
    return set_entry(words, parts, n_parts, tag, (int)strength);
}

cijie_status cijie_words_remove(cijie_words *words, cijie_bytes text) {
    return set_entry(words, &text, 1, (cijie_bytes){0}, -1);
}

void cijie_words_free(cijie_words *words) {
    for (int i = 0; words && i < N_STRENGTHS; i++) free_dictionary(words->by_strength + i);
    free(words);
}

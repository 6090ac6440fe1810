#include "dictionary.h"

_Static_assert(CIJIE_MAX_ENTRY_CHARACTERS <= LENGTH_BITS, "an entry's length must fit its first cell");

static const Cell *after_characters(const Cell *entry) {
    const Cell *cell = characters_of(entry);
    for (int i = 0; i < length_of(entry); i++) cell += *cell == WIDE ? 3 : 1;
    return cell;
}

const Cell *tag_of(const Cell *entry) { return *entry & IS_TAGGED ? after_characters(entry) : NULL; }

const Cell *read_entry(const Cell *entry, uint32_t *points) {
    const Cell *cell = characters_of(entry);
    for (int i = 0; i < length_of(entry); i++, cell++) {
        points[i] = *cell;
        if (*cell == WIDE) points[i] = (uint32_t)cell[1] << 16 | cell[2], cell += 2;
    }
    return *entry & IS_TAGGED ? after_characters(cell) : cell;
}

static int resize_pool(Dictionary *dictionary, size_t room) {
    Cell *pool = room < UINT32_MAX ? realloc(dictionary->pool, (room + 1) * sizeof *pool) : NULL;
    if (!pool) return -1;
    dictionary->pool = pool;
    dictionary->cell_room = room;
    return 0;
}

static Cell *write_characters(Cell *cell, Text text) {
    for (Index i = 0; i < text.length; i++) {
        if (text.points[i] >= WIDE) *cell++ = WIDE, *cell++ = (Cell)(text.points[i] >> 16);
        *cell++ = (Cell)text.points[i];
    }
    return cell;
}

int append_entry(Dictionary *dictionary, Text text, const Cell *splits, int n_splits, Text tag) {
    size_t most = dictionary->n_cells + (size_t)(3 + n_splits + 3 * (text.length + tag.length));
    if (most > dictionary->cell_room && resize_pool(dictionary, most + most / 2)) return -1;
    Cell *cell = dictionary->pool + dictionary->n_cells;
    *cell++ = (Cell)(text.length | (n_splits ? IS_SPLIT : 0) | (tag.length ? IS_TAGGED : 0));
    if (n_splits) *cell++ = (Cell)n_splits;
    for (int i = 0; i < n_splits; i++) *cell++ = splits[i];
    cell = write_characters(cell, text);
    if (tag.length) *cell++ = (Cell)tag.length;
    dictionary->n_cells = (size_t)(write_characters(cell, tag) - dictionary->pool);
    dictionary->n_entries++;
    return 0;
}

static void claim(Dictionary *dictionary, Key key, int what) {
    dictionary->filter[scaled(key, dictionary->n_filter_words)] |= filter_bits(key, what);
}

/* Copy the live entries from `entry` to `end` to the end of the pool, which has room, and index
 * them. They may lie further on in that same pool. */
static void insert(Dictionary *dictionary, const Cell *entry, const Cell *end) {
    uint32_t points[MAX_ENTRY_CHARACTERS];
    for (const Cell *next; entry < end; entry = next) {
        next = read_entry(entry, points);
        if (*entry & IS_REMOVED) continue;
        const int length = length_of(entry);
        Key key = EMPTY_KEY;
        for (int i = 0; i < length; i++) {
            key = lengthened(key, points[i]);
            claim(dictionary, key, i + 1 < length ? IS_PREFIX : IS_ENTRY);
        }
        if (*entry & IS_SPLIT) claim(dictionary, key, IS_SPLIT_ENTRY);
        uint32_t *slot = find_slot(dictionary, points, length, key);
        Cell *old = *slot ? dictionary->pool + (*slot & dictionary->place_bits) - 1 : NULL;
        dictionary->n_entries += !old || *old & IS_REMOVED;
        dictionary->n_free_slots -= !old;
        dictionary->has_singles |= length == 1;
        dictionary->has_tags |= (*entry & IS_TAGGED) != 0;
        if (old) *old |= IS_REMOVED;
        *slot = ((uint32_t)key & ~dictionary->place_bits) | (uint32_t)(dictionary->n_cells + 1);
        memmove(dictionary->pool + dictionary->n_cells, entry, (size_t)(next - entry) * sizeof *entry);
        dictionary->n_cells += (size_t)(next - entry);
    }
}

static size_t count_live_cells(const Dictionary *dictionary) {
    uint32_t points[MAX_ENTRY_CHARACTERS];
    const Cell *end = dictionary->pool + dictionary->n_cells;
    size_t n = 0;
    for (const Cell *entry = dictionary->pool, *next; entry < end; entry = next) {
        next = read_entry(entry, points);
        if (!(*entry & IS_REMOVED)) n += (size_t)(next - entry);
    }
    return n;
}

/* Index anew without the removed entries, in `room` cells, and with slots for so many more. */
static int reindex(Dictionary *dictionary, size_t room, size_t n_more_entries) {
    const size_t n_cells = dictionary->n_cells;
    const size_t n_entries = (size_t)dictionary->n_entries + n_more_entries;
    /* Small dictionaries can afford to be sparse, which spares them false leads. */
    const size_t n_slots = n_entries + n_entries / 3 + LESSER(n_entries, 1 << 17) + 2;
    const size_t n_filter_words = room / 8 + LESSER(room / 4, 1 << 15) + 16;
    uint32_t *slots = calloc(n_slots, sizeof *slots), *filter = calloc(n_filter_words, sizeof *filter);
    if (!slots || !filter || resize_pool(dictionary, GREATER(room, n_cells)))
        return free(slots), free(filter), -1;
    free(dictionary->slots);
    free(dictionary->filter);
    *dictionary = (Dictionary){
        .pool = dictionary->pool, .cell_room = room, .slots = slots, .n_slots = n_slots,
        .n_free_slots = n_entries, .filter = filter, .n_filter_words = n_filter_words};
    while (dictionary->place_bits < room) dictionary->place_bits = dictionary->place_bits << 1 | 1;
    insert(dictionary, dictionary->pool, dictionary->pool + n_cells);
    /* If this fails, the pool only stays larger than it need be. */
    if (room < n_cells) resize_pool(dictionary, room);
    return 0;
}

int index_entries(Dictionary *dictionary) { return reindex(dictionary, dictionary->n_cells, 0); }

int add_entries(Dictionary *dictionary, const Dictionary *other) {
    const size_t n_entries = (size_t)other->n_entries;
    if (dictionary->n_cells + other->n_cells > dictionary->cell_room ||
        n_entries > dictionary->n_free_slots) {
        /* Growing by a half each time keeps the mean cost of one more entry constant. */
        const size_t room = count_live_cells(dictionary) * 3 / 2 + other->n_cells;
        if (reindex(dictionary, room, n_entries + (size_t)dictionary->n_entries / 2)) return -1;
    }
    insert(dictionary, other->pool, other->pool + other->n_cells);
    return 0;
}

void remove_entries(Dictionary *dictionary, const Dictionary *other) {
    uint32_t points[MAX_ENTRY_CHARACTERS];
    for (const Cell *entry = other->pool, *next; entry < other->pool + other->n_cells; entry = next) {
        next = read_entry(entry, points);
        if (*entry & IS_REMOVED) continue;
        Cell *found = find_entry(dictionary, points, length_of(entry), key_of(points, length_of(entry)));
        if (found) *found |= IS_REMOVED, dictionary->n_entries--;
    }
}

static void *duplicate(const void *data, size_t n_bytes) {
    void *copy = malloc(n_bytes);
    return copy ? memcpy(copy, data, n_bytes) : NULL;
}

int copy_dictionary(Dictionary *copy, const Dictionary *dictionary) {
    *copy = *dictionary;
    copy->pool = duplicate(dictionary->pool, (dictionary->cell_room + 1) * sizeof(Cell));
    copy->slots = duplicate(dictionary->slots, dictionary->n_slots * sizeof(uint32_t));
    copy->filter = duplicate(dictionary->filter, dictionary->n_filter_words * sizeof(uint32_t));
    return copy->pool && copy->slots && copy->filter ? 0 : -1;
}

void free_dictionary(Dictionary *dictionary) {
    free(dictionary->pool);
    free(dictionary->slots);
    free(dictionary->filter);
}

#include "base.h"

#include "kind_tables.h"

int has_radicals(Text text) {
    int found = 0;
    for (Index i = 0; i < text.length; i++) found |= text.points[i] - FIRST_RADICAL < N_RADICALS;
    return found;
}

void read_radicals(uint32_t *points, Index length) {
    for (Index i = 0; i < length; i++)
        if (points[i] - FIRST_RADICAL < N_RADICALS) points[i] = IDEOGRAPHS[points[i] - FIRST_RADICAL];
}

int reserve_spans(Spans *spans, Index n_more) {
    if (spans->n + n_more <= spans->room) return 0;
    Index room = GREATER(spans->n + n_more, 2 * spans->room + 16);
    Span *items = realloc(spans->items, (size_t)room * sizeof *items);
    if (!items) return -1;
    spans->items = items;
    spans->room = room;
    return 0;
}

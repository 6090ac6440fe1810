#include "base.h"

/* setup.py writes this from text/kinds.json. */
#include "unicode_tables.h"

int reserve_spans(Spans *spans, Index n_more) {
    if (spans->n + n_more <= spans->room) return 0;
    Index room = GREATER(spans->n + n_more, 2 * spans->room + 16);
    Span *items = realloc(spans->items, (size_t)room * sizeof *items);
    if (!items) return -1;
    spans->items = items;
    spans->room = room;
    return 0;
}

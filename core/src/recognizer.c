/* The spans with the highest sum of scores, around those that dictionaries give. */

#include "recognizer.h"
#include "tagger.h"

#define IMPOSSIBLE (INT64_MIN / 2)

/* The best path whose last entity, of one type, has begun and not ended. */
typedef struct {
    int64_t lead;
    int32_t start, previous;
} Open;

/* Viterbi's search. It keeps only entities that have ended a best path, and nothing for a character. */
typedef struct {
    const Recognizer *recognizer;
    const Cut *cut;
    Entity *found;
    int32_t n_found, room;
    /* The last entity of the best path that has none open. Each lead is over that path. */
    int32_t last;
    Open open[MAX_CRITERIA];
    /* The next word that a dictionary makes an entity, and where to look for the one after it. */
    Entity given;
    Index next_word;
    /* What the net finds by itself, from the first that ends after the last entry's start. */
    const Entity *own, *own_end;
} Search;

static int keep(Search *search, Entity entity) {
    if (search->n_found == search->room) {
        search->room = (int32_t)LESSER(2 * (int64_t)search->room + 16, INT32_MAX);
        Entity *more = allocate((uint64_t)search->room * sizeof *more);
        if (!more) return -1;
        if (search->found) memcpy(more, search->found, (size_t)search->n_found * sizeof *more);
        free(search->found);
        search->found = more;
    }
    search->found[search->last = search->n_found++] = entity;
    return 0;
}

/* A list of cities must not break the name of a city's university. */
static int is_in_another_name(Search *search, Entity given) {
    while (search->own != search->own_end && search->own->span.end <= given.span.start) search->own++;
    if (search->own == search->own_end || search->own->type == given.type) return 0;
    const Span name = search->own->span, word = given.span;
    return name.start <= word.start && word.end <= name.end && name.end - name.start > word.end - word.start;
}

static void find_given(Search *search) {
    const Cut *cut = search->cut;
    const Recognizer *recognizer = search->recognizer;
    while (cut->plan->n_layers && search->next_word < cut->words.n) {
        const Span word = cut->words.items[search->next_word++];
        const Cell *entry = find_tag(cut->text, cut->plan->layers, cut->plan->n_layers, word);
        if (!entry) continue;
        uint32_t tag[MAX_ENTRY_CHARACTERS];
        read_entry(entry, tag);
        search->given = (Entity){word, find_type(recognizer->types, recognizer->n_types, (Text){tag, length_of(entry)})};
        if (search->given.type >= 0 && !is_in_another_name(search, search->given)) return;
    }
    search->given.span = (Span){INT32_MAX, INT32_MAX};
}

static void drop_open(Search *search) {
    for (int type = 0; type < search->recognizer->n_types; type++) search->open[type].lead = IMPOSSIBLE;
}

static int step(Search *search, int32_t at, const int32_t *scores) {
    const Recognizer *recognizer = search->recognizer;
    while (at >= search->given.span.end) find_given(search);
    if (at >= search->given.span.start) {
        drop_open(search);
        search->given.previous = search->last;
        return at == search->given.span.start ? keep(search, search->given) : 0;
    }
    const int is_space = kind_of(search->cut->text.points[at]) == 's';
    const int can_start = !is_space && search->cut->gaps[at] != JOIN;
    const int can_end = !is_space && search->cut->gaps[at + 1] != JOIN;
    int64_t gain = 0;
    Entity best = {0};
    for (int type = 0; type < recognizer->n_types; type++, scores += N_PLACES) {
        Open *open = search->open + type;
        if (can_end && open->lead + scores[ENDS] > gain)
            gain = open->lead + scores[ENDS], best = (Entity){{open->start, at + 1}, type, open->previous};
        if (can_start && can_end && scores[IS_WHOLE] > gain)
            gain = scores[IS_WHOLE], best = (Entity){{at, at + 1}, type, search->last};
        open->lead += scores[GOES_ON];
        if (can_start && scores[BEGINS] > open->lead) *open = (Open){scores[BEGINS], at, search->last};
    }
    for (int type = 0; type < recognizer->n_types; type++)
        search->open[type].lead = GREATER(search->open[type].lead - gain, IMPOSSIBLE);
    return gain ? keep(search, best) : 0;
}

static int search_line(Search *search, Index start, Index end, uint8_t *scratch, int32_t *scores) {
    const Recognizer *recognizer = search->recognizer;
    const uint32_t *points = search->cut->text.points;
    while (start < end && kind_of(points[start]) == 's') start++;
    while (start < end && kind_of(points[end - 1]) == 's') end--;
    drop_open(search);
    for (Index block = start; block < end; block += BLOCK_CHARACTERS) {
        const Index block_end = block + LESSER(BLOCK_CHARACTERS, end - block);
        const Index first = GREATER(block - recognizer->reach, start);
        const Index n = block_end - first + LESSER(recognizer->reach, end - block_end);
        recognizer->blank.path->score_characters(recognizer, points + first, (int)n, scratch, scores);
        for (Index at = block; at < block_end; at++)
            if (step(search, (int32_t)at, scores + (at - first) * recognizer->n_types * N_PLACES)) return -1;
    }
    return 0;
}

/* Moves the best path's entities to the front, in order, and counts them. */
static Index follow_path(Entity *found, int32_t last) {
    int32_t next = -1;
    for (int32_t previous; last >= 0; next = last, last = previous)
        previous = found[last].previous, found[last].previous = next;
    Index n = 0;
    for (; next >= 0; next = found[n++].previous) found[n] = found[next];
    return n;
}

/* The net often parts a company's name at the bracket around its city. Counts what is left. */
static Index join_at_brackets(Text text, Entity *found, Index n_found) {
    Index n = 0;
    for (Index i = 0; i < n_found; i++) {
        const Span span = found[i].span;
        const uint32_t mark = n && found[n - 1].span.end + 1 == span.start ? text.points[span.start - 1] : 0;
        Index at = mark == '(' || mark == 0xFF08 ? span.start : span.end;
        while (at < span.end && text.points[at] != mark + 1) at++;
        if (at < span.end) found[n - 1].span.end = span.end, found[n - 1].type = found[i].type;
        else found[n++] = found[i];
    }
    return n;
}

/* Leaves the entities at the front of `found`, and counts them. Gives -1 when out of memory. */
static Index search_text(Search *search) {
    const Recognizer *recognizer = search->recognizer;
    const Text text = search->cut->text;
    const size_t n_rows = n_rows_for(LESSER(text.length, MAX_READ));
    void *scratch = malloc(3 * n_rows * (size_t)recognizer->width + 64);
    int32_t *scores = malloc(n_rows * (size_t)recognizer->n_types * N_PLACES * sizeof *scores);
    int status = scratch && scores ? 0 : -1;
    for (Index start = 0, end = 0; !status && start < text.length; start = ++end) {
        while (end < text.length && text.points[end] != '\n' && text.points[end] != '\r') end++;
        status = search_line(search, start, end, aligned(scratch), scores);
    }
    free(scratch);
    free(scores);
    return status ? -1 : join_at_brackets(text, search->found, follow_path(search->found, search->last));
}

int find_entities(const Recognizer *recognizer, Cut *cut) {
    Search search = {recognizer, cut, .last = -1, .next_word = cut->words.n};
    Index n = search_text(&search);
    Search around = {recognizer, cut, .last = -1, .own = search.found};
    around.own_end = n > 0 ? search.found + n : search.found;
    find_given(&around);
    if (n >= 0 && around.given.span.start < INT32_MAX) {
        n = search_text(&around);
        free(search.found);
        search = around;
    }
    int status = n < 0 ? -1 : 0;
    cut->result = search.found;
    cut->n_results = GREATER(n, 0);
    cut->tokens = (Spans){0};
    for (Index i = 0; !status && i < n; i++)
        status = add_span(&cut->tokens, search.found[i].span.start, search.found[i].span.end);
    return status;
}

/* Search mode: the words that lie inside a word. Twin: tests/reference/search.py.
 *
 * Only a word of three characters or more can hold another, so only its gaps are scored again. */

#include "cut.h"

/* A model with no other criterion to consult cuts the joins that are weaker than this. */
enum { DOUBTFUL_JOIN = 2 * SCORE_SCALE };

/* Add the tokens within the word that these scores give, under the rules' decisions in `plain`. */
static int add_pieces(Text text, const int16_t *plain, const int16_t *scores, int least_cut,
                      Span word, Spans *found) {
    Index start = -1;
    for (Index at = word.start; at <= word.end; at++) {
        if (is_ruled(plain[at]) ? plain[at] == JOIN : scores[at] < least_cut) continue;
        const int is_inner = start >= 0 && at - start > 1 && at - start < word.end - word.start;
        if (is_inner && kind_of(text.points[start]) != 's' && add_span(found, start, at)) return -1;
        start = at;
    }
    return 0;
}

static int compare_spans(const void *left, const void *right) {
    const Span *a = left, *b = right;
    return a->start != b->start ? a->start - b->start : b->end - a->end;
}

/* Sort the spans from `first` on, and drop their repeats. */
static void tidy(Spans *spans, Index first) {
    Span *items = spans->items;
    if (spans->n - first < 2) return;
    qsort(items + first, (size_t)(spans->n - first), sizeof *items, compare_spans);
    Index n = first + 1;
    for (Index i = n; i < spans->n; i++)
        if (compare_spans(items + i, items + n - 1)) items[n++] = items[i];
    spans->n = n;
}

static int has_open_gap(const int16_t *plain, Span word) {
    for (Index at = word.start + 1; at < word.end; at++)
        if (plain[at] != JOIN) return 1;
    return 0;
}

/* The units and signs around a word, which only move on through the text. */
typedef struct {
    Index first, last, first_sign, last_sign;
} Window;

/* A sign's score is the mean of two gaps, so a sign at the word's edge widens the window. */
static void move_window(Window *window, const Units *units, Span word) {
    const uint32_t *offsets = units->offsets, *signs = units->signs;
    uint32_t start = (uint32_t)word.start, end = (uint32_t)word.end;
    while (window->first_sign < units->n_signs && signs[window->first_sign] + 1 < start)
        window->first_sign++;
    for (window->last_sign = window->first_sign;
         window->last_sign < units->n_signs && signs[window->last_sign] <= end; window->last_sign++) {
        start = LESSER(start, signs[window->last_sign]);
        end = GREATER(end, signs[window->last_sign] + 1);
    }
    while (window->first < units->n && offsets[window->first] < start) window->first++;
    window->last = window->first;
    while (window->last < units->n && offsets[window->last] <= end) window->last++;
}

static void score_window(const Model *model, int criterion, const Units *units, Window window,
                         void *scratch, int16_t *scores) {
    for (Index unit = window.first; unit < window.last; unit++) scores[units->offsets[unit]] = 0;
    model->path->score(model->nets + criterion, units, window.first, window.last, scratch, scores);
    even_out_signs(units->signs + window.first_sign, window.last_sign - window.first_sign, scores);
}

int find_search_tokens(const Plan *plan, Cut *cut, const int16_t *plain, const Units *units,
                       void *scratch) {
    const Text text = cut->text;
    Spans *tokens = &cut->tokens;
    int16_t *scores = malloc((size_t)(text.length + 1) * sizeof *scores);
    Window window = {0};
    int status = !scores || reserve_spans(tokens, cut->words.n + cut->words.n / 2);
    for (Index i = 0; !status && i < cut->words.n; i++) {
        const Span word = cut->words.items[i];
        status = add_span(tokens, word.start, word.end);
        if (word.end - word.start < 3 || !has_open_gap(plain, word)) continue;
        const Index first = tokens->n;
        if (plan->n_layers) status |= add_pieces(text, plain, plain, 1, word, tokens);
        if (!plan->n_finer) status |= add_pieces(text, plain, plain, 1 - DOUBTFUL_JOIN, word, tokens);
        if (plan->model) move_window(&window, units, word);
        for (int j = 0; j < plan->n_finer; j++) {
            if (plan->model) score_window(plan->model, plan->finer[j], units, window, scratch, scores);
            status |= add_pieces(text, plain, plan->model ? scores : cut->given[1 + j], 1, word, tokens);
        }
        for (Index j = 0; j < plan->n_layers; j++)
            status |= find_inner_entries(text, plain, plan->layers[j].dictionary, word, tokens);
        /* An entry may be the word itself, which sorts first. */
        if (!status) tidy(tokens, first - 1);
    }
    free(scores);
    return status ? -1 : 0;
}

#include "cut.h"

#include "rules.h"

int start_cut(Cut *cut, const void *characters, int bytes_per_character, Index length) {
    const size_t n = (size_t)length, n_points = n + 2 * TEXT_MARGIN;
    *cut = (Cut){0};
    cut->memory = malloc(n_points * sizeof(uint32_t) + (n + 1) * (sizeof(Span) + sizeof(int16_t)));
    if (!cut->memory) return -1;
    uint32_t *points = (uint32_t *)cut->memory + TEXT_MARGIN;
    if (bytes_per_character == 1)
        for (size_t i = 0; i < n; i++) points[i] = ((const uint8_t *)characters)[i];
    else if (bytes_per_character == 2)
        for (size_t i = 0; i < n; i++) points[i] = ((const uint16_t *)characters)[i];
    else
        memcpy(points, characters, n * sizeof *points);
    for (int i = 0; i < TEXT_MARGIN; i++) points[-1 - i] = points[length + i] = ' ';
    cut->text = (Text){points, length};
    cut->words.items = (Span *)(points + n + TEXT_MARGIN);
    cut->gaps = (int16_t *)(cut->words.items + n + 1);
    cut->written = points;
    if (!has_radicals(cut->text)) return 0;
    uint32_t *copy = malloc(n_points * sizeof *copy);
    if (!copy) return -1;
    memcpy(copy, cut->memory, n_points * sizeof *copy);
    cut->written = copy + TEXT_MARGIN;
    read_radicals(points, length);
    return 0;
}

void free_cut(Cut *cut) {
    if (cut->written != cut->text.points) free(cut->written - TEXT_MARGIN);
    if (cut->tokens.items != cut->words.items) free(cut->tokens.items);
    free(cut->protected_spans.items);
    free(cut->matches.items);
    free(cut->given);
    free(cut->result);
    free(cut->memory);
}

/* The net's scratch, and after it the units. */
typedef struct {
    void *allocated, *scratch;
    Units units;
} Workspace;

static int score(const Plan *plan, Cut *cut, Workspace *work) {
    const Model *model = plan->model;
    work->allocated = work->scratch = NULL;
    if (!model) {
        memcpy(cut->gaps, cut->given[0], (size_t)(cut->text.length + 1) * sizeof *cut->gaps);
        cut->gaps[0] = cut->gaps[cut->text.length] = CUT;
        return 0;
    }
    const size_t n_bytes = model->scratch_bytes + units_bytes(cut->text.length);
    if (!(work->allocated = malloc(n_bytes + 64))) return -1;
    work->scratch = aligned(work->allocated);
    Units *units = &work->units;
    *units = find_units(cut->text, model->id_of, (char *)work->scratch + model->scratch_bytes, cut->gaps);
    if (model->nets) model->path->score(model->nets + plan->criterion, units, 1, units->n, work->scratch, cut->gaps);
    even_out_signs(units->signs, units->n_signs, cut->gaps);
    return 0;
}

int score_cut(const Plan *plan, Cut *cut) {
    Workspace work;
    int status = score(plan, cut, &work);
    free(work.allocated);
    return status;
}

/* Without branches, since no processor can foresee where words end. */
static void find_words(Cut *cut) {
    Span *words = cut->words.items;
    const int16_t *gaps = cut->gaps;
    const uint32_t *points = cut->text.points;
    Index n_ends = 0, n_words = 0;
    for (Index at = 1, length = cut->text.length; at <= length; at++) {
        words[n_ends].end = (int32_t)at;
        n_ends += gaps[at] > 0;
    }
    for (int32_t i = 0, start = 0; i < n_ends; i++) {
        const int32_t end = words[i].end;
        words[n_words] = (Span){start, end};
        n_words += kind_of(points[start]) != 's';
        start = end;
    }
    cut->words.n = cut->words.room = n_words;
}

static int edit_and_read(const Plan *plan, Cut *cut, Workspace *work) {
    apply_rules(cut->text, cut->gaps);
    const Span *kept = cut->protected_spans.items;
    for (Index i = 0, done = 0; i < cut->protected_spans.n; i++)
        done = keep_whole(cut->gaps, kept[i].start, kept[i].end, done);
    int16_t *plain = cut->gaps;
    if (plan->is_search && plan->n_layers) {
        const size_t n_bytes = (size_t)(cut->text.length + 1) * sizeof *plain;
        if (!(plain = malloc(n_bytes))) return -1;
        memcpy(plain, cut->gaps, n_bytes);
    }
    int status = 0;
    if (plan->n_layers)
        status = apply_dictionaries(cut->text, cut->gaps, plan->layers, plan->n_layers, &cut->matches);
    find_words(cut);
    if (!plan->is_search) cut->tokens = cut->words;
    else if (!status) status = find_search_tokens(plan, cut, plain, &work->units, work->scratch);
    if (plain != cut->gaps) free(plain);
    return status;
}

int finish_cut(const Plan *plan, Cut *cut) {
    Workspace work;
    cut->plan = plan;
    int status = score(plan, cut, &work) ? -1 : edit_and_read(plan, cut, &work);
    free(work.allocated);
    return status;
}

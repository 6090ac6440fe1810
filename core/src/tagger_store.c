/* A stored tagger, checked so that tagger.c need check nothing. Its criteria are its tag sets. */

#include "tagger.h"

#define PART(name, ...) TENSOR(stored, &fault, "tagger." name, __VA_ARGS__)
#define MISFIT DAMAGED("the tagger's tensors do not fit together")

/* From rows of a length and an id. */
static Fault read_ids(Tagger *tagger, Tensor runs, int64_t n_ids) {
    if (!(tagger->ids = malloc(TAGGER_POINTS * sizeof *tagger->ids))) return OUT_OF_MEMORY;
    Index n = 0;
    for (const uint16_t *run = runs.data, *end = run + 2 * runs.shape[0]; run < end; run += 2) {
        if (run[0] > TAGGER_POINTS - n || run[1] >= n_ids) return MISFIT;
        for (int i = 0; i < run[0]; i++) tagger->ids[n++] = run[1];
    }
    return n == TAGGER_POINTS ? NO_FAULT : MISFIT;
}

static Fault read_names(Tagger *tagger, int tagset, Json listed) {
    const int width = tagger->width;
    char **names = tagger->names + tagset * width;
    int n = 0;
    for (Json tag = {0}; next_item(listed, NULL, &tag);) {
        if (!is_string(tag)) return DAMAGED("config.json has no valid tags");
        if (n < width && !(names[n++] = copy_string(tag))) return OUT_OF_MEMORY;
    }
    for (int kind = 0; kind < TAGGER_KINDS; kind++) {
        const uint8_t *allowed = tagger->allowed + (tagset * TAGGER_KINDS + kind) * width;
        int fits = memchr(allowed, 1, (size_t)width) != NULL;
        for (int i = 0; i < width; i++) fits &= allowed[i] <= (i < n);
        if (!fits) return DAMAGED("the tags in config.json do not fit the weights");
    }
    return NO_FAULT;
}

Fault prepare_tagger(Tagger *tagger, const Stored *stored, const Path *path) {
    if (!has_architecture(stored, "tagger")) return (Fault){CIJIE_WRONG_MODEL, "it is not a tagger"};
    Fault fault = NO_FAULT;
    const int n_tagsets = stored->n_criteria;
    /* The shared convolutions, and then one for each tag set, whose channels are its tags. */
    const Tensor biases = PART("biases", "I16", SOME, SOME);
    const int64_t n_layers = biases.shape[0], width = biases.shape[1];
    const Tensor layers = PART("layers", "I8", n_layers, width, 3 * width);
    const Tensor id_runs = PART("id_runs", "U16", SOME, 2);
    /* For each id. A word has the highest kind among its characters. */
    const Tensor kinds = PART("kinds", "U8", SOME);
    /* A perfect-hash table of words: the low half of a word's key, and its row. */
    const Tensor pilots = PART("pilots", "U16", SOME), records = PART("records", "U16", SOME, 2);
    /* A common word has a row of its own. The rest share one with words that had the same tags. */
    const Tensor words = PART("words", "I8", SOME, width);
    /* By place and id. An id past the last row takes the row of its kind. */
    const Tensor characters = PART("characters", "I8", TAGGER_PLACES, SOME, width);
    const Tensor shapes = PART("shapes", "I8", TAGGER_KINDS, TAGGER_LENGTHS, width);
    /* 1 where a word of this kind may have that tag. */
    const Tensor allowed = PART("allowed", "U8", n_tagsets, TAGGER_KINDS, width);
    if (fault.status) return fault;

    int fits = width % 16 == 0 && width <= TAGGER_MAX_WIDTH && n_layers >= n_tagsets &&
               n_layers - n_tagsets <= TAGGER_MAX_LAYERS && characters.shape[1] >= TAGGER_KINDS &&
               kinds.shape[0] >= TAGGER_KINDS;
    for (Index i = 0; i < kinds.shape[0]; i++) fits &= ((const uint8_t *)kinds.data)[i] < TAGGER_KINDS;
    for (Index i = 0; i < records.shape[0]; i++) fits &= ((const uint16_t *)records.data)[2 * i + 1] < words.shape[0];
    if (!fits) return MISFIT;

    *tagger = (Tagger){
        .path = path, .width = (int)width, .n_shared = (int)n_layers - n_tagsets, .n_tagsets = n_tagsets,
        .n_characters = (Index)characters.shape[1],
        .lexicon = table_of(pilots, records), .kinds = kinds.data, .allowed = allowed.data,
        .words = words.data, .characters = characters.data, .shapes = shapes.data, .biases = biases.data,
        .packed_weights = pack_layers(path, layers, (int)width),
        .tagsets = stored->criteria, .names = calloc((size_t)(n_tagsets * width), sizeof(char *)),
    };
    if (!tagger->packed_weights || !tagger->names) return OUT_OF_MEMORY;
    const Json tags = member_of(stored->config, "tags");
    for (int i = 0; !fault.status && i < n_tagsets; i++)
        fault = read_names(tagger, i, member_of(tags, stored->criteria[i]));
    return fault.status ? fault : read_ids(tagger, id_runs, kinds.shape[0]);
}

void free_tagger(Tagger *tagger) {
    for (int i = 0; tagger->names && i < tagger->n_tagsets * tagger->width; i++) free(tagger->names[i]);
    free(tagger->names);
    free(tagger->ids);
    free(tagger->packed_weights);
}

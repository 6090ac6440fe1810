#include "net.h"

static Table table_of(Tensor pilots, Tensor records, Index record_bytes) {
    return (Table){pilots.data, records.data, (uint64_t)pilots.n_bytes / 2,
                   (uint64_t)(records.n_bytes / record_bytes), (uint64_t)record_bytes};
}

void pack_by_fours(const int8_t *weights, int width, void *memory) {
    int8_t *packed = memory;
    for (int group = 0; group < width; group += 16)
        for (int input = 0; input < 3 * width; input += 4)
            for (int channel = group; channel < group + 16; channel++, packed += 4)
                memcpy(packed, weights + channel * 3 * width + input, 4);
}

static const Path *find_path(const char *name) {
    const Path *paths[MAX_PATHS];
    for (int i = usable_paths(paths); i--;)
        if (!strcmp(paths[i]->name, name)) return paths[i];
    return NULL;
}

/* Every size is taken from the tensors' own lengths, so no model can make a read stray. */
const char *prepare_model(Model *model, const Tensor *t, int n_ids, int n_taps,
                          const char *instructions) {
    const Index n_criteria = t[HEAD_BIAS].n_bytes / 2;
    const Index width = n_criteria ? t[HEAD_WEIGHTS].n_bytes / n_criteria : 0;
    if (!width || width % 16 || width > MAX_WIDTH || (n_taps != 2 && n_taps != 4))
        return "unsupported net size";
    const Index n_layers = t[LAYER_BIAS].n_bytes / (2 * n_criteria * width);
    const Index layer_size = 3 * width * width, set_bytes = width * n_ids * n_taps;
    const int n_banks = t[LEXICON_ROWS].n_bytes > n_criteria * BANK_ROWS * width ? 2 : 1;
    const int shares_layers = t[LAYER_WEIGHTS].n_bytes == n_layers * layer_size;
    const Table bigrams = table_of(t[BIGRAM_PILOTS], t[BIGRAM_RECORDS], KEY_BYTES + BIGRAM_WIDTH);
    const Table lexicon =
        table_of(t[LEXICON_PILOTS], t[LEXICON_RECORDS], KEY_BYTES + n_criteria / 2 + 1);
    if (n_layers < 1 || n_layers > MAX_LAYERS || n_ids <= UNKNOWN_ID ||
        t[CHARACTER_SETS].n_bytes != n_criteria ||
        !bigrams.n_pilots || !bigrams.n_records || !lexicon.n_pilots || !lexicon.n_records ||
        t[LEXICON_ROWS].n_bytes != n_criteria * n_banks * BANK_ROWS * width ||
        t[INPUT_BIAS].n_bytes != 2 * n_criteria * width ||
        (!shares_layers && t[LAYER_WEIGHTS].n_bytes != n_criteria * n_layers * layer_size))
        return "the tensors' sizes disagree";
    const uint8_t *sets = t[CHARACTER_SETS].data;
    for (Index c = 0; c < n_criteria; c++)
        if (sets[c] >= t[CHARACTERS].n_bytes / set_bytes) return "no such character set";
    const Path *path = model->path = find_path(instructions);
    if (!path) return "this processor lacks those instructions";

    model->id_of = calloc(N_POINTS, sizeof *model->id_of);
    model->nets = calloc((size_t)n_criteria, sizeof *model->nets);
    model->packed_weights = malloc((size_t)(t[LAYER_WEIGHTS].n_bytes * path->bytes_per_weight) + 64);
    if (!model->id_of || !model->nets || !model->packed_weights) return "no memory for the model";
    const uint32_t *pair = t[VOCABULARY].data;
    for (Index i = 0; i < t[VOCABULARY].n_bytes / 8; i++, pair += 2) {
        if (pair[0] >= N_POINTS || pair[1] >= (uint32_t)n_ids) return "vocabulary out of range";
        model->id_of[pair[0]] = (uint16_t)(pair[1] ^ UNKNOWN_ID);
    }
    int8_t *packed = aligned(model->packed_weights);
    for (Index at = 0; at < t[LAYER_WEIGHTS].n_bytes; at += layer_size)
        path->pack((const int8_t *)t[LAYER_WEIGHTS].data + at, (int)width,
                   packed + at * path->bytes_per_weight);
    const Index packed_bytes = shares_layers ? 0 : n_layers * layer_size * path->bytes_per_weight;
    for (Index c = 0; c < n_criteria; c++)
        model->nets[c] = (Net){
            .criterion = (int)c, .width = (int)width, .n_layers = (int)n_layers, .n_taps = n_taps,
            .n_banks = n_banks, .bigrams = bigrams, .lexicon = lexicon,
            .characters = (const int8_t *)t[CHARACTERS].data + sets[c] * set_bytes,
            .lexicon_rows = (const int8_t *)t[LEXICON_ROWS].data + c * n_banks * BANK_ROWS * width,
            .input_bias = (const int16_t *)t[INPUT_BIAS].data + c * width,
            .layer_weights = packed + c * packed_bytes,
            .layer_bias = (const int16_t *)t[LAYER_BIAS].data + c * n_layers * width,
            .head_weights = (const int8_t *)t[HEAD_WEIGHTS].data + c * width,
            .head_bias = ((const int16_t *)t[HEAD_BIAS].data)[c],
        };
    model->n_criteria = n_criteria;
    model->scratch_bytes = 4 * BLOCK_ROOM * (size_t)width;
    return NULL;
}

void free_model(Model *model) {
    free(model->id_of);
    free(model->nets);
    free(model->packed_weights);
}

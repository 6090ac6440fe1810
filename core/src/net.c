#include "net.h"

void pack_by_fours(const int8_t *weights, int width, void *memory) {
    int8_t *packed = memory;
    for (int group = 0; group < width; group += 16)
        for (int input = 0; input < 3 * width; input += 4)
            for (int channel = group; channel < group + 16; channel++, packed += 4)
                memcpy(packed, weights + channel * 3 * width + input, 4);
}

void *pack_layers(const Path *path, Tensor layers, int width) {
    void *block = allocate((uint64_t)layers.n_bytes * (uint64_t)path->bytes_per_weight + 64);
    for (Index at = 0; block && at < layers.n_bytes; at += 3 * width * width)
        path->pack((const int8_t *)layers.data + at, width, (int8_t *)aligned(block) + at * path->bytes_per_weight);
    return block;
}

Fault read_vocabulary(Model *model, Tensor vocabulary, int64_t n_ids) {
    if (!(model->id_of = calloc(N_POINTS, sizeof *model->id_of))) return OUT_OF_MEMORY;
    const uint32_t *pair = vocabulary.data;
    for (Index i = 0; i < vocabulary.shape[0]; i++, pair += 2) {
        if (pair[0] >= N_POINTS || pair[1] >= n_ids) return DAMAGED("the vocabulary is out of range");
        model->id_of[pair[0]] = (uint16_t)(pair[1] ^ UNKNOWN_ID);
    }
    return NO_FAULT;
}

#define PART(name, ...) TENSOR(stored, &fault, "window." name, __VA_ARGS__)

Fault prepare_model(Model *model, const Stored *stored, const Path *path) {
    Fault fault = NO_FAULT;
    const int n = stored->n_criteria;
    const Tensor layer_bias = PART("layer_bias", "I16", n, SOME, SOME);
    const int64_t n_layers = layer_bias.shape[1], width = layer_bias.shape[2];
    /* Rows of a code point and its id. */
    const Tensor vocabulary = PART("vocabulary", "U32", SOME, 2);
    /* By set, id and tap. Each criterion names its set. */
    const Tensor characters = PART("characters", "I8", SOME, SOME, SOME, width);
    const Tensor character_sets = PART("character_sets", "U8", n);
    const Tensor bigram_pilots = PART("bigram_pilots", "U16", SOME);
    const Tensor bigram_records = PART("bigram_records", "U8", SOME, KEY_BYTES + BIGRAM_WIDTH);
    const Tensor lexicon_pilots = PART("lexicon_pilots", "U16", SOME);
    const Tensor lexicon_records = PART("lexicon_records", "U8", SOME, KEY_BYTES + n / 2 + 1);
    const Tensor lexicon_rows = PART("lexicon_rows", "I8", n, SOME, width);
    const Tensor input_bias = PART("input_bias", "I16", n, width);
    /* For each criterion, or once for all. */
    const Tensor layer_weights = PART("layer_weights", "I8", SOME, n_layers, width, 3 * width);
    const Tensor head_weights = PART("head_weights", "I8", n, width);
    const Tensor head_bias = PART("head_bias", "I16", n);
    if (fault.status) return fault;

    const int64_t n_ids = characters.shape[1], n_taps = characters.shape[2], n_rows = lexicon_rows.shape[1];
    const uint8_t *sets = character_sets.data;
    int fits = width % 16 == 0 && width <= MAX_WIDTH && n_layers <= MAX_LAYERS && (n_taps == 2 || n_taps == 4) &&
               n_ids > UNKNOWN_ID && n_ids <= 1 << 16 && (n_rows == BANK_ROWS || n_rows == 2 * BANK_ROWS) &&
               (layer_weights.shape[0] == 1 || layer_weights.shape[0] == n);
    for (int c = 0; c < n; c++) fits &= sets[c] < characters.shape[0];
    if (!fits) return DAMAGED("the window net's sizes are out of range");

    model->path = path;
    model->n_criteria = n;
    model->scratch_bytes = 4 * BLOCK_ROOM * (size_t)width;
    model->nets = calloc((size_t)n, sizeof *model->nets);
    model->packed_weights = pack_layers(path, layer_weights, (int)width);
    if (!model->nets || !model->packed_weights) return OUT_OF_MEMORY;
    const int64_t packed_bytes = n_layers * 3 * width * width * path->bytes_per_weight;
    for (int c = 0; c < n; c++)
        model->nets[c] = (Net){
            .criterion = c, .width = (int)width, .n_layers = (int)n_layers, .n_taps = (int)n_taps,
            .n_banks = (int)(n_rows / BANK_ROWS),
            .bigrams = table_of(bigram_pilots, bigram_records),
            .lexicon = table_of(lexicon_pilots, lexicon_records),
            .characters = (const int8_t *)characters.data + sets[c] * n_ids * n_taps * width,
            .lexicon_rows = (const int8_t *)lexicon_rows.data + c * n_rows * width,
            .input_bias = (const int16_t *)input_bias.data + c * width,
            .layer_weights = (const int8_t *)aligned(model->packed_weights) + c % layer_weights.shape[0] * packed_bytes,
            .layer_bias = (const int16_t *)layer_bias.data + c * n_layers * width,
            .head_weights = (const int8_t *)head_weights.data + c * width,
            .head_bias = ((const int16_t *)head_bias.data)[c],
        };
    return read_vocabulary(model, vocabulary, n_ids);
}

void free_model(Model *model) {
    free(model->id_of);
    free(model->nets);
    free(model->packed_weights);
}

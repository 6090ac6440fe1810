/* What index.js calls. Each Segmenter has a WebAssembly instance of its own, and so its own copy of
 * these variables, which the garbage collector frees with it. */

#include <cijie.h>
#include <stdlib.h>
#include <string.h>

#define EXPORT(name) __attribute__((export_name(name)))

/* A token in UTF-16 units. Its label is its tag or, for a term, its folded text. */
typedef struct {
    uint32_t start, end, position, label_end;
} Record;

/* index.js reads this as 32-bit numbers. The labels lie end to end, in UTF-8. */
static struct {
    Record *records;
    size_t n_records;
    char *labels;
    size_t label_bytes;
    const char *cause;
} result;

static char *input;
static cijie_model *model, *tagger;
static cijie_words *words;
static cijie_cutter *cutter;
static cijie_options options;

EXPORT("result") void *result_address(void) { return &result; }

/* Each call returns 0, or else leaves a cause in the result. */
static cijie_status report(cijie_status status) {
    result.cause = cijie_explain(status);
    return status;
}

/* Where the next call's bytes go, or NULL. */
EXPORT("reserve") char *reserve(size_t size) {
    free(input);
    return input = malloc(size + 1);
}

/* The input is config.json and then model.safetensors. */
EXPORT("open") cijie_status open_model(size_t config_size, size_t weights_size, int is_tagger) {
    const cijie_bytes config = {input, config_size}, weights = {input + config_size, weights_size};
    cijie_model *opened, **own = is_tagger ? &tagger : &model;
    cijie_status status = cijie_model_open(config, weights, &opened, &result.cause);
    if (status) return status;
    /* Only a cutter tells a segmenter from a tagger. */
    cijie_cutter *trial;
    status = cijie_cutter_new(is_tagger ? &(cijie_options){.tagger = opened} : &(cijie_options){.model = opened}, &trial);
    cijie_cutter_free(trial);
    if (!status && !words) status = cijie_words_new(&words);
    if (status) return cijie_model_free(opened), report(status);
    cijie_cutter_free(cutter), cutter = NULL;
    cijie_model_free(*own), *own = opened;
    return CIJIE_OK;
}

/* The input is the sizes of the tag and of each part, as 32-bit numbers, and then their texts. A
 * strength of -1 removes the entry, which is then one part. */
EXPORT("set_entry") cijie_status set_entry(size_t n_parts, int strength) {
    cijie_bytes texts[1 + CIJIE_MAX_ENTRY_CHARACTERS];
    if (n_parts > CIJIE_MAX_ENTRY_CHARACTERS) return report(CIJIE_TOO_LONG);
    const uint32_t *sizes = (const uint32_t *)input;
    const char *next = (const char *)(sizes + 1 + n_parts);
    for (size_t i = 0; i <= n_parts; next += sizes[i++]) texts[i] = (cijie_bytes){next, sizes[i]};
    if (strength < 0) return report(cijie_words_remove(words, texts[1]));
    return report(cijie_words_add(words, texts + 1, n_parts, texts[0], (cijie_strength)strength));
}

/* How many UTF-16 units the character that starts with this byte has, or 0 inside one. */
static uint32_t units_at(unsigned char byte) { return ((byte & 0xC0) != 0x80) + (byte >= 0xF0); }

static cijie_status write_result(size_t size, const cijie_token *tokens, size_t n, cijie_output output) {
    const int has_labels = output == CIJIE_TERMS || output == CIJIE_TAGS;
    size_t label_bytes = 0;
    for (size_t i = 0; has_labels && i < n; i++)
        label_bytes += output == CIJIE_TERMS ? tokens[i].text.size : tokens[i].tag.size;
    free(result.records);
    result.records = malloc(n * sizeof(Record) + (size + 1) * sizeof(uint32_t) + label_bytes);
    if (!result.records) return CIJIE_NO_MEMORY;
    uint32_t *units_before = (uint32_t *)(result.records + n), n_units = 0, label_end = 0;
    char *next = result.labels = (char *)(units_before + size + 1);
    result.n_records = n, result.label_bytes = label_bytes;

    const unsigned char *text = (const unsigned char *)input;
    for (size_t at = 0; at < size; n_units += units_at(text[at++])) units_before[at] = n_units;
    units_before[size] = n_units;
    for (size_t i = 0; i < n; i++) {
        const cijie_token *token = tokens + i;
        const cijie_bytes label = output == CIJIE_TERMS ? token->text : token->tag;
        for (size_t at = 0; at < label.size; at++) label_end += units_at((unsigned char)(*next++ = label.data[at]));
        result.records[i] = (Record){units_before[token->start], units_before[token->end], token->position, label_end};
    }
    return CIJIE_OK;
}

/* The input is a text. The criterion and the tag set go by their places in the models' lists. */
EXPORT("cut") cijie_status cut(size_t size, cijie_output output, size_t criterion, size_t tagset, int keep_script) {
    const cijie_options wanted = {
        .model = model, .criterion = cijie_model_criterion(model, criterion), .words = words,
        .tagger = tagger, .tagset = cijie_model_criterion(tagger, tagset), .keep_script = keep_script};
    if (!cutter || memcmp(&wanted, &options, sizeof options)) {
        cijie_cutter_free(cutter);
        options = wanted;
        const cijie_status status = cijie_cutter_new(&options, &cutter);
        if (status) return report(status);
    }
    const cijie_token *tokens;
    size_t n;
    const cijie_status status = cijie_cut(cutter, (cijie_bytes){input, size}, output, &tokens, &n);
    return report(status ? status : write_result(size, tokens, n, output));
}

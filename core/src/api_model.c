/* cijie.h: errors and models. */

#include "api.h"

const char *cijie_explain(cijie_status status) {
    switch (status) {
    case CIJIE_OK: return "no error";
    case CIJIE_NO_MEMORY: return "out of memory";
    case CIJIE_BAD_ARGUMENT: return "an argument is not valid";
    case CIJIE_BAD_UTF8: return "the text is not valid UTF-8";
    case CIJIE_TOO_LONG: return "the input is over its limit";
    case CIJIE_UNKNOWN_NAME: return "the model has no such criterion or tag set";
    case CIJIE_WRONG_MODEL: return "the model is missing or of the wrong kind";
    case CIJIE_DAMAGED_MODEL: return "the model is damaged";
    case CIJIE_NEWER_MODEL: return "the model needs a newer release of cijie";
    }
    return "unknown status";
}

static int read_from_memory(void *next, void *into, size_t n) {
    memcpy(into, *(const char **)next, n);
    *(const char **)next += n;
    return 0;
}

static Fault open_model(cijie_model *model, cijie_bytes config, cijie_bytes weights) {
    Stored *stored = &model->stored;
    Fault fault = read_config(stored, config);
    if (fault.status) return fault;
    if (has_architecture(stored, "bert")) return (Fault){CIJIE_WRONG_MODEL, "only Python runs a BERT model"};
    fault = read_tensors(stored, (Source){weights.size, read_from_memory, &weights.data});
    if (fault.status) return fault;
    const Path *paths[MAX_PATHS], *quickest = paths[usable_paths(paths) - 1];
    if (has_architecture(stored, "window")) return prepare_model(&model->net, stored, quickest);
    if (has_architecture(stored, "tagger")) return prepare_tagger(&model->tagger, stored, quickest);
    if (has_architecture(stored, "keywords")) return prepare_ranker(&model->ranker, stored);
    if (has_architecture(stored, "entities")) return prepare_recognizer(&model->recognizer, stored, quickest);
    return DAMAGED("its architecture is unknown");
}

cijie_status cijie_model_open(cijie_bytes config, cijie_bytes weights, cijie_model **model,
                              const char **cause) {
    Fault fault = {CIJIE_BAD_ARGUMENT, "an argument is NULL"};
    cijie_model *made = NULL;
    if (model && are_bytes(config) && are_bytes(weights))
        fault = (made = calloc(1, sizeof *made)) ? open_model(made, config, weights) : OUT_OF_MEMORY;
    if (fault.status) cijie_model_free(made), made = NULL;
    if (model) *model = made;
    if (cause) *cause = fault.cause;
    return fault.status;
}

const char *cijie_model_criterion(const cijie_model *model, size_t index) {
    return model && index < (size_t)model->stored.n_criteria ? model->stored.criteria[index] : NULL;
}

void cijie_model_free(cijie_model *model) {
    if (!model) return;
    free_model(&model->net);
    free_tagger(&model->tagger);
    free_ranker(&model->ranker);
    free_recognizer(&model->recognizer);
    free_stored(&model->stored);
    free(model);
}

/* Any bytes as a model: its config, a NUL, and its weights. What opens must then work. */

#include "checks.h"

#include "../src/api.h"

#define SAMPLE "他们在北京大学学习中文。王小明路过中心医院，买3:2个iPhone 15𠮷\n⻓江 卷积神经网络"

static void rank(const Ranker *ranker) {
    static const uint32_t points[] = U"卷积神经网络deep⻓江𠮷";
    RankedWord words[] = {{{0, 2}}, {{2, 4}}, {{4, 6}}, {{6, 10}}, {{10, 12}}, {{12, 13}}};
    Index n;
    free(score_phrases(ranker, (Text){points, 13}, words, 6, (Span){0, 4}, (WordTable){0}, &n));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static cijie_model *segmenter, *tagger;
    if (!segmenter) segmenter = open_named("SEGMENTER"), tagger = open_named("TAGGER");
    const uint8_t *parting = memchr(data, 0, size);
    if (!parting) return 0;
    const cijie_bytes config = copied(data, (size_t)(parting - data));
    const cijie_bytes weights = copied(parting + 1, size - config.size - 1);
    cijie_model *model;
    const char *cause, *name;
    const cijie_status status = cijie_model_open(config, weights, &model, &cause);
    free((void *)config.data), free((void *)weights.data);
    CHECK(status ? !model && strlen(cause) : model && !cause);
    for (size_t i = 0; (name = cijie_model_criterion(model, i)); i++) {
        if (model->ranker.folds) rank(&model->ranker);
        else if (model->recognizer.types) check_entities((cijie_options){0}, model, CIJIE_TEXT(SAMPLE));
        else if (model->net.path) check_outputs((cijie_options){model, name, .tagger = tagger}, CIJIE_TEXT(SAMPLE));
        else check_outputs((cijie_options){segmenter, .tagger = model, name}, CIJIE_TEXT(SAMPLE));
    }
    cijie_model_free(model);
    return 0;
}

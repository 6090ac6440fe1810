/* What must hold for any model, words and text. */
#pragma once

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../include/cijie.h"

#define CHECK(truth) ((truth) ? (void)0 : (fprintf(stderr, "line %d: %s\n", __LINE__, #truth), abort()))

/* In a block of just that size, so that the sanitizer sees a read past its end. */
static inline cijie_bytes copied(const void *data, size_t size) {
    return (cijie_bytes){size ? memcpy(malloc(size), data, size) : NULL, size};
}

static inline cijie_bytes read_file(const char *folder, const char *name) {
    char path[4096];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(path, "rb");
    CHECK(file && !fseek(file, 0, SEEK_END));
    const size_t size = (size_t)ftell(file);
    char *data = malloc(size);
    rewind(file);
    CHECK(fread(data, 1, size, file) == size && !fclose(file));
    return (cijie_bytes){data, size};
}

/* The model in the folder that this environment variable names. */
static inline cijie_model *open_named(const char *variable) {
    const char *folder = getenv(variable);
    CHECK(folder);
    const cijie_bytes config = read_file(folder, "config.json"), weights = read_file(folder, "model.safetensors");
    cijie_model *model;
    CHECK(!cijie_model_open(config, weights, &model, NULL));
    free((void *)config.data), free((void *)weights.data);
    return model;
}

static inline int starts_character(cijie_bytes text, size_t at) {
    return at == text.size || (text.data[at] & 0xC0) != 0x80;
}

/* Reads every byte of every output. */
static inline void check_outputs(cijie_options options, cijie_bytes text) {
    cijie_cutter *cutter;
    CHECK(!cijie_cutter_new(&options, &cutter));
    for (cijie_output output = CIJIE_WORDS; output <= CIJIE_ATOMS; output++) {
        const cijie_token *tokens;
        size_t n;
        const cijie_status status = cijie_cut(cutter, text, output, &tokens, &n);
        CHECK(!status || (status == CIJIE_BAD_UTF8 && !tokens && !n));
        for (const cijie_token *token = tokens; n && token < tokens + n; token++) {
            CHECK(token->start < token->end && token->end <= text.size && token->text.size);
            CHECK(starts_character(text, token->start) && starts_character(text, token->end));
            CHECK(token == tokens || token[-1].position <= token->position);
            if (output == CIJIE_WORDS) CHECK(token == tokens || token[-1].end <= token->start);
            if (output >= CIJIE_TERMS) CHECK(!memchr(token->text.data, ' ', token->text.size));
            else CHECK(token->text.data == text.data + token->start);
            CHECK(!memchr(token->tag.data, 0xFF, token->tag.size));
        }
    }
    cijie_cutter_free(cutter);
}

static inline void check_entities(cijie_options options, const cijie_model *model, cijie_bytes text) {
    cijie_cutter *cutter;
    const cijie_token *found;
    size_t n;
    CHECK(!cijie_cutter_new(&options, &cutter));
    const cijie_status status = cijie_find_entities(cutter, model, text, &found, &n);
    CHECK(!status || (status == CIJIE_BAD_UTF8 && !found && !n));
    for (size_t i = 0; i < n; i++) {
        CHECK((i ? found[i - 1].end : 0) <= found[i].start && found[i].start < found[i].end && found[i].end <= text.size);
        CHECK(starts_character(text, found[i].start) && starts_character(text, found[i].end));
        CHECK(found[i].tag.size == strlen(found[i].tag.data));
    }
    cijie_cutter_free(cutter);
}

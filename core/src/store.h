/* A stored model of any kind: its config.json, and the tensors of its model.safetensors. */
#pragma once

#include "json.h"

/* Why something was refused, in a sentence that is never freed. All zeros if nothing was. */
typedef struct {
    cijie_status status;
    const char *cause;
} Fault;

#define NO_FAULT ((Fault){0})
#define OUT_OF_MEMORY ((Fault){CIJIE_NO_MEMORY, "there is no memory for it"})
#define DAMAGED(cause) ((Fault){CIJIE_DAMAGED_MODEL, cause})

enum { MAX_AXES = 8 };

typedef struct {
    char *name;
    /* As safetensors spells it, such as "I16". */
    const char *type;
    int n_axes;
    int64_t shape[MAX_AXES], place_in_file, n_bytes;
    void *data;
} Tensor;

/* It starts as all zeros, and needs `free_stored` even if reading fails. */
typedef struct {
    char *config_text;
    Json config;
    /* A tagger's criteria are its tag sets. */
    char *criteria[MAX_CRITERIA];
    int n_criteria, default_criterion;
    Tensor *tensors;
    Index n_tensors;
    /* All tensors lie in the one block. */
    char *allocated, *block;
    size_t block_bytes;
} Stored;

/* Bytes that are read once and in order, so that a file need not be in memory twice. */
typedef struct {
    uint64_t size;
    /* Gives all of the next n bytes and returns 0, or else -1. */
    int (*read)(void *context, void *into, size_t n);
    void *context;
} Source;

/* config.c */
Fault read_config(Stored *stored, cijie_bytes text);
int has_architecture(const Stored *stored, const char *name);
/* Lists the other criteria that search mode consults, and counts them. */
int choose_finer(const Stored *stored, int criterion, int finer[MAX_CRITERIA]);

/* tensors.c. The config comes first, for its checksum. */
Fault read_tensors(Stored *stored, Source source);
void free_stored(Stored *stored);

/* The tensor of this name, type and shape. Or else an empty one, and the fault if it is the first. */
#define TENSOR(stored, fault, name, type, ...)                                      \
    find_tensor(stored, fault, name, type, (const int64_t[]){__VA_ARGS__, NO_AXIS}, \
                "the tensor " name " is missing or has the wrong type or shape")
/* Sizes in such a shape. SOME is any but zero. */
enum { SOME = -1, ANY = -2, NO_AXIS = -3 };
Tensor find_tensor(const Stored *stored, Fault *fault, const char *name, const char *type,
                   const int64_t *shape, const char *cause);

/* JSON, read where it lies. A model's config and the header of its weights are both small. */
#pragma once

#include "base.h"

/* The bytes of one value. All zeros is a value that is absent, which every function here takes. */
typedef struct {
    const char *start, *end;
} Json;

/* Absent unless all of the text is one valid value. The other functions rely on that. */
Json parse_json(cijie_bytes text);

INLINE int is_object(Json value) { return value.start && *value.start == '{'; }
INLINE int is_array(Json value) { return value.start && *value.start == '['; }
INLINE int is_string(Json value) { return value.start && *value.start == '"'; }

/* Steps `item`, which starts absent, through an array, or through an object if there is a `key`. */
int next_item(Json container, Json *key, Json *item);

/* The last of that name, as in Python. */
Json member_of(Json object, const char *name);

int is_spelled(Json string, const char *utf8);

/* A string's UTF-8 in a block from malloc, or NULL. */
char *copy_string(Json string);

/* -1 unless it is a whole number from 0 up to 10^18. */
int64_t whole_number(Json value);

/* Whether it is a number whose size is below 10 to this power. */
int is_number_below(Json value, int power);

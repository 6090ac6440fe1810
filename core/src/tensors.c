/* model.safetensors: the size of a header, the header in JSON, and then the tensors end to end. */

#if defined(__linux__) && !defined(_DEFAULT_SOURCE)
#define _DEFAULT_SOURCE /* for madvise */
#endif

#include "store.h"

#ifdef __linux__
#include <sys/mman.h>
#endif

/* A fuzzer could never guess the checksum, and its sanitizer must see where each tensor ends. */
#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
#include <sanitizer/asan_interface.h>
enum { CHECKS_SUM = 0 };
#else
#define ASAN_POISON_MEMORY_REGION(address, size)
enum { CHECKS_SUM = 1 };
#endif

#define MAX_WEIGHTS_BYTES (SIZE_MAX > UINT32_MAX ? (int64_t)4 << 30 : (int64_t)1 << 30)
enum { MAX_HEADER_BYTES = 16 << 20, MAX_TENSORS = 1 << 14, CACHE_LINE = 64, HUGE_PAGE = 2 << 20 };

#define BAD_HEADER DAMAGED("the header of model.safetensors is not valid")
#define WRONG_SIZE DAMAGED("model.safetensors is not as long as its header says")

/* A source, with zlib's CRC-32 of what it has given. That is taken eight bytes at a time. */
typedef struct {
    Source source;
    uint32_t sum, tables[8][256];
} Reader;

static void start_sum(Reader *reader) {
    reader->sum = UINT32_MAX;
    for (uint32_t byte = 0; byte < 256; byte++) {
        uint32_t value = byte;
        for (int bit = 0; bit < 64; bit++) {
            value = value >> 1 ^ (value & 1 ? 0xEDB88320u : 0);
            reader->tables[bit / 8][byte] = value;
        }
    }
}

static int read_next(Reader *reader, void *into, size_t n) {
    if (n && reader->source.read(reader->source.context, into, n)) return -1;
    const uint8_t *at = into;
    uint32_t sum = reader->sum;
    for (; CHECKS_SUM && n >= 8; n -= 8, at += 8) {
        uint64_t bytes;
        memcpy(&bytes, at, 8);
        bytes ^= sum, sum = 0;
        for (int i = 0; i < 8; i++) sum ^= reader->tables[7 - i][bytes >> 8 * i & 255];
    }
    while (CHECKS_SUM && n--) sum = sum >> 8 ^ reader->tables[0][(sum ^ *at++) & 255];
    reader->sum = sum;
    return 0;
}

/* Whether the header's entry describes a tensor. */
static int describe(Tensor *tensor, Json entry) {
    static const char *const types[] = {"I8", "U8", "I16", "U16", "F16", "I32", "U32", "F32"};
    const Json type = member_of(entry, "dtype"), shape = member_of(entry, "shape");
    for (int i = 0; i < 8; i++)
        if (is_spelled(type, types[i])) tensor->type = types[i], tensor->n_bytes = i < 2 ? 1 : i < 5 ? 2 : 4;
    for (Json axis = {0}; next_item(shape, NULL, &axis);) {
        const int64_t size = whole_number(axis);
        if (tensor->n_axes == MAX_AXES || size < 0 || size > INT32_MAX) return 0;
        tensor->shape[tensor->n_axes++] = size;
        if ((tensor->n_bytes *= size) > MAX_WEIGHTS_BYTES) return 0;
    }
    const Json offsets = member_of(entry, "data_offsets");
    Json start = {0}, end;
    if (!tensor->type || !is_array(shape) || !next_item(offsets, NULL, &start)) return 0;
    tensor->place_in_file = whole_number(end = start);
    return next_item(offsets, NULL, &end) && whole_number(end) == tensor->place_in_file + tensor->n_bytes &&
           !next_item(offsets, NULL, &end);
}

static int by_name(const void *a, const void *b) {
    return strcmp(((const Tensor *)a)->name, ((const Tensor *)b)->name);
}

static int by_place(const void *left, const void *right) {
    const Tensor *a = left, *b = right;
    const int64_t lead = a->place_in_file != b->place_in_file ? a->place_in_file - b->place_in_file
                                                              : a->n_bytes - b->n_bytes;
    return (lead > 0) - (lead < 0);
}

/* Leaves the tensors in the order of the file, which they must fill. */
static Fault read_header(Stored *stored, Json header, int64_t n_data_bytes) {
    size_t n = 0;
    for (Json name, entry = {0}; next_item(header, &name, &entry);) n++;
    if (!is_object(header) || n > MAX_TENSORS) return BAD_HEADER;
    Tensor *tensors = stored->tensors = calloc(n + 1, sizeof *tensors);
    if (!tensors) return OUT_OF_MEMORY;
    for (Json name, entry = {0}; next_item(header, &name, &entry);) {
        if (is_spelled(name, "__metadata__")) continue;
        Tensor *tensor = tensors + stored->n_tensors++;
        if (!(tensor->name = copy_string(name))) return OUT_OF_MEMORY;
        if (!describe(tensor, entry)) return BAD_HEADER;
    }
    n = (size_t)stored->n_tensors;
    qsort(tensors, n, sizeof *tensors, by_name);
    for (size_t i = 1; i < n; i++)
        if (!by_name(tensors + i - 1, tensors + i)) return BAD_HEADER;
    qsort(tensors, n, sizeof *tensors, by_place);
    int64_t at = 0;
    for (size_t i = 0; i < n; at += tensors[i++].n_bytes)
        if (tensors[i].place_in_file != at) return BAD_HEADER;
    return at == n_data_bytes ? NO_FAULT : WRONG_SIZE;
}

static size_t rounded_up(size_t n, size_t step) { return n + -n % step; }

/* On huge pages where there are any: look-ups jump about, and would miss the TLB. */
static int allocate_block(Stored *stored, size_t n_bytes) {
    const size_t step = n_bytes >= HUGE_PAGE / 2 ? HUGE_PAGE : CACHE_LINE;
    stored->block_bytes = rounded_up(n_bytes, step);
    if (!(stored->allocated = malloc(stored->block_bytes + step))) return -1;
    stored->block = stored->allocated + -(uintptr_t)stored->allocated % step;
#ifdef MADV_HUGEPAGE
    if (step == HUGE_PAGE) madvise(stored->block, stored->block_bytes, MADV_HUGEPAGE);
#endif
    return 0;
}

Fault read_tensors(Stored *stored, Source source) {
    if (source.size > MAX_WEIGHTS_BYTES)
        return (Fault){CIJIE_TOO_LONG, "model.safetensors is over 4 GB, or 1 GB in a 32-bit program"};
    Reader reader = {.source = source};
    uint64_t n_header_bytes;
    start_sum(&reader);
    if (source.size < 8 || read_next(&reader, &n_header_bytes, 8) || n_header_bytes > source.size - 8)
        return WRONG_SIZE;
    if (n_header_bytes > MAX_HEADER_BYTES) return BAD_HEADER;
    const size_t n_data_bytes = (size_t)(source.size - 8 - n_header_bytes);
    char *header = malloc((size_t)n_header_bytes + 1);
    if (!header) return OUT_OF_MEMORY;
    const Fault fault =
        read_next(&reader, header, (size_t)n_header_bytes)
            ? WRONG_SIZE
            : read_header(stored, parse_json((cijie_bytes){header, (size_t)n_header_bytes}), (int64_t)n_data_bytes);
    free(header);
    if (fault.status) return fault;

    if (allocate_block(stored, n_data_bytes + CACHE_LINE * (size_t)stored->n_tensors)) return OUT_OF_MEMORY;
    char *at = stored->block;
    for (Tensor *tensor = stored->tensors; tensor < stored->tensors + stored->n_tensors; tensor++) {
        const size_t n_bytes = (size_t)tensor->n_bytes, room = rounded_up(n_bytes + 1, CACHE_LINE);
        if (read_next(&reader, tensor->data = at, n_bytes)) return WRONG_SIZE;
        ASAN_POISON_MEMORY_REGION(at + n_bytes, room - n_bytes);
        at += room;
    }
    if (CHECKS_SUM && (uint32_t)~reader.sum != whole_number(member_of(stored->config, "weights_crc32")))
        return DAMAGED("model.safetensors does not match the checksum in config.json");
    return NO_FAULT;
}

void free_stored(Stored *stored) {
    for (int i = 0; i < stored->n_criteria; i++) free(stored->criteria[i]);
    for (Index i = 0; i < stored->n_tensors; i++) free(stored->tensors[i].name);
    free(stored->config_text);
    free(stored->tensors);
    free(stored->allocated);
}

static int has_shape(const Tensor *tensor, const int64_t *shape) {
    for (int i = 0; i < tensor->n_axes; i++)
        if (shape[i] == SOME ? !tensor->shape[i] : shape[i] != ANY && shape[i] != tensor->shape[i]) return 0;
    return shape[tensor->n_axes] == NO_AXIS;
}

Tensor find_tensor(const Stored *stored, Fault *fault, const char *name, const char *type,
                   const int64_t *shape, const char *cause) {
    for (const Tensor *tensor = stored->tensors; tensor < stored->tensors + stored->n_tensors; tensor++)
        if (!strcmp(tensor->name, name) && !strcmp(tensor->type, type) && has_shape(tensor, shape))
            return *tensor;
    if (!fault->status) *fault = DAMAGED(cause);
    return (Tensor){0};
}

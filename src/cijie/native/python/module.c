/* The compiled kernel's face to Python. _core.pyi lists what it offers. */

#define PY_SSIZE_T_CLEAN
#include <Python.h>
#include <stdint.h>
#include <string.h>

#if PY_BIG_ENDIAN
#error "the stored tables are little-endian"
#endif

#ifdef __GNUC__
#define INLINE static inline __attribute__((always_inline))
#define PREFETCH(address) __builtin_prefetch(address)
#else
#define INLINE static __forceinline
#define PREFETCH(address)
#define restrict __restrict
#endif

#if defined(__GNUC__) && defined(__x86_64__)
#include <immintrin.h>
#define HAVE_AVX2
#define AVX2 __attribute__((target("avx2")))
#define VNNI __attribute__((target("avx2,avx512f,avx512bw,avx512vl,avx512vnni")))
#endif

enum { N_POINTS = 0x110000, LONG_TEXT = 2048 };

#include "../arithmetic.h"
#include "../net.h"
#include "../units.h"

static int refuse(const char *message) {
    PyErr_SetString(PyExc_ValueError, message);
    return -1;
}

static int takes(int n_wanted, Py_ssize_t n_args) {
    if (n_args != n_wanted) PyErr_Format(PyExc_TypeError, "expected %d arguments", n_wanted);
    return n_args == n_wanted;
}

static int read_text(PyObject *string, Text *text) {
    if (!PyUnicode_Check(string)) {
        PyErr_Format(PyExc_TypeError, "expected a str, not %s", Py_TYPE(string)->tp_name);
        return -1;
    }
    if (PyUnicode_READY(string)) return -1;
    *text = (Text){PyUnicode_DATA(string), PyUnicode_GET_LENGTH(string), PyUnicode_KIND(string)};
    return text->length > INT32_MAX ? refuse("the text is too long") : 0;
}

#include "gaps.h"

/* The kinds table, then the fields of WindowWeights. */
enum {
    KINDS, VOCABULARY, CHARACTERS, CHARACTER_SETS, BIGRAM_PILOTS, BIGRAM_RECORDS, LEXICON_PILOTS,
    LEXICON_RECORDS, LEXICON_ROWS, INPUT_BIAS, LAYER_WEIGHTS, LAYER_BIAS, HEAD_WEIGHTS, HEAD_BIAS,
    N_BUFFERS
};

typedef struct {
    PyObject_HEAD
    Py_buffer buffers[N_BUFFERS];
    /* Holds id ^ UNKNOWN_ID, so that the pages of unknown code points are never touched. */
    uint16_t *id_of;
    int8_t *packed_weights;
    Net *nets;
    Py_ssize_t n_criteria;
    Scorer *scorer;
} CompiledNet;

/* Each path needs all that the one before it does. */
static const struct {
    const char *name;
    Scorer *scorer;
    void (*pack)(const int8_t *weights, int width, int8_t *packed);
} PATHS[] = {
    {"portable", score_portable, pack_portable},
#ifdef HAVE_AVX2
    {"AVX2", score_avx2, pack_avx2},
    {"AVX-512 VNNI", score_vnni, pack_vnni},
#endif
};

static int n_usable_paths(void) {
#ifdef HAVE_AVX2
    if (__builtin_cpu_supports("avx2"))
        return 2 + (__builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl") &&
                    __builtin_cpu_supports("avx512vnni"));
#endif
    return 1;
}

static void *aligned(void *address) { return (void *)(((uintptr_t)address + 63) & ~(uintptr_t)63); }

static Table table_of(const Py_buffer *pilots, const Py_buffer *records, Py_ssize_t record_bytes) {
    return (Table){pilots->buf, records->buf, pilots->len / 2, records->len / record_bytes,
                   record_bytes};
}

/* Every size is taken from the buffers' own lengths, so no model can make a read stray. */
static int prepare(CompiledNet *self, int n_ids, int n_taps, const char *instructions) {
    const Py_buffer *b = self->buffers;
    const Py_ssize_t n_criteria = b[HEAD_BIAS].len / 2;
    const Py_ssize_t width = n_criteria ? b[HEAD_WEIGHTS].len / n_criteria : 0;
    if (!width || width % 16 || width > MAX_WIDTH || (n_taps != 2 && n_taps != 4))
        return refuse("unsupported net size");
    const Py_ssize_t n_layers = b[LAYER_BIAS].len / (2 * n_criteria * width);
    const Py_ssize_t layer_bytes = 3 * width * width, set_bytes = width * n_ids * n_taps;
    const int n_banks = b[LEXICON_ROWS].len > n_criteria * BANK_ROWS * width ? 2 : 1;
    const int shares_layers = b[LAYER_WEIGHTS].len == n_layers * layer_bytes;
    const Table bigrams = table_of(b + BIGRAM_PILOTS, b + BIGRAM_RECORDS, KEY_BYTES + BIGRAM_WIDTH);
    const Table lexicon =
        table_of(b + LEXICON_PILOTS, b + LEXICON_RECORDS, KEY_BYTES + n_criteria / 2 + 1);
    if (n_layers < 1 || n_layers > MAX_LAYERS || n_ids <= UNKNOWN_ID || b[KINDS].len != N_POINTS ||
        b[CHARACTER_SETS].len != n_criteria ||
        !bigrams.n_pilots || !bigrams.n_records || !lexicon.n_pilots || !lexicon.n_records ||
        b[LEXICON_ROWS].len != n_criteria * n_banks * BANK_ROWS * width ||
        b[INPUT_BIAS].len != 2 * n_criteria * width ||
        (!shares_layers && b[LAYER_WEIGHTS].len != n_criteria * n_layers * layer_bytes))
        return refuse("the tensors' sizes disagree");
    const uint8_t *sets = b[CHARACTER_SETS].buf;
    for (Py_ssize_t c = 0; c < n_criteria; c++)
        if (sets[c] >= b[CHARACTERS].len / set_bytes) return refuse("no such character set");

    self->id_of = PyMem_RawCalloc(N_POINTS, sizeof *self->id_of);
    self->nets = PyMem_RawCalloc(n_criteria, sizeof *self->nets);
    self->packed_weights = PyMem_RawMalloc(b[LAYER_WEIGHTS].len + 64);
    if (!self->id_of || !self->nets || !self->packed_weights) return PyErr_NoMemory(), -1;
    const uint32_t *pair = b[VOCABULARY].buf;
    for (Py_ssize_t i = 0; i < b[VOCABULARY].len / 8; i++, pair += 2) {
        if (pair[0] >= N_POINTS || pair[1] >= (uint32_t)n_ids) return refuse("vocabulary out of range");
        self->id_of[pair[0]] = (uint16_t)(pair[1] ^ UNKNOWN_ID);
    }

    int path = n_usable_paths() - 1;
    while (path >= 0 && strcmp(PATHS[path].name, instructions)) path--;
    if (path < 0) return refuse("this processor lacks those instructions");
    self->scorer = PATHS[path].scorer;
    int8_t *layer_weights = aligned(self->packed_weights);
    for (Py_ssize_t at = 0; at < b[LAYER_WEIGHTS].len; at += layer_bytes)
        PATHS[path].pack((int8_t *)b[LAYER_WEIGHTS].buf + at, (int)width, layer_weights + at);
    for (Py_ssize_t c = 0; c < n_criteria; c++)
        self->nets[c] = (Net){
            .criterion = (int)c, .width = (int)width, .n_layers = (int)n_layers, .n_taps = n_taps,
            .n_banks = n_banks, .bigrams = bigrams, .lexicon = lexicon,
            .characters = (int8_t *)b[CHARACTERS].buf + sets[c] * set_bytes,
            .lexicon_rows = (int8_t *)b[LEXICON_ROWS].buf + c * n_banks * BANK_ROWS * width,
            .input_bias = (int16_t *)b[INPUT_BIAS].buf + c * width,
            .layer_weights = layer_weights + (shares_layers ? 0 : c * n_layers * layer_bytes),
            .layer_bias = (int16_t *)b[LAYER_BIAS].buf + c * n_layers * width,
            .head_weights = (int8_t *)b[HEAD_WEIGHTS].buf + c * width,
            .head_bias = ((int16_t *)b[HEAD_BIAS].buf)[c],
        };
    self->n_criteria = n_criteria;
    return 0;
}

static PyObject *net_new(PyTypeObject *type, PyObject *args, PyObject *keywords) {
    static char *names[] = {"buffers", "n_ids", "n_taps", "instructions", NULL};
    PyObject *buffers;
    int n_ids, n_taps;
    const char *instructions;
    if (!PyArg_ParseTupleAndKeywords(args, keywords, "O!iis", names, &PyTuple_Type, &buffers,
                                     &n_ids, &n_taps, &instructions))
        return NULL;
    CompiledNet *self = (CompiledNet *)type->tp_alloc(type, 0);
    if (!self) return NULL;
    int status = PyTuple_GET_SIZE(buffers) == N_BUFFERS ? 0 : refuse("wrong number of buffers");
    for (int i = 0; i < N_BUFFERS && !status; i++)
        status = PyObject_GetBuffer(PyTuple_GET_ITEM(buffers, i), self->buffers + i, PyBUF_SIMPLE);
    if (status || prepare(self, n_ids, n_taps, instructions)) Py_CLEAR(self);
    return (PyObject *)self;
}

static void net_dealloc(CompiledNet *self) {
    for (int i = 0; i < N_BUFFERS; i++) PyBuffer_Release(self->buffers + i);
    PyMem_RawFree(self->id_of);
    PyMem_RawFree(self->nets);
    PyMem_RawFree(self->packed_weights);
    Py_TYPE(self)->tp_free(self);
}

typedef struct {
    Text text;
    int16_t *gaps;
} Job;

/* Returns the bytearray that the job will fill. */
static PyObject *start_job(PyObject *string, Job *job) {
    if (read_text(string, &job->text)) return NULL;
    PyObject *gaps = PyByteArray_FromStringAndSize(NULL, 2 * (job->text.length + 1));
    if (gaps) job->gaps = (int16_t *)PyByteArray_AS_STRING(gaps);
    return gaps;
}

static int run_jobs(CompiledNet *self, PyObject *criterion, const Job *jobs, Py_ssize_t n_jobs) {
    Py_ssize_t index = PyLong_AsSsize_t(criterion), longest = 0, total = 0;
    if (index < 0 || index >= self->n_criteria) return refuse("no such criterion");
    const Net *net = self->nets + index;
    for (Py_ssize_t i = 0; i < n_jobs; i++) {
        longest = Py_MAX(longest, jobs[i].text.length);
        total += jobs[i].text.length;
    }
    const size_t scratch_bytes = 4 * BLOCK_ROOM * (size_t)net->width;
    void *memory = PyMem_RawMalloc(64 + scratch_bytes + 8 * (size_t)longest + 4 * SLACK);
    if (!memory) return PyErr_NoMemory(), -1;
    char *scratch = aligned(memory);
    uint32_t *offsets = (uint32_t *)(scratch + scratch_bytes);
    uint32_t *signs = offsets + longest;
    uint16_t *ids = (uint16_t *)(signs + longest / 2) + SLACK;
    const uint8_t *kinds = self->buffers[KINDS].buf;

    /* Taking the GIL back costs more than a short text does. */
    PyThreadState *state = total >= LONG_TEXT ? PyEval_SaveThread() : NULL;
    memset(ids - SLACK, 0, SLACK * sizeof *ids);
    for (const Job *job = jobs; job < jobs + n_jobs; job++) {
        /* Chinese is nearly always stored two bytes a character: that case gets its own copy. */
        Text usual = {job->text.data, job->text.length, 2};
        Py_ssize_t n_signs = 0;
        Py_ssize_t n_units =
            job->text.bytes_per_point == 2
                ? find_units(kinds, self->id_of, usual, ids, offsets, job->gaps, signs, &n_signs)
                : find_units(kinds, self->id_of, job->text, ids, offsets, job->gaps, signs, &n_signs);
        memset(ids + n_units, 0, SLACK * sizeof *ids);
        self->scorer(net, ids, offsets, n_units, scratch, job->gaps);
        even_out_signs(signs, n_signs, job->gaps);
    }
    if (state) PyEval_RestoreThread(state);
    PyMem_RawFree(memory);
    return 0;
}

static PyObject *net_score(CompiledNet *self, PyObject *const *args, Py_ssize_t n_args) {
    Job job;
    PyObject *gaps = takes(2, n_args) ? start_job(args[0], &job) : NULL;
    if (gaps && run_jobs(self, args[1], &job, 1)) Py_CLEAR(gaps);
    return gaps;
}

static PyObject *net_score_batch(CompiledNet *self, PyObject *const *args, Py_ssize_t n_args) {
    /* The tuple keeps the strings alive while other threads run. */
    PyObject *texts = takes(2, n_args) ? PySequence_Tuple(args[0]) : NULL;
    if (!texts) return NULL;
    Py_ssize_t n_jobs = PyTuple_GET_SIZE(texts);
    Job *jobs = PyMem_Calloc(n_jobs, sizeof *jobs);
    PyObject *results = jobs ? PyList_New(n_jobs) : PyErr_NoMemory();
    for (Py_ssize_t i = 0; results && i < n_jobs; i++) {
        PyObject *gaps = start_job(PyTuple_GET_ITEM(texts, i), jobs + i);
        if (gaps) PyList_SET_ITEM(results, i, gaps);
        else Py_CLEAR(results);
    }
    if (results && run_jobs(self, args[1], jobs, n_jobs)) Py_CLEAR(results);
    PyMem_Free(jobs);
    Py_DECREF(texts);
    return results;
}

#define FAST_CALL(name, function) {name, (PyCFunction)(void (*)(void))function, METH_FASTCALL, NULL}

static PyMethodDef net_methods[] = {
    FAST_CALL("score", net_score), FAST_CALL("score_batch", net_score_batch), {0}};
static PyMethodDef functions[] = {
    FAST_CALL("words", words), FAST_CALL("spans", spans), FAST_CALL("joined", joined),
    FAST_CALL("keep_matches", keep_matches),
    {"may_hold_link", may_hold_link, METH_O, NULL}, {0}};

static PyTypeObject net_type = {
    PyVarObject_HEAD_INIT(NULL, 0)
    .tp_name = "cijie.native._core.CompiledNet",
    .tp_basicsize = sizeof(CompiledNet),
    .tp_flags = Py_TPFLAGS_DEFAULT,
    .tp_new = net_new,
    .tp_dealloc = (destructor)net_dealloc,
    .tp_methods = net_methods,
};

static PyModuleDef definition = {
    PyModuleDef_HEAD_INIT, .m_name = "_core", .m_size = -1, .m_methods = functions};

PyMODINIT_FUNC PyInit__core(void) {
    PyObject *names = PyTuple_New(n_usable_paths());
    for (int i = 0; names && i < n_usable_paths(); i++)
        if (PyTuple_SetItem(names, i, PyUnicode_FromString(PATHS[i].name))) Py_CLEAR(names);
    PyObject *module = PyErr_Occurred() ? NULL : PyModule_Create(&definition);
    if (module && (PyModule_AddType(module, &net_type) ||
                   PyModule_AddObjectRef(module, "INSTRUCTIONS", names)))
        Py_CLEAR(module);
    Py_XDECREF(names);
    return module;
}

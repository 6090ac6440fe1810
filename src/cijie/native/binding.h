/* The core's face to Python. _core.pyi lists what it offers. */
#pragma once

#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include "cut.h"
#include "tagger.h"

/* Before Python 3.13 there is always a GIL, which does this work. */
#ifndef Py_BEGIN_CRITICAL_SECTION
#define Py_BEGIN_CRITICAL_SECTION(object) {
#define Py_END_CRITICAL_SECTION() }
#define Py_BEGIN_CRITICAL_SECTION2(one, other) {
#define Py_END_CRITICAL_SECTION2() }
#endif

#define FAST_CALL(name, function) {name, (PyCFunction)(void (*)(void))function, METH_FASTCALL, NULL}

/* The list with this new reference in its empty place. If the item is NULL, the list is dropped. */
INLINE PyObject *with_item(PyObject *list, Index i, PyObject *item) {
    if (item) PyList_SET_ITEM(list, i, item);
    else Py_CLEAR(list);
    return list;
}

/* module.c. These set an exception and return -1, or return 0. */
int refuse(const char *message);
int check_count(Py_ssize_t n_args, int n_wanted);
int check_text(PyObject *string);
/* Checks the str, too. Call `free_cut` even if this fails. */
int start_cut_of(Cut *cut, PyObject *string);
/* A processor path by its name, or NULL and an exception. */
const Path *find_path(const char *name);
/* A new reference to a name in a module, or NULL. */
PyObject *imported(const char *module, const char *name);

/* What to make of each text once it is cut. */
typedef struct {
    int is_search;
    /* Optional. It may run without the GIL, and leaves its work in cut->result. If it fails and
     * sets no exception, it is out of memory. */
    int (*step)(Cut *cut, void *context);
    PyObject *(*read)(const Cut *cut, PyObject *string, void *context);
    void *context;
    /* Optional: it takes the place of the Cutter's. */
    const Model *model;
} Job;

/* cutter.c. Run a job with a Cutter on a str, or on a sequence of them to give a list. */
PyObject *run_job(PyObject *cutter, PyObject *string, const Job *job);
PyObject *run_job_on_all(PyObject *cutter, PyObject *strings, const Job *job);
extern PyTypeObject cutter_type;

/* results.c */
int prepare_results(void);
/* The str of an entry or a tag. */
PyObject *entry_text(const Cell *entry);
PyObject *substring(const Cut *cut, PyObject *string, Span span);
/* The tag that a dictionary gives this word, or None. */
PyObject *entry_tag(const Cut *cut, Span word);
PyObject *read_gaps(const Cut *cut, PyObject *string, void *unused);
PyObject *read_words(const Cut *cut, PyObject *string, void *unused);
/* `calibration` is a slope and an intercept, or NULL for no confidence. */
PyObject *read_tokens(const Cut *cut, PyObject *string, void *calibration);
/* TaggedTokens, each with the tag that `name_tag` makes for the word of that number. */
PyObject *read_tagged(const Cut *cut, PyObject *string, PyObject *(*name_tag)(const Cut *, Index, void *),
                      void *context);
/* The same for Entities and their types. */
PyObject *read_entities(const Cut *cut, PyObject *string, PyObject *(*name_type)(const Cut *, Index, void *),
                        void *context);

/* confidence.c */
double confidence(const int16_t *gaps, Span token, double slope, double intercept);

/* joining.c. Leaves the tokens' code points, with the separator between them, as the result. */
int join_tokens(Cut *cut, const uint32_t *separator, Index separator_length);

/* terms.c and units.c */
int prepare_terms(void);
extern PyMethodDef term_functions[], unit_functions[];

/* store.c */
typedef struct {
    PyObject_HEAD
    PyObject *folder;
    Stored stored;
} StoredObject;
extern PyTypeObject stored_type;
/* 0 if there is no fault. Otherwise -1, with a ModelError that names the folder. */
int refuse_model(const StoredObject *stored, Fault fault);

/* net.c */
typedef struct {
    PyObject_HEAD
    PyObject *stored;
    Model model;
} NetObject;
extern PyTypeObject net_type;

/* dictionary.c. What is borrowed stays as it is until it is given back, whatever other threads add. */
const Dictionary *borrow_dictionary(PyObject *object);
void give_back_dictionary(PyObject *object, const Dictionary *dictionary);
int prepare_entries(void);
extern PyTypeObject dictionary_type;

/* writing.c */
extern PyMethodDef writing_functions[];

/* keywords.c, recognizer.c and tagger.c */
typedef struct {
    PyObject_HEAD
    PyObject *stored;
    Tagger tagger;
} TaggerObject;
extern PyTypeObject ranker_type, recognizer_type, tagger_type;
extern PyMethodDef tag_functions[];

/* Taking the GIL back costs more than a text shorter than this does. */
enum { LONG_TEXT = 2048 };

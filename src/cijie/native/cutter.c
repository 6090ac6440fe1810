/* Cutter: a model, a criterion and dictionaries, joined for any job. Twin: tests/reference/cutter.py. */

#include "binding.h"

typedef struct {
    PyObject_HEAD
    /* The arguments, which keep these three and the dictionaries alive. */
    PyObject *arguments, *scorer, *dictionaries, *find_spans;
    /* All but the layers, which each job borrows for itself. */
    Plan plan;
    int *strengths;
    double calibration[2];
} CutterObject;

enum { FEW_LAYERS = 12 };

static PyObject *dictionary_at(const CutterObject *self, Py_ssize_t i) {
    return PyTuple_GET_ITEM(PyTuple_GET_ITEM(self->dictionaries, i), 1);
}

static int check_criterion(const Model *model, long criterion) {
    return criterion < 0 || (model && criterion >= model->n_criteria) ? refuse("no such criterion") : 0;
}

static int configure(CutterObject *self, PyObject *args) {
    PyObject *finer, *dictionary;
    Plan *plan = &self->plan;
    self->arguments = Py_NewRef(args);
    if (!PyArg_ParseTuple(args, "OiO!O!O(dd)", &self->scorer, &plan->criterion, &PyTuple_Type, &finer,
                          &PyTuple_Type, &self->dictionaries, &self->find_spans, self->calibration,
                          self->calibration + 1))
        return -1;
    if (Py_IS_TYPE(self->scorer, &net_type)) plan->model = &((NetObject *)self->scorer)->model;
    const Py_ssize_t n_dictionaries = PyTuple_GET_SIZE(self->dictionaries);
    plan->n_finer = (int)PyTuple_GET_SIZE(finer);
    self->strengths = PyMem_Calloc((size_t)(n_dictionaries + plan->n_finer), sizeof(int));
    if (!self->strengths) return PyErr_NoMemory(), -1;
    int *criteria = self->strengths + n_dictionaries;
    plan->finer = criteria;
    for (int i = 0; i < plan->n_finer; i++)
        if (!PyArg_Parse(PyTuple_GET_ITEM(finer, i), "i", criteria + i) ||
            check_criterion(plan->model, criteria[i]))
            return -1;
    for (Py_ssize_t i = 0; i < n_dictionaries; i++)
        if (!PyArg_ParseTuple(PyTuple_GET_ITEM(self->dictionaries, i), "iO!", self->strengths + i,
                              &dictionary_type, &dictionary))
            return -1;
    return check_criterion(plan->model, plan->criterion);
}

static PyObject *cutter_new(PyTypeObject *type, PyObject *args, PyObject *Py_UNUSED(keywords)) {
    CutterObject *self = (CutterObject *)type->tp_alloc(type, 0);
    if (self && configure(self, args)) Py_CLEAR(self);
    return (PyObject *)self;
}

static void cutter_dealloc(CutterObject *self) {
    Py_XDECREF(self->arguments);
    PyMem_Free(self->strengths);
    Py_TYPE(self)->tp_free(self);
}

static int take_protected_spans(const CutterObject *self, PyObject *string, Cut *cut) {
    PyObject *found = PyObject_CallOneArg(self->find_spans, string);
    PyObject *spans = found ? PySequence_Tuple(found) : NULL;
    int status = spans ? 0 : -1;
    for (Py_ssize_t i = 0, start, end; !status && i < PyTuple_GET_SIZE(spans); i++) {
        if (!PyArg_Parse(PyTuple_GET_ITEM(spans, i), "(nn)", &start, &end)) status = -1;
        else if (start < 0 || start >= end || end > cut->text.length) status = refuse("bad span");
        else if (add_span(&cut->protected_spans, start, end)) PyErr_NoMemory(), status = -1;
    }
    Py_XDECREF(found);
    Py_XDECREF(spans);
    return status;
}

/* Copy in one criterion's gaps: `given` is the pointers, and after them what they point to. */
static int take_gaps(PyObject *gaps, int row, int n_rows, Cut *cut) {
    const size_t n_bytes = 2 * (size_t)(cut->text.length + 1);
    if (!PyByteArray_Check(gaps) || (size_t)PyByteArray_GET_SIZE(gaps) != n_bytes)
        return refuse("the gaps do not fit the text");
    if (!row && !(cut->given = malloc((size_t)n_rows * (sizeof *cut->given + n_bytes))))
        return PyErr_NoMemory(), -1;
    char *copy = (char *)(cut->given + n_rows) + (size_t)row * n_bytes;
    cut->given[row] = memcpy(copy, PyByteArray_AS_STRING(gaps), n_bytes);
    return 0;
}

/* Ask a model outside the core for its scores. */
static int take_scores(const CutterObject *self, const Plan *plan, PyObject *const *strings,
                       Cut *cuts, Py_ssize_t n) {
    const int n_rows = 1 + (plan->is_search ? plan->n_finer : 0);
    PyObject *texts = PyTuple_New(n);
    int status = texts ? 0 : -1;
    for (Py_ssize_t i = 0; texts && i < n; i++) PyTuple_SET_ITEM(texts, i, Py_NewRef(strings[i]));
    for (int row = 0; !status && row < n_rows; row++) {
        const int criterion = row ? plan->finer[row - 1] : plan->criterion;
        PyObject *scored = PyObject_CallMethod(self->scorer, "score_batch", "Oi", texts, criterion);
        status = scored ? 0 : -1;
        for (Py_ssize_t i = 0; !status && i < n; i++) {
            PyObject *gaps = PySequence_GetItem(scored, i);
            status = gaps ? take_gaps(gaps, row, n_rows, cuts + i) : -1;
            Py_XDECREF(gaps);
        }
        Py_XDECREF(scored);
    }
    Py_XDECREF(texts);
    return status;
}

/* Cut and read, with the dictionaries as they stand now. */
static int finish_cuts(const CutterObject *self, Plan plan, const Job *job, PyObject *const *strings,
                       Cut *cuts, Py_ssize_t n, PyObject **results) {
    const Py_ssize_t n_dictionaries = PyTuple_GET_SIZE(self->dictionaries);
    Layer few[2 * FEW_LAYERS], *borrowed = few;
    if (n_dictionaries > FEW_LAYERS && !(borrowed = PyMem_New(Layer, 2 * n_dictionaries)))
        return PyErr_NoMemory(), -1;
    Layer *in_use = borrowed + n_dictionaries;
    plan.layers = in_use;
    for (Py_ssize_t i = 0; i < n_dictionaries; i++) {
        borrowed[i] = (Layer){self->strengths[i], borrow_dictionary(dictionary_at(self, i))};
        if (borrowed[i].dictionary->n_entries) in_use[plan.n_layers++] = borrowed[i];
    }
    Index total = 0;
    for (Py_ssize_t i = 0; i < n; i++) total += cuts[i].text.length;
    PyThreadState *state = total >= LONG_TEXT ? PyEval_SaveThread() : NULL;
    int status = 0;
    for (Cut *cut = cuts; !status && cut < cuts + n; cut++)
        status = finish_cut(&plan, cut) || (job->step && job->step(cut, job->context));
    if (state) PyEval_RestoreThread(state);
    if (status && !PyErr_Occurred()) PyErr_NoMemory();
    for (Py_ssize_t i = 0; !status && i < n; i++)
        status = !(results[i] = job->read(cuts + i, strings[i], job->context));
    for (Py_ssize_t i = 0; i < n_dictionaries; i++)
        give_back_dictionary(dictionary_at(self, i), borrowed[i].dictionary);
    if (borrowed != few) PyMem_Free(borrowed);
    return -status;
}

/* `results` starts as NULLs, and the caller owns whatever it then holds. */
static int run(PyObject *cutter, PyObject *const *strings, Py_ssize_t n, const Job *job, Cut *cuts,
               PyObject **results) {
    if (!Py_IS_TYPE(cutter, &cutter_type)) return PyErr_Format(PyExc_TypeError, "not a Cutter"), -1;
    const CutterObject *self = (CutterObject *)cutter;
    Plan plan = self->plan;
    plan.is_search = job->is_search;
    if (job->model) plan.model = job->model;
    Py_ssize_t n_started = 0;
    int status = 0;
    for (; !status && n_started < n; n_started++) {
        status = start_cut_of(cuts + n_started, strings[n_started]);
        if (!status && self->find_spans != Py_None)
            status = take_protected_spans(self, strings[n_started], cuts + n_started);
    }
    if (!status && !plan.model) status = take_scores(self, &plan, strings, cuts, n);
    if (!status) status = finish_cuts(self, plan, job, strings, cuts, n, results);
    for (Py_ssize_t i = 0; i < n_started; i++) free_cut(cuts + i);
    return status;
}

PyObject *run_job(PyObject *cutter, PyObject *string, const Job *job) {
    Cut cut;
    PyObject *result = NULL;
    run(cutter, &string, 1, job, &cut, &result);
    return result;
}

PyObject *run_job_on_all(PyObject *cutter, PyObject *strings, const Job *job) {
    /* The tuple keeps the strings alive while other threads run. */
    PyObject *texts = PySequence_Tuple(strings);
    if (!texts) return NULL;
    const Py_ssize_t n = PyTuple_GET_SIZE(texts);
    Cut *cuts = PyMem_New(Cut, n);
    PyObject *results = cuts ? PyList_New(n) : PyErr_NoMemory();
    if (results && run(cutter, PySequence_Fast_ITEMS(texts), n, job, cuts, PySequence_Fast_ITEMS(results)))
        Py_CLEAR(results);
    PyMem_Free(cuts);
    Py_DECREF(texts);
    return results;
}

static PyObject *gaps(PyObject *self, PyObject *string) {
    return run_job(self, string, &(Job){.read = read_gaps});
}

static PyObject *words(PyObject *self, PyObject *const *args, Py_ssize_t n_args) {
    if (check_count(n_args, 2)) return NULL;
    return run_job(self, args[0], &(Job){.is_search = args[1] == Py_True, .read = read_words});
}

static PyObject *words_batch(PyObject *self, PyObject *strings) {
    return run_job_on_all(self, strings, &(Job){.read = read_words});
}

static PyObject *read_entry_tags(const Cut *cut, PyObject *Py_UNUSED(string), void *Py_UNUSED(unused)) {
    PyObject *list = PyList_New(cut->words.n);
    for (Index i = 0; list && i < cut->words.n; i++) list = with_item(list, i, entry_tag(cut, cut->words.items[i]));
    return list;
}

static PyObject *entry_tags(PyObject *self, PyObject *string) {
    return run_job(self, string, &(Job){.read = read_entry_tags});
}

static int join_step(Cut *cut, void *separator) {
    return join_tokens(cut, ((Text *)separator)->points, ((Text *)separator)->length);
}

static PyObject *read_joined(const Cut *cut, PyObject *Py_UNUSED(string), void *Py_UNUSED(separator)) {
    return PyUnicode_FromKindAndData(PyUnicode_4BYTE_KIND, cut->result, cut->n_results);
}

static PyObject *joined(PyObject *self, PyObject *const *args, Py_ssize_t n_args) {
    if (check_count(n_args, 3) || check_text(args[2])) return NULL;
    Py_UCS4 *points = PyUnicode_AsUCS4Copy(args[2]);
    if (!points) return NULL;
    Text separator = {points, PyUnicode_GET_LENGTH(args[2])};
    PyObject *lines =
        run_job_on_all(self, args[0], &(Job){args[1] == Py_True, join_step, read_joined, &separator});
    PyMem_Free(points);
    return lines;
}

static int make_token_job(PyObject *self, PyObject *wants_confidence, Job *job) {
    const int is_wanted = PyObject_IsTrue(wants_confidence);
    *job = (Job){.read = read_tokens, .context = is_wanted ? ((CutterObject *)self)->calibration : NULL};
    return is_wanted < 0 ? -1 : 0;
}

static PyObject *tokens(PyObject *self, PyObject *const *args, Py_ssize_t n_args) {
    Job job;
    if (check_count(n_args, 3) || make_token_job(self, args[2], &job)) return NULL;
    job.is_search = args[1] == Py_True;
    return run_job(self, args[0], &job);
}

static PyObject *tokens_batch(PyObject *self, PyObject *const *args, Py_ssize_t n_args) {
    Job job;
    if (check_count(n_args, 2) || make_token_job(self, args[1], &job)) return NULL;
    return run_job_on_all(self, args[0], &job);
}

static PyMethodDef methods[] = {
    {"gaps", gaps, METH_O, NULL},
    {"entry_tags", entry_tags, METH_O, NULL},
    FAST_CALL("words", words),
    {"words_batch", words_batch, METH_O, NULL},
    FAST_CALL("joined", joined),
    FAST_CALL("tokens", tokens),
    FAST_CALL("tokens_batch", tokens_batch),
    {0},
};

PyTypeObject cutter_type = {
    PyVarObject_HEAD_INIT(NULL, 0)
    .tp_name = "cijie.native._core.Cutter",
    .tp_basicsize = sizeof(CutterObject),
    .tp_flags = Py_TPFLAGS_DEFAULT,
    .tp_new = cutter_new,
    .tp_dealloc = (destructor)cutter_dealloc,
    .tp_methods = methods,
};

/* The C twin of `_line_ends.unify_in_python`, which states what it does. */

#define Py_LIMITED_API 0x030B0000
#include <Python.h>
#include <string.h>

enum { LF = 1, CRLF = 2, CR = 4, NUL = 8 };

/* Releasing the GIL costs more than converting a few lines does. */
#define SMALL 2048

typedef struct {
    Py_ssize_t lf, cr, pairs, nul;
} Counts;

/* Byte-wide counters with no branches, so that compilers vectorize the inner loop. */
static Counts count(const char *data, Py_ssize_t size)
{
    Counts total = {0, 0, 0, 0};
    Py_ssize_t at = 0, last = size - 1;
    while (at < last) {
        Py_ssize_t end = last - at > 240 ? at + 240 : last;
        unsigned char lf = 0, cr = 0, pairs = 0, nul = 0;
        for (; at < end; at++) {
            lf += data[at] == '\n';
            cr += data[at] == '\r';
            pairs += (data[at] == '\r') & (data[at + 1] == '\n');
            nul += data[at] == '\0';
        }
        total.lf += lf, total.cr += cr, total.pairs += pairs, total.nul += nul;
    }
    if (size > 0) {
        total.lf += data[last] == '\n';
        total.cr += data[last] == '\r';
        total.nul += data[last] == '\0';
    }
    return total;
}

static void drop_paired_cr(const char *data, Py_ssize_t size, char *out)
{
    const char *end = data + size, *cr;
    while ((cr = memchr(data, '\r', (size_t)(end - data))) != NULL) {
        size_t kept = (size_t)(cr - data) + !(cr + 1 < end && cr[1] == '\n');
        memcpy(out, data, kept);
        out += kept;
        data = cr + 1;
    }
    memcpy(out, data, (size_t)(end - data));
}

static PyObject *unify(PyObject *Py_UNUSED(module), PyObject *input)
{
    /* Only bytes will do: a mutable buffer could change between the two passes. */
    char *data;
    Py_ssize_t size;
    if (PyBytes_AsStringAndSize(input, &data, &size) < 0)
        return NULL;

    PyThreadState *thread = size > SMALL ? PyEval_SaveThread() : NULL;
    Counts found = count(data, size);
    if (thread)
        PyEval_RestoreThread(thread);
    int seen = (found.lf > found.pairs ? LF : 0) | (found.pairs ? CRLF : 0) |
               (found.cr > found.pairs ? CR : 0) | (found.nul ? NUL : 0);
    if (!found.pairs)
        return Py_BuildValue("Oi", input, seen);

    PyObject *result = PyBytes_FromStringAndSize(NULL, size - found.pairs);
    if (result == NULL)
        return NULL;
    char *out = PyBytes_AsString(result);
    thread = size > SMALL ? PyEval_SaveThread() : NULL;
    drop_paired_cr(data, size, out);
    if (thread)
        PyEval_RestoreThread(thread);
    return Py_BuildValue("Ni", result, seen);
}

static PyMethodDef methods[] = {{"unify", unify, METH_O, NULL}, {NULL, NULL, 0, NULL}};
static PyModuleDef_Slot slots[] = {{0, NULL}};
static PyModuleDef definition = {
    PyModuleDef_HEAD_INIT, .m_name = "_speedups", .m_methods = methods, .m_slots = slots,
};

PyMODINIT_FUNC PyInit__speedups(void)
{
    return PyModuleDef_Init(&definition);
}

/* The C twin of `_line_ends.unify_in_python`, which states what it does. */

#include <Python.h>

#include "_bytes.h"

/* Taking the GIL back can cost more than converting a file of usual size does. */
#define SMALL (64 << 10)

/* A byte-wide counter, so that compilers vectorize the inner loop. */
static size_t count_pairs(const uint8_t *data, size_t size)
{
    size_t total = 0;
    for (size_t at = 1; at < size;) {
        size_t end = size - at > 240 ? at + 240 : size;
        uint8_t pairs = 0;
        for (; at < end; at++)
            pairs += (data[at - 1] == '\r') & (data[at] == '\n');
        total += pairs;
    }
    return total;
}

static PyObject *unify(PyObject *Py_UNUSED(module), PyObject *input)
{
    /* Only bytes will do: a mutable buffer could change between the passes. */
    char *text;
    Py_ssize_t length;
    if (PyBytes_AsStringAndSize(input, &text, &length) < 0)
        return NULL;
    const uint8_t *data = (const uint8_t *)text;
    size_t size = (size_t)length;

    PyThreadState *thread = size > SMALL ? PyEval_SaveThread() : NULL;
    int seen = byte_classes(data, size, 0) & (LF | CRLF | CR | NUL);
    size_t pairs = seen & CRLF ? count_pairs(data, size) : 0;
    if (thread)
        PyEval_RestoreThread(thread);
    if (!pairs)
        return Py_BuildValue("Oi", input, seen);

    PyObject *result = PyBytes_FromStringAndSize(NULL, (Py_ssize_t)(size - pairs));
    if (result == NULL)
        return NULL;
    uint8_t *out = (uint8_t *)PyBytes_AsString(result);
    thread = size > SMALL ? PyEval_SaveThread() : NULL;
    drop_paired_cr(data, size, out);
    if (thread)
        PyEval_RestoreThread(thread);
    return Py_BuildValue("Ni", result, seen);
}

static PyMethodDef methods[] = {{"unify", unify, METH_O, NULL}, {NULL, NULL, 0, NULL}};
static PyModuleDef_Slot slots[] = {
#ifdef Py_GIL_DISABLED
    {Py_mod_gil, Py_MOD_GIL_NOT_USED},
#endif
    {0, NULL},
};
static PyModuleDef definition = {
    PyModuleDef_HEAD_INIT, .m_name = "_speedups", .m_methods = methods, .m_slots = slots,
};

PyMODINIT_FUNC PyInit__speedups(void)
{
    prepare_bytes();
    return PyModuleDef_Init(&definition);
}

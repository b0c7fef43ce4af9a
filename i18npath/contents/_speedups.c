/* The C twins of `_line_ends.unify_in_python` and of the functions in `_searches.py`, and the
   encoder of `_by_table.py`. Those files state what they do. */

#define PY_SSIZE_T_CLEAN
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

static inline uint8_t starts_triples(const uint8_t *at)
{
    uint8_t leads = (at[0] ^ 0xe0) | (at[3] ^ 0xe0);
    uint8_t tails = (at[1] ^ 0x80) | (at[2] ^ 0x80) | (at[4] ^ 0x80) | (at[5] ^ 0x80);
    return (uint8_t)((leads & 0xf0) | (tails & 0xc0)) == 0;
}

/* A whole block is tested without a branch, so that compilers vectorize that. */
static PyObject *find_triples(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    enum { BLOCK = 128, LENGTH = 6 };
    const uint8_t *data;
    Py_ssize_t size, at, end;
    if (!PyArg_ParseTuple(arguments, "y#nn", &data, &size, &at, &end))
        return NULL;
    if (at < 0 || at > size || end < 0 || end > size)
        return PyErr_Format(PyExc_ValueError, "the range is not within the data");
    for (; end - at >= BLOCK + LENGTH; at += BLOCK) {
        const uint8_t *block = data + at;
        uint8_t found = 0;
        for (size_t step = 0; step < BLOCK; step++)
            found |= starts_triples(block + step);
        if (found)
            break;
    }
    for (; end - at >= LENGTH; at++)
        if (starts_triples(data + at))
            return PyLong_FromSsize_t(at);
    return PyLong_FromLong(-1);
}

static PyObject *walks_to_end(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    const uint8_t *data, *widths;
    Py_ssize_t size, count, at = 0;
    if (!PyArg_ParseTuple(arguments, "y#y#", &data, &size, &widths, &count))
        return NULL;
    if (count != 256)
        return PyErr_Format(PyExc_ValueError, "there must be a width for every byte");
    while (at < size && widths[data[at]])
        at += widths[data[at]];
    return PyBool_FromLong(at == size);
}

/* Return the end of the output, or NULL at bad UTF-8 or a character that the table lacks. */
static uint8_t *to_codes(const uint8_t *at, const uint8_t *end, const uint8_t *table, int add_cr,
                         uint8_t *out)
{
    while (at < end) {
        size_t lead = *at++, point;
        if (lead < 0x80) {
            if (lead == '\n' && add_cr)
                *out++ = '\r';
            *out++ = (uint8_t)lead;
            continue;
        }
        if (at == end || (*at & 0xC0) != 0x80 || lead < 0xC2 || lead > 0xEF)
            return NULL;
        point = (lead & 0x1F) << 6 | (*at++ & 0x3F);
        if (lead >= 0xE0) {
            if (at == end || (*at & 0xC0) != 0x80 || point < 0x800 >> 6)
                return NULL;
            point = point << 6 | (*at++ & 0x3F);
        }
        const uint8_t *code = table + 2 * point;
        if (code[0])
            *out++ = code[0];
        if ((*out++ = code[1]) == 0)
            return NULL;
    }
    return out;
}

static PyObject *encode(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    const uint8_t *data, *table;
    Py_ssize_t size, table_size;
    int add_cr;
    if (!PyArg_ParseTuple(arguments, "y#y#p", &data, &size, &table, &table_size, &add_cr))
        return NULL;
    if (table_size != 2 * 0x10000)
        return PyErr_Format(PyExc_ValueError, "there must be a code for every code point");
    /* No code is longer than its UTF-8, so only a line end can grow. */
    uint8_t *out = PyMem_Malloc(2 * (size_t)size);
    if (out == NULL)
        return PyErr_NoMemory();
    uint8_t *end = to_codes(data, data + size, table, add_cr, out);
    PyObject *result = end ? PyBytes_FromStringAndSize((char *)out, end - out) : Py_BuildValue("");
    PyMem_Free(out);
    return result;
}

static PyMethodDef methods[] = {
    {"encode", encode, METH_VARARGS, NULL},
    {"unify", unify, METH_O, NULL},
    {"find_triples", find_triples, METH_VARARGS, NULL},
    {"walks_to_end", walks_to_end, METH_VARARGS, NULL},
    {NULL, NULL, 0, NULL},
};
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

/* Take arguments from Python, release the GIL once for a whole batch, and build the results. */

#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include <stdlib.h>
#include <string.h>

#include "kernel.h"

/* Borrowed from a tuple, which no other thread can change while the GIL is released. */
static const char *path_at(PyObject *paths, Py_ssize_t index)
{
    char *path;
    return PyBytes_AsStringAndSize(PyTuple_GetItem(paths, index), &path, NULL) < 0 ? NULL : path;
}

/* Give a new item to a list. After any failure the list is NULL. */
static void put(PyObject **list, Py_ssize_t index, PyObject *item)
{
    if (item == NULL || PyList_SetItem(*list, index, item) < 0)
        Py_CLEAR(*list);
}

static PyObject *listing_to_python(const Listing *listing)
{
    if (listing->error)
        return PyLong_FromLong(listing->error);
    PyObject *parts = PyTuple_New(PARTS);
    for (int at = 0; parts != NULL && at < PARTS; at++) {
        const Buffer *part = &listing->parts[at];
        PyObject *bytes = PyBytes_FromStringAndSize(part->data, (Py_ssize_t)part->size);
        if (bytes == NULL || PyTuple_SetItem(parts, at, bytes) < 0)
            Py_CLEAR(parts);
    }
    return parts;
}

static PyObject *list_directories(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    PyObject *paths, *result = NULL;
    int stamped;
    if (!PyArg_ParseTuple(arguments, "O!p", &PyTuple_Type, &paths, &stamped))
        return NULL;
    Py_ssize_t count = PyTuple_Size(paths), taken = 0;
    struct {
        const char *path;
        Listing listing;
    } *jobs = calloc((size_t)count + 1, sizeof *jobs);
    if (jobs == NULL)
        return PyErr_NoMemory();
    while (taken < count && (jobs[taken].path = path_at(paths, taken)) != NULL)
        taken++;
    if (taken == count) {
        Py_BEGIN_ALLOW_THREADS
        for (Py_ssize_t at = 0; at < count; at++)
            list_directory(jobs[at].path, stamped, &jobs[at].listing);
        Py_END_ALLOW_THREADS
        result = PyList_New(count);
    }
    for (Py_ssize_t at = 0; at < count; at++) {
        if (result != NULL)
            put(&result, at, listing_to_python(&jobs[at].listing));
        free_listing(&jobs[at].listing);
    }
    free(jobs);
    return result;
}

static PyObject *content_to_python(const Content *content)
{
    if (content->data == NULL)
        return Py_NewRef(Py_None);
    return PyBytes_FromStringAndSize((const char *)content->data, (Py_ssize_t)content->size);
}

static PyObject *files_to_python(const File *files, Py_ssize_t count)
{
    PyObject *ids = PyList_New(count);
    for (Py_ssize_t at = 0; ids != NULL && at < count; at++)
        put(&ids, at, PyUnicode_FromString(files[at].content.id));
    PyObject *contents = ids ? PyList_New(count) : NULL;
    for (Py_ssize_t at = 0; contents != NULL && at < count; at++)
        put(&contents, at, content_to_python(&files[at].content));
    PyObject *stamps =
        contents ? PyBytes_FromStringAndSize(NULL, count * (Py_ssize_t)sizeof(Stamp)) : NULL;
    unsigned long long size = 0;
    for (Py_ssize_t at = 0; stamps != NULL && at < count; at++) {
        ((Stamp *)PyBytes_AsString(stamps))[at] = files[at].stamp;
        size += files[at].size;
    }
    return Py_BuildValue("NNNK", ids, contents, stamps, size);
}

static bool choose_lanes(const char *hash, int width, Lanes *lanes)
{
    bool is_sha1 = strcmp(hash, "sha1") == 0, is_known = is_sha1 || strcmp(hash, "sha256") == 0;
    *lanes = (Lanes){.algorithm = is_sha1 ? SHA1 : SHA256, .width = width};
    bool is_built = width == 4 || width == 8 || width == 16;
    if (!width || (is_known && is_built && width <= widest_lanes()))
        return true;
    PyErr_Format(PyExc_ValueError, "there are no %d lanes for %s", width, hash);
    return false;
}

static bool file_at(PyObject *paths, PyObject *tables, Py_ssize_t index, File *file)
{
    char *table;
    Py_ssize_t size;
    if ((file->path = path_at(paths, index)) == NULL ||
        PyBytes_AsStringAndSize(PyTuple_GetItem(tables, index), &table, &size) < 0)
        return false;
    if (size < CLASS_SETS) {
        PyErr_Format(PyExc_ValueError, "a table is too short");
        return false;
    }
    file->table = (const uint8_t *)table;
    file->codes = (Codes){file->table + CLASS_SETS, (size_t)(size - CLASS_SETS) / 2};
    return true;
}

static PyObject *convert_files(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    PyObject *paths, *tables, *result = NULL;
    Py_ssize_t limit;
    const char *hash;
    int width, keep;
    if (!PyArg_ParseTuple(arguments, "O!O!nsip", &PyTuple_Type, &paths, &PyTuple_Type, &tables,
                          &limit, &hash, &width, &keep))
        return NULL;
    Py_ssize_t count = PyTuple_Size(paths), taken = 0;
    Lanes lanes;
    if (PyTuple_Size(tables) != count || limit < 0 || limit > INT32_MAX / 3)
        return PyErr_Format(PyExc_ValueError, "the tables or the limit are out of range");
    if (!choose_lanes(hash, width, &lanes))
        return NULL;
    File *files = calloc((size_t)count + 1, sizeof *files);
    if (files == NULL)
        return PyErr_NoMemory();
    while (taken < count && file_at(paths, tables, taken, &files[taken]))
        taken++;
    if (taken == count) {
        lanes.keeps_data = keep;
        size_t done;
        Py_BEGIN_ALLOW_THREADS
        done = read_files(files, (size_t)count, (size_t)limit, width ? &lanes : NULL);
        Py_END_ALLOW_THREADS
        result = files_to_python(files, (Py_ssize_t)done);
    }
    for (Py_ssize_t at = 0; at < count; at++)
        free(files[at].content.data);
    free(files);
    return result;
}

/* All is borrowed from tuples of bytes, which no other thread can change. */
static bool new_file_at(PyObject *jobs, Py_ssize_t index, NewFile *file)
{
    PyObject *data, *table;
    if (!PyArg_ParseTuple(PyTuple_GetItem(jobs, index), "ySSi", &file->path, &data, &table,
                          &file->mode))
        return false;
    file->data = (const uint8_t *)PyBytes_AsString(data);
    file->size = (size_t)PyBytes_Size(data);
    file->table = (const uint8_t *)PyBytes_AsString(table);
    if (PyBytes_Size(table) == CLASS_SETS && file->size < INT32_MAX / 2)
        return true;
    PyErr_Format(PyExc_ValueError, "a table or a content is out of range");
    return false;
}

static PyObject *write_files(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    PyObject *jobs, *ids = NULL;
    const char *hash;
    int width;
    Lanes lanes;
    if (!PyArg_ParseTuple(arguments, "O!si", &PyTuple_Type, &jobs, &hash, &width) ||
        !choose_lanes(hash, width, &lanes))
        return NULL;
    Py_ssize_t count = PyTuple_Size(jobs), taken = 0;
    NewFile *files = calloc((size_t)count + 1, sizeof *files);
    if (files == NULL)
        return PyErr_NoMemory();
    while (taken < count && new_file_at(jobs, taken, &files[taken]))
        taken++;
    if (taken == count) {
        Py_BEGIN_ALLOW_THREADS
        create_files(files, (size_t)count, width ? &lanes : NULL);
        Py_END_ALLOW_THREADS
        ids = PyList_New(count);
    }
    for (Py_ssize_t at = 0; ids != NULL && at < count; at++)
        put(&ids, at,
            files[at].is_written ? PyUnicode_FromString(files[at].content.id) : Py_NewRef(Py_None));
    free(files);
    return ids;
}

static int add_constants(PyObject *module)
{
    if (PyModule_AddIntConstant(module, "WIDEST_LANES", widest_lanes()) < 0)
        return -1;
    return PyModule_AddIntConstant(module, "HAS_SHA_INSTRUCTIONS", has_sha_instructions());
}

static PyMethodDef methods[] = {
    {"list_directories", list_directories, METH_VARARGS, NULL},
    {"convert_files", convert_files, METH_VARARGS, NULL},
    {"write_files", write_files, METH_VARARGS, NULL},
    {NULL, NULL, 0, NULL},
};
static PyModuleDef_Slot slots[] = {
    {Py_mod_exec, (void *)add_constants},
#ifdef Py_GIL_DISABLED
    {Py_mod_gil, Py_MOD_GIL_NOT_USED},
#endif
    {0, NULL},
};
static PyModuleDef definition = {
    PyModuleDef_HEAD_INIT, .m_name = "_native", .m_methods = methods, .m_slots = slots,
};

PyMODINIT_FUNC PyInit__native(void)
{
    prepare_bytes();
    return PyModuleDef_Init(&definition);
}

#include <Python.h>

#include "tree_sitter/tree-sitter-mindir.h"

static PyObject* language(PyObject* Py_UNUSED(module), PyObject* Py_UNUSED(arguments)) {
  return PyCapsule_New((void*)tree_sitter_mindir(), "tree_sitter.Language", NULL);
}

static PyMethodDef methods[] = {
    {"language", language, METH_NOARGS, "The grammar, for tree_sitter.Language."},
    {NULL, NULL, 0, NULL},
};

static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "_binding", .m_methods = methods};

PyMODINIT_FUNC PyInit__binding(void) { return PyModuleDef_Init(&definition); }

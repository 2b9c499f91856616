#define NAPI_VERSION 8
#include <node_api.h>

#include "tree_sitter/tree-sitter-mindir.h"

// The tree-sitter package accepts only pointers that carry this tag.
static const napi_type_tag language_tag = {0x8AF2E5212AD58ABF, 0xD5006CAD83ABBA16};

NAPI_MODULE_INIT() {
  napi_value language = NULL;
  if (napi_create_external(env, (void*)tree_sitter_mindir(), NULL, NULL, &language) != napi_ok ||
      napi_type_tag_object(env, language, &language_tag) != napi_ok ||
      napi_set_named_property(env, exports, "language", language) != napi_ok) {
    napi_throw_error(env, NULL, "could not export the mindir grammar");
  }
  return exports;
}

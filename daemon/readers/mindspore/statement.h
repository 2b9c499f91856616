// A whole statement, read back from the file and cut into its parts. All views point into that text.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "model/dump.h"
#include "readers/mindspore/head.h"
#include "readers/mindspore/types.h"
#include "support/source.h"

namespace irnav::mindspore {

struct Statement {
  Head head;
  TypeLine abstractTypes;
  TypeLine symbolicTypes;
  TypeLine deviceTypes;
  std::string_view scope;
  std::string_view fullName;
  std::string_view comments;  // the lines after the types and the scope
  std::string_view debugName;
  bool hasModernScope = false;  // `# Scope:` came with the release that turned the stack outermost first

  void parse(std::string_view text);
  std::string_view resultType() const;
};

// A parameter's own line, in a header or a funcgraph signature. One in a subgraph signature has only its
// name.
struct Declaration {
  std::string_view name;
  std::string_view type;
  std::string_view symbolicShape;
  std::string_view deviceType;
  bool weight = false;

  static Declaration of(const Dump& dump, NodeId parameter, std::string_view line);
};

// The lines above a signature.
struct Preamble {
  std::string_view realName;  // of a funcgraph
  std::string_view parameterTypes;
  std::vector<std::string_view> attributes;

  static Preamble of(std::string_view text);
};

std::string readText(const Source& stage, const Node& node);

// Takes one line off `text`.
std::string_view takeLine(std::string_view& text);

}  // namespace irnav::mindspore

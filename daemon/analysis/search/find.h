#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/provenance/provenance.h"
#include "analysis/search/source_search.h"
#include "model/shape.h"
#include "support/task.h"

namespace irnav {

// A node must meet every condition that is given. patterns.h says how words match.
struct Query {
  std::vector<std::string> ops;  // any of them
  std::string scope;             // a part of the scope, or a full name
  std::string name;              // a full name, or the name of a node, weight or graph
  std::string type;
  std::string format;
  std::vector<std::string> attributes;  // all of them
  std::optional<Shape> shape;
  std::optional<SourcePlace> source;
  std::string text;                 // a part of a quoted line on its stack
  std::optional<std::string> cell;  // the path of a Cell that it is in or below

  // Whether findByOperator is enough, which needs only the skeleton.
  bool asksOnlyForOperators() const;
  bool asksForProvenance() const { return source || !text.empty() || cell; }
};

struct Hit {
  NodeId node = kNone;
  std::optional<Frame> frame = {};  // the one that fits, in a search by source or text
};

// Both in text order. `provenance` is needed only if the query asks for it.
std::vector<Hit> findNodes(const Program& program, const Provenance* provenance, const Query& query,
                           const Task& task);
std::vector<Hit> findByOperator(const Dump& dump, const std::vector<std::string>& ops);

// Whether any node's traits have an attribute with the key of this pattern.
bool knowsAttribute(const Traits& traits, const std::string& pattern);

}  // namespace irnav

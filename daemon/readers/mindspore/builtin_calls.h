// A failure dump shows graphs as they were parsed. There `(a, b)` and `t[1]` are calls to a name that another
// node looks up, not yet operators.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "model/node.h"

namespace irnav::mindspore {

class BuiltinCalls {
 public:
  // Takes the head of each statement of a graph in turn. Gives the role of one that makes or indexes a tuple.
  std::optional<Role> read(std::string_view head);
  void forget() { roles_.clear(); }

 private:
  std::map<std::string, Role, std::less<>> roles_;  // by the number of the node that looks the name up
};

}  // namespace irnav::mindspore

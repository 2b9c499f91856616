// A picture of a node's neighbourhood, of one graph, or of a whole stage.
#pragma once

#include "queries/common/request.h"

namespace irnav {

struct GraphArguments {
  Place at;
  std::optional<uint32_t> radius = {};
  std::optional<std::string> subgraph = {};
  std::optional<uint32_t> depth = {};
  std::optional<Place> diff = {};
  std::optional<std::string> format = {};
  bool all = false;
};

struct GraphPicture {
  std::string format;
  std::string text;
  size_t boxes = 0;
  size_t arrows = 0;
  bool folded = false;
  bool cut = false;
};

namespace query {
GraphPicture graph(Request& request, const GraphArguments& arguments);
}

}  // namespace irnav

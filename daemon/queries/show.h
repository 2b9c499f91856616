// The compact view, which has one row for each node. Rows come from the model and not from the text, so a
// format that nobody can read by eye gets the same view.
#pragma once

#include "queries/outline.h"

namespace irnav {

struct ShowArguments : ExcerptArguments {
  uint32_t width = 0;
  bool inlays = false;
  bool quick = false;
};

struct ShownOperand {
  std::string text;
  NodeKind kind = NodeKind::Node;
  uint32_t slot = 0;
  std::optional<uint32_t> line = {};
  std::optional<uint32_t> column = {};
  std::optional<std::string> label = {};
  std::string bareConstant = {};  // It is what people are shown of a constant: `1` for `I64(1)`.
};

// Where a row's hints go when an editor draws them into the dump's own text.
struct Inlays {
  std::optional<size_t> typeColumn = {};  // It is not set where the line already shows the type.
};

// The line that opens a stage in a log.
struct Banner : Place {
  std::string text = {};
};

// It has a device type and a layout only where they are unusual.
struct ShownRow : Symbol {
  std::optional<ShownOperand> called = {};
  std::vector<ShownOperand> operands = {};
  std::string layout = {};
  std::optional<std::string> shortScope = {};
  std::optional<uint32_t> stackDepth = {};
  std::optional<std::string> error = {};
  std::optional<Banner> banner = {};
  std::optional<Inlays> inlays = {};
  bool pending = false;  // Its line and Cell are not worked out yet.
};

namespace query {
Listing<ShownRow> show(Request& request, const ShowArguments& arguments);
}

}  // namespace irnav

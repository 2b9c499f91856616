#include "analysis/shapes/inferring.h"

#include <fmt/format.h>

#include "readers/mindspore/mindspore_reader.h"
#include "support/error.h"
#include "support/text.h"

namespace irnav::testing {
namespace {

std::string printedType(std::string_view type) {
  const std::string_view element = trim(type.substr(0, type.find('(')));
  return fmt::format("<Tensor[{}], {}>", element.empty() ? "Float32" : element, type.substr(type.find('(')));
}

std::string withParameterNames(std::string_view statement) {
  std::string text;
  for (size_t at = 0; at < statement.size(); ++at) {
    text += statement[at];
    if (statement[at] == '%' && isLetter(statement[at + 1]))
      text += fmt::format("para{}_", statement[at + 1] - 'a' + 1);
  }
  return text;
}

}  // namespace

std::string spelled(const Abstract& value) {
  if (value.isTensor()) return fmt::format("{} {}", value.element.name, formatShape(value.shape));
  if (!value.is(Abstract::Kind::Tuple)) return "?";
  std::vector<std::string> items;
  items.reserve(value.items.size());
  for (const AbstractRef& item : value.items) items.push_back(spelled(*item));
  return "[" + join(items, ", ") + "]";
}

std::string programText(const std::vector<std::string>& inputs, std::string_view body,
                        std::string_view graphs) {
  std::string text = "# IR entry: @main\n";
  for (size_t at = 0; at < inputs.size(); ++at)
    text += fmt::format("%para{}_{}: {}\n", at + 1, static_cast<char>('a' + at), printedType(inputs[at]));
  text += "subgraph @main() {\n";
  size_t count = 0;
  for (std::string_view line : split(body, '\n')) {
    line = trim(line);
    if (consume(line, "->")) {
      text += fmt::format("      : () -> ({})\n", printedType(line));
    } else if (line.starts_with('#')) {
      text += fmt::format("      {}\n", line);
    } else if (!line.empty()) {
      text += fmt::format("  %{0}(v{0}) = {1}\n", count++, withParameterNames(line));
    }
  }
  return text + fmt::format("  Return(%{})\n}}\n{}", count - 1, graphs);
}

Inferred::Inferred(const std::string& text)
    : dump(mindsporeReader().scan(Source::fromText(text), Task())),
      traits(mindsporeReader().readTraits(Source::fromText(text), dump, Task())),
      semantics(mindsporeReader().readSemantics(program(), Task())),
      inference(inferShapes(program(), semantics, Task())) {}

NodeId Inferred::nodeOf(std::string_view op) const {
  for (NodeId node = 0; node < dump.nodeCount(); ++node) {
    if (dump.op(node).text() == op) return node;
  }
  throw Error(fmt::format("no node is a {}", op));
}

std::string Inferred::result() const { return spelled(*inference.values[dump.graph(dump.entry()).result]); }

}  // namespace irnav::testing

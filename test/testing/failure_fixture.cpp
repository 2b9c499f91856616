#include "testing/failure_fixture.h"

#include <fmt/format.h>

#include <vector>

#include "support/text.h"

namespace irnav::testing {
namespace {

std::string typesOf(std::string_view brief) {
  std::vector<std::string> types;
  for (const std::string_view part : split(brief, ';')) {
    const std::string_view type = trim(part);
    if (type.empty()) continue;
    if (type.starts_with('<')) {
      types.emplace_back(type);
    } else if (isDigit(type[0])) {
      types.push_back(fmt::format("<Tensor[Float32], ({})>", type));
    } else {
      types.push_back(type == "null" ? "<null>" : fmt::format("<{}, NoShape>", type));
    }
  }
  return join(types, ", ");
}

std::string_view takeTail(std::string_view& line, std::string_view separator) {
  const size_t at = line.rfind(separator);
  if (at == std::string_view::npos) return {};
  const std::string_view tail = line.substr(at + separator.size());
  line = line.substr(0, at);
  return tail;
}

std::string expanded(std::string_view line) {
  if (consume(line, "> ")) return fmt::format("#------------------------> {}\n", line);
  std::string_view number = takeTail(line, "  @");
  const char* file = consume(number, "L") ? "/lib/site-packages/mindspore/layers.py" : "/data/m.py";
  const std::string frame =
      number.empty() ? "" : fmt::format("# In file {}:{}, 4~8/    code/\n", file, number);
  if (contains(line, "subgraph @")) return fmt::format("\n{}{}\n", frame, line);
  std::string_view inputs = takeTail(line, "  ::");
  const std::string_view output = takeTail(inputs, " -> ");
  std::string text = fmt::format("{}\n", line);
  if (!output.empty()) text += fmt::format("      : ({}) -> ({})\n", typesOf(inputs), typesOf(output));
  return frame.empty() ? text : text + "      " + frame;
}

}  // namespace

std::string failureDump(std::string_view graphs, std::string_view message) {
  std::string text = fmt::format(
      "# The following shows the last analyze fail log message.\n\n--------\n- Caught "
      "exception:\n--------\n{}\n"
      "# The following shows the IR when the function graphs evaluation fails to help locate the problem.\n\n"
      "# IR entry: @main\n# Total subgraphs: 0\n%para1_x: <null>\n",
      message);
  for (const std::string_view line : split(trim(graphs), '\n')) text += expanded(line);
  if (contains(graphs, "# The rest function graphs")) return text;
  return text + "\n# The rest function graphs are the following:\nNo more function graphs.\n";
}

}  // namespace irnav::testing

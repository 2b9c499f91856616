#include "sketch.h"

#include <fmt/format.h>

namespace irnav::testing {
namespace {

std::string frameComment(std::string_view frame, std::string_view script) {
  std::string_view path = "/work/net.py";
  if (consume(frame, "f")) {
    path = "/env/site-packages/mindspore/ops/function.py";
    script = "def function(x):\n    return primitive(x)";
  } else if (consume(frame, "c")) {
    path = "/env/site-packages/mindspore/nn/layer.py";
    script = "def construct(self, x):\n    return self.primitive(x)";
  }
  const int64_t line = parseInteger(frame.substr(0, countDigits(frame))).value_or(0);
  const std::string_view text = split(script, '\n').at(line - 1);
  size_t column = text.find_first_not_of(' ');
  for (const std::string_view before : {" = ", "return "}) {
    if (contains(text, before)) column = text.find(before) + before.size();
  }
  return fmt::format("# In file {}:{}, {}~{}/{}/\n", path, frame, column, text.size(), text);
}

std::string expanded(std::string_view script, std::string_view dumps) {
  consume(script, "\n");
  std::string text;
  for (const std::string_view line : split(dumps, '\n')) {
    const size_t notes = std::min(line.find(" // "), line.size());
    const std::string statement = std::string(line.substr(0, notes)) + "\n";
    const auto words =
        notes == line.size() ? std::vector<std::string_view>() : split(line.substr(notes + 4), ' ');
    if (line.starts_with("subgraph")) {
      text += (words.empty() ? "" : frameComment(words[0], script)) + statement;
      continue;
    }
    text += statement;
    for (size_t at = 0; at < words.size(); ++at) {
      std::string_view word = words[at];
      const bool isGradient = consume(word, "∇");
      text += at > 0 ? "      " + frameComment(word, script)
                     : fmt::format("      # Scope: ({}Default{}{})\n", isGradient ? "Gradients/" : "",
                                   word == "-" ? "" : "/", word == "-" ? "" : word);
    }
  }
  return text;
}

}  // namespace

Sketch::Sketch(std::string_view script, std::string_view dumps) : Fixture(expanded(script, dumps)) {}

Value Sketch::describe(const std::string& marker) const { return ask("describe", at(marker)); }

std::string Sketch::origin(const std::string& marker) const {
  const Value node = describe(marker);
  return fmt::format("{}{}{}", node["source"]["line"].integer(), node["source"]["shared"].flag() ? "?" : "",
                     node.has("cell") ? " [" + node["cell"].string() + "]" : "");
}

}  // namespace irnav::testing

#include "queries/stages/stage_testing.h"

#include <fmt/format.h>

#include "support/paths.h"

namespace irnav::testing {
namespace {

constexpr std::string_view kTail = " :: ";

std::string expandLine(std::string_view line) {
  const size_t typeAt = line.find(kTail);
  std::string text = std::string(line.substr(0, typeAt)) + "\n";
  if (typeAt == std::string_view::npos) return text;
  line.remove_prefix(typeAt + kTail.size());
  const size_t sourceAt = line.find(kTail);
  const auto type = split(line.substr(0, sourceAt), ' ');
  text += fmt::format("      : (<null>) -> (<Tensor[{}], ({})>)\n      # Scope: (Default/fc-Dense)\n",
                      type[0], type[1]);
  if (sourceAt == std::string_view::npos) return text;
  return text +
         fmt::format("      # In file /data/net.py:{}, 4~9/code/\n", line.substr(sourceAt + kTail.size()));
}

std::string expandFile(std::string_view text) {
  std::string body;
  for (const std::string_view line : split(trimRight(text), '\n')) body += expandLine(line);
  if (contains(body, "# IR entry")) return body;
  if (!contains(body, "subgraph @")) body = "subgraph @net_1() {\n" + body + "}\n";
  return "# IR entry: @net_1\n%para1_x: <Tensor[Float32], (2)>\n%para2_y: <Tensor[Float32], (2)>\n"
         "%para3_w: <Ref[Tensor[Float32]], (2), ref_key=w>  :  has_default\n\n" +
         body;
}

}  // namespace

std::string Stages::expand(std::string_view text) {
  std::string expanded;
  for (size_t at = text.find("//- "); at != std::string_view::npos;) {
    const size_t body = text.find('\n', at) + 1;
    const size_t next = text.find("//- ", body);
    expanded.append(text.substr(at, body - at)).append(expandFile(text.substr(body, next - body)));
    at = next;
  }
  return expanded;
}

Value Stages::follow(const std::string& marker, std::string_view file) const {
  return ask("follow", at(marker).set("to", path(file)));
}

Strings column(const Value& list, std::string_view key) {
  Strings values;
  for (const Value& item : list.items()) values.push_back(item[key].string());
  return values;
}

Strings strings(const Value& list) {
  Strings values;
  for (const Value& item : list.items()) values.push_back(item.string());
  return values;
}

Strings filesOf(const Value& locations) {
  Strings files;
  for (const Value& location : locations.items()) files.emplace_back(fileName(location["path"].string()));
  return files;
}

Value follow(const std::string& from, int line, const std::string& to) {
  return ask("follow", position(from, line).set("to", to));
}

Value diff(const std::string& from, const std::string& to) {
  return ask("diff", Value::map({{"from", from}, {"to", to}}));
}

}  // namespace irnav::testing

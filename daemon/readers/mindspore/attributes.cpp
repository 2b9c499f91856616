#include "readers/mindspore/attributes.h"

#include <algorithm>

#include "readers/mindspore/brackets.h"
#include "readers/mindspore/names.h"
#include "support/text.h"

namespace irnav::mindspore {
namespace {

bool isKey(std::string_view text) {
  return !text.empty() && std::ranges::all_of(text, [](char c) {
    return isLetter(c) || isDigit(c) || c == '_' || c == ' ' || c == '.' || c == '-';
  });
}

// Inserted operators are named with a hash of other nodes' names: redistribution_op_6875376823964632078.
std::string withoutHashes(std::string_view name) {
  constexpr size_t kShortestHash = 12;
  std::string plain;
  while (!name.empty()) {
    const size_t digits = countDigits(name);
    if (digits < kShortestHash) plain += name.substr(0, std::max<size_t>(digits, 1));
    name.remove_prefix(std::max<size_t>(digits, 1));
  }
  return plain;
}

}  // namespace

size_t collectList(std::string_view list, char separator, AttributeTexts& attributes) {
  static thread_local std::vector<std::string_view> items;  // It is needed for nearly every statement.
  items.clear();
  const size_t closer = splitList(list, 0, Quoting::Nearest, items).closer;
  const size_t first = attributes.size();
  for (const std::string_view item : items) {
    const size_t at = item.find(separator);
    if (at != kNowhere && isKey(item.substr(0, at))) {
      attributes.push_back({trim(item.substr(0, at)), trim(item.substr(at + 1))});
    } else if (attributes.size() > first) {  // a bare string with a comma in it
      std::string_view& value = attributes.back().value;
      value = {value.data(), static_cast<size_t>(item.data() + item.size() - value.data())};
    }
  }
  return closer;
}

void collectBlocks(std::string_view tail, AttributeTexts& attributes) {
  if (trimLeft(tail).starts_with('#')) return;
  for (size_t open = tail.find('{'); open != kNowhere; open = tail.find('{')) {
    tail.remove_prefix(open + 1);
    // Labels end a block even when a value has left a bracket open.
    const size_t label = tail.find("} cnode_");
    const size_t closer = collectList(tail.substr(0, label), ':', attributes);
    tail.remove_prefix(std::min({closer, label, tail.size()}));
  }
}

bool isIdentity(std::string_view key) {
  return key.ends_with("unique_id") || key.ends_with("node_id") || key == "forward_node_name" ||
         key == "related_fusion_key" || key == "compile_phase";
}

std::string comparableAttributes(const AttributeTexts& attributes) {
  std::vector<std::string> lines;
  for (const auto& [key, value] : attributes) {
    if (isIdentity(key)) continue;
    std::string plain = key == "instance name" ? withoutHashes(value) : withoutAddresses(value);
    if (key == "func_graph") plain = graphStem(plain);
    lines.push_back(std::string(key) + ": " + plain);
  }
  std::ranges::sort(lines);
  lines.erase(std::unique(lines.begin(), lines.end()), lines.end());
  return join(lines, "\n");
}

}  // namespace irnav::mindspore

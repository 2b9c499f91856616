#include "analysis/search/operator_names.h"

#include <algorithm>
#include <unordered_set>

#include "support/text.h"

namespace irnav {
namespace {

std::string looseName(std::string_view name) {
  std::string loose = lowerCase(name);
  std::erase(loose, '_');
  return loose;
}

}  // namespace

std::vector<std::string> operatorsContaining(const Dump& dump, std::string_view name) {
  const std::string wanted = looseName(name);
  std::vector<std::string> found;
  std::unordered_set<AtomId> seen;
  for (NodeId node = 0; node < dump.nodeCount() && !wanted.empty(); ++node) {
    if (seen.insert(dump.node(node).op).second && contains(looseName(dump.op(node).text()), wanted))
      found.emplace_back(dump.op(node).text());
  }
  return found;
}

std::vector<std::string> operatorsSpelledLike(const Dump& dump, std::string_view name) {
  std::vector<std::string> found = operatorsContaining(dump, name);
  std::erase_if(found, [&](const std::string& op) { return looseName(op) != looseName(name); });
  return found;
}

}  // namespace irnav

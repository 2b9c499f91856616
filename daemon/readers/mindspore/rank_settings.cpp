#include "readers/mindspore/rank_settings.h"

#include "support/hash_table.h"
#include "support/text.h"

namespace irnav::mindspore {
namespace {

bool isAttributeOfRank(std::string_view line) {
  const std::string key = lowerCase(line.substr(0, line.find(':')));
  // A convolution has `group` too, as a number. Each rank draws its own random numbers.
  const bool namesGroup = contains(key, "group") && !line.substr(key.size()).starts_with(": I64(");
  return namesGroup || contains(key, "rank") || key == "offset" || key.starts_with("seed");
}

Hash attributesOfEveryRank(std::string_view lines) {
  Hash hash = 0;
  for (const std::string_view line : split(lines, '\n')) {
    if (!isAttributeOfRank(line)) hash = mix(hash, hashOf(line));
  }
  return hash;
}

// A rank's slice is cut out by its offsets, or picked from a Split. A collective may take its group too.
bool takesRankAsConstant(const Program& program, NodeId node) {
  const Role role = program.dump.role(node);
  return role == Role::Collective || role == Role::TupleItem ||
         contains(program.dump.op(node).text(), "Slice");
}

// Indices into a table that is cut are moved and masked with integers. A constant tensor may be cut itself.
bool mayBeOfRank(std::string_view constant) {
  return constant.starts_with("Tensor(") &&
         (!constant.starts_with("Tensor(shape=[],") || contains(constant, "dtype=Int"));
}

}  // namespace

Hash settingsOfEveryRank(const Program& program) {
  HashTable<Hash> known;
  Hash hash = 0;
  for (NodeId node = 0; node < program.dump.nodeCount(); ++node) {
    if (!isOperation(program.dump.role(node))) continue;
    const Atom attributes = program.traits.nodes[node].attributes;
    const auto [settings, isNew] = known.tryAdd(attributes.hash());
    if (isNew) settings = attributesOfEveryRank(attributes.text());
    hash = mix(hash, settings);
    if (takesRankAsConstant(program, node)) continue;
    for (const Atom constant : program.traits.constants(node))
      hash = mix(hash, mayBeOfRank(constant.text()) ? 0 : constant.hash());
  }
  return hash;
}

}  // namespace irnav::mindspore

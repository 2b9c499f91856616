// What must hold for any text at all, in any reader. Tests and fuzzers share it.
#pragma once

#include <algorithm>
#include <iterator>
#include <string>
#include <utility>

#include "readers/reader.h"

namespace irnav::testing {

inline std::vector<ReferenceId> distinct(std::span<const ReferenceId> sorted) {
  std::vector<ReferenceId> ids;
  std::ranges::unique_copy(sorted, std::back_inserter(ids));
  return ids;
}

inline std::string faultInStage(const Reader& reader, const Source& stage) {
  const Dump dump = reader.scan(stage, Task());
  const Traits traits = reader.readTraits(stage, dump, Task());
  if (traits.nodes.size() != dump.nodeCount()) return "traits and nodes differ in number";
  for (NodeId id = 0; id < dump.nodeCount(); ++id) {
    const Node node = dump.node(id);
    if (node.begin > node.end || node.end > stage.size()) return "a node's bytes are outside the stage";
    if (node.line == 0 || node.line > node.lastLine || node.lastLine > dump.lineCount())
      return "a node's lines are outside the stage";
    if (id > 0 &&
        std::pair(node.line, node.column) < std::pair(dump.node(id - 1).line, dump.node(id - 1).column))
      return "nodes are out of order";
    if (node.graph != kNone && node.graph >= dump.graphs().size()) return "a node is in no graph";
    if (node.role == Role::Result && dump.operand(id, 0) == kNone) return "a result has no operation";
    const NodeTraits& own = traits.nodes[id];
    if (own.firstOperand + own.operandCount > traits.operands.size() ||
        own.firstStack + own.stackCount > traits.stacks.size())
      return "traits point outside their tables";
    constexpr NodeId kMostDetails = 40;
    if (id < kMostDetails && !std::ranges::equal(dump.findUses({&id, 1}), distinct(dump.uses(id))))
      return "searching for uses finds others than the table has";
    if (id < kMostDetails) reader.readDetails(stage, dump, id);
  }
  for (ReferenceId id = 0; id < dump.references().size(); ++id) {
    for (const NodeId target : dump.targets(dump.references()[id])) {
      if (target >= dump.nodeCount()) return "a reference leads nowhere";
      if (!std::binary_search(dump.uses(target).begin(), dump.uses(target).end(), id))
        return "a reference is not among its target's uses";
    }
  }
  return {};
}

// Empty when all is well.
inline std::string faultInReading(const Reader& reader, const std::string& text) {
  const Source file = Source::fromText(text);
  const std::vector<Section> sections = reader.recognise(file, file.read(0, 4096), Task());
  if (sections.empty()) return faultInStage(reader, file);
  Folder folder;
  reader.arrange({{"/dumps/a", sections}}, folder);
  if (folder.stages.size() != sections.size()) return "a section is no stage";
  for (const Section& section : sections) {
    if (section.begin > section.end || section.end > file.size()) return "a section is outside the file";
    if (std::string fault = faultInStage(reader, file.slice(section.begin, section.end)); !fault.empty())
      return fault;
  }
  return {};
}

}  // namespace irnav::testing

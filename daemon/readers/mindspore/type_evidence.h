// A type line says what type each operand has, which can rule out a definition that the name alone allows.
// The scanner keeps no types, so the few that are needed are read back from the file.
#pragma once

#include <unordered_map>
#include <vector>

#include "model/dump_builder.h"
#include "support/source.h"

namespace irnav::mindspore {

class TypeEvidence {
 public:
  TypeEvidence(DumpBuilder& builder, const Source& stage) : builder_(builder), stage_(stage) {}

  // True only when both types are known, and differ.
  bool rulesOut(ReferenceId use, NodeId definition);
  bool declaresFunction(NodeId headerParameter);

 private:
  Hash expectedAt(ReferenceId use);
  Hash resultOf(NodeId node);

  DumpBuilder& builder_;
  const Source& stage_;
  std::unordered_map<NodeId, Hash> results_;
  NodeId user_ = kNone;
  std::vector<Hash> userInputs_;
};

}  // namespace irnav::mindspore

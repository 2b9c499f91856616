// From a request to what it asks about, and from nodes to results.
#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "analysis/flow/call_graph.h"
#include "model/details.h"
#include "service/method.h"

namespace irnav {

constexpr Argument kStage = {"path", Argument::Type::Place, "a dump; for a folder, its last main stage",
                             Argument::Need::Positional};
constexpr Argument kLimit = {"limit", Argument::Type::Integer, "list at most this many"};

// The stage that `path` names. For a folder it is the last of the main track, and a warning says which.
OpenStage oneStage(Request& request);

// The stages that `path` stands for, when it is a folder, or a file of several stages and there is no `line`,
// or there is `all_stages`. Otherwise `folder` is null.
struct StageSet {
  std::shared_ptr<const Folder> folder;
  std::vector<StageId> stages;
};
StageSet manyStages(Request& request);

// The graph whose name is at the position, else the one around it; without a line, the entry, else the
// largest. May be kNone.
GraphId graphAskedFor(const Request& request, const OpenStage& stage);

std::shared_ptr<const CallGraph> callGraphOf(const Request& request, const OpenStage& stage);

// How many items a list may have, from `limit`.
size_t limitOf(const Request& request);

// Marks a list from which `omitted` items are missing, as Request::capped does.
void markCut(Request& request, Value& list, size_t omitted);

// A node, with an indirect callee named and with {label, branch, weight, input, backward, format,
// device_type, source}. `source` is its innermost frame of the user's, else its innermost, as the dump spells
// it.
Value namedNode(const OpenStage& stage, NodeId node);

// Adds {changes: ["shape", "type", "format"], was: {shape, type, format}} where the node changes any of
// these.
Value& addChanges(Value& value, const OpenStage& stage, NodeId node);

// Sets {type, shape, type_text, min_shape, max_shape, symbolic, format, device_type, device_shape}.
Value& addType(Value& value, const TypeDetails& type);

// One for each slot: the operand's node, typed as this statement sees it, plus {slot, operand, meaning,
// strategy, ordering, candidates, of}, where `of` is the node behind plumbing. What has no definition has the
// statement's place, and the kind "constant" or "undefined".
Value operandsValue(const OpenStage& stage, NodeId node, const Details& details);

Value& setText(Value& map, std::string_view key, std::string_view text);  // unless it is empty

}  // namespace irnav

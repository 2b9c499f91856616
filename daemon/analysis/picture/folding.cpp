#include <fmt/format.h>

#include <algorithm>
#include <array>

#include <unordered_map>

#include "analysis/flow/operands.h"
#include "analysis/picture/arrows.h"
#include "analysis/picture/drawing.h"
#include "analysis/search/scope_tree.h"
#include "support/limits.h"
#include "support/text.h"

namespace irnav {
namespace {

using Kind = Picture::Box::Kind;

constexpr size_t kEasyToRead = 40;
constexpr size_t kMostInputs = 8;
constexpr size_t kMostGroups = limits::kPictureBoxes - kMostInputs - 3;

struct Group {
  ScopeId scope = 0;
  std::string title;
  Atom firstOperator = {};
  size_t nodes = 0;
  std::unordered_map<std::string_view, size_t> operators = {};
  std::array<size_t, 4> marks = {};  // by Mark
};

std::string commonestIn(const Group& group) {
  constexpr size_t kNamed = 3;
  std::vector<std::pair<std::string_view, size_t>> counts(group.operators.begin(), group.operators.end());
  std::ranges::sort(
      counts, [](auto& a, auto& b) { return std::tie(b.second, a.first) < std::tie(a.second, b.first); });
  std::vector<std::string> parts;
  for (const auto& [op, count] : std::span(counts).first(std::min(counts.size(), kNamed))) {
    parts.push_back((count > 1 ? fmt::format("{} ", count) : "") + shortened(op, 24));
  }
  return join(parts, ", ") + (counts.size() > kNamed ? ", …" : "");
}

Picture::Box boxFor(const Group& group) {
  Picture::Box box{{group.title, counted(group.nodes, "node")}, Kind::Group};
  if (!group.operators.empty()) box.lines.push_back(commonestIn(group));
  std::vector<std::string> changes;
  for (const auto& [mark, sign] : {std::pair(Mark::Added, "+"), {Mark::Removed, "−"}, {Mark::Changed, "~"}}) {
    const size_t count = group.marks.at(static_cast<size_t>(mark));
    if (count == 0) continue;
    changes.push_back(fmt::format("{}{}", sign, count));
    box.mark = box.mark == Mark::None ? mark : Mark::Changed;
  }
  if (!changes.empty()) box.lines[1] += "  " + join(changes, " ");
  return box;
}

class Folding {
 public:
  Folding(const Drawing& drawing, std::span<const NodeId> nodes)
      : drawing_(drawing),
        dump_(drawing.program.dump),
        nodes_(nodes),
        tree_(scopeTreeOf(drawing.program, Prefixed::WithOriginal)) {
    const auto backward = std::ranges::count_if(nodes, [&](NodeId node) { return traitsOf(node).backward; });
    mergesBackward_ = !drawing.all && static_cast<size_t>(backward) * 10 < nodes.size() * 9;
    for (const NodeId node : nodes) {
      if (dump_.node(node).isOperation() && !isMerged(node)) used_.at(tree_.ofNode[node]) = true;
    }
  }

  uint32_t chooseDepth(uint32_t asked) const {
    uint32_t deepest = 1;
    for (ScopeId id = 0; id < used_.size(); ++id)
      deepest = std::max(deepest, used_[id] ? tree_.scopes[id].depth : 0);
    const uint32_t wanted = asked == 0 ? deepest : std::min(asked, deepest);
    uint32_t depth = 1;
    while (depth < wanted && groupCount(depth + 1) <= (asked == 0 ? kEasyToRead : kMostGroups)) ++depth;
    return depth;
  }

  Picture draw(uint32_t asked) && {
    const uint32_t depth = chooseDepth(asked);
    picture_.folded = true;
    picture_.caption.push_back(fmt::format("folded by scope at depth {}", depth));
    if (depth < asked && groupCount(depth + 1) > kMostGroups) {
      picture_.caption.back() +=
          fmt::format(": depth {} needs more than {} boxes", depth + 1, limits::kPictureBoxes);
    }
    foldedTo_ = groupsAt(depth);
    fillGroups(groupCount(depth));
    countRemoved();
    addFrames();
    for (const Group& group : groups_) {
      picture_.boxes.push_back(boxFor(group));
      picture_.boxes.back().frame = frameOf_[group.scope];
    }
    placeParameters();
    addArrows(drawing_, boxOf_, picture_);
    thinArrowsIntoBackward();
    return std::move(picture_);
  }

 private:
  const NodeTraits& traitsOf(NodeId node) const { return drawing_.program.traits.nodes[node]; }
  bool isMerged(NodeId node) const { return mergesBackward_ && traitsOf(node).backward; }

  // What the compiler expanded under a scope of its own, apart from the Cells. It joins its input's box.
  bool isStray(NodeId node, const Group& ofInput) const {
    const Atom scope = traitsOf(node).scope;
    if (scope.empty() || traitsOf(node).backward) return false;
    const ScopeId root = rootOf_[tree_.ofNode[node]];
    return root != rootOf_[ofInput.scope] && tree_.scopes[root].total * 4 < tree_.scopes[0].total;
  }

  std::vector<ScopeId> groupsAt(uint32_t depth) const {
    std::vector<ScopeId> groupOf(tree_.scopes.size());
    for (ScopeId id = 1; id < groupOf.size(); ++id) {
      groupOf[id] = tree_.scopes[id].depth <= depth ? id : groupOf[tree_.scopes[id].parent];
    }
    return groupOf;
  }

  size_t groupCount(uint32_t depth) const {
    const std::vector<ScopeId> groupOf = groupsAt(depth);
    std::vector<bool> filled(groupOf.size());
    for (ScopeId id = 0; id < groupOf.size(); ++id) {
      if (used_[id]) filled[groupOf[id]] = true;
    }
    return std::count(filled.begin(), filled.end(), true);
  }

  uint32_t ensureGroup(uint32_t& group, ScopeId scope, std::string_view title) {
    if (group != kNone) return group;
    groups_.push_back({scope, std::string(title)});
    return group = static_cast<uint32_t>(groups_.size() - 1);
  }

  // An innermost Cell that is used again, on something computed since, gets another box, so that arrows keep
  // pointing down.
  bool startsAgain(NodeId node, uint32_t group) const {
    if (dump_.op(node) != groups_[group].firstOperator ||
        !tree_.scopes[groups_[group].scope].children.empty())
      return false;
    const NodeId input = producerOf(dump_, dump_.operand(node, 0));
    return input != kNone && boxOf_[input] != kNone && boxOf_[input] > group;
  }

  void fillGroups(size_t needed) {
    size_t spare = std::min(kEasyToRead, kMostGroups - std::min(needed, kMostGroups));
    uint32_t rest = kNone;
    for (const NodeId node : nodes_) {
      if (!dump_.node(node).isOperation()) continue;
      const ScopeId scope = foldedTo_[tree_.ofNode[node]];
      uint32_t& latest = latest_[scope];
      const NodeId input = producerOf(dump_, dump_.operand(node, 0));
      if (isMerged(node)) {
        boxOf_[node] = ensureGroup(backward_, 0, "backward pass");
      } else if (input != kNone && boxOf_[input] != kNone && isStray(node, groups_[boxOf_[input]])) {
        boxOf_[node] = boxOf_[input];
      } else if (latest == kNone && needed > kMostGroups && groups_.size() >= kEasyToRead) {
        boxOf_[node] = ensureGroup(rest, 0, "all other scopes");
      } else {
        if (latest != kNone && spare > 0 && startsAgain(node, latest)) {
          latest = kNone;
          --spare;
        }
        boxOf_[node] = ensureGroup(latest, scope, scope == 0 ? "no scope" : tree_.scopes[scope].name);
      }
      count(node, groups_[boxOf_[node]]);
    }
    if (rest == kNone) return;
    picture_.caption.push_back(
        fmt::format("of {} scopes, only the first {} have a box", needed, kEasyToRead));
    picture_.cut = true;
  }

  void count(NodeId node, Group& group) const {
    if (group.nodes++ == 0) group.firstOperator = dump_.op(node);
    ++group.marks.at(static_cast<size_t>(drawing_.markOf(node)));
    const Role role = dump_.role(node);
    if (role == Role::Compute || role == Role::Conversion || role == Role::Collective) {
      ++group.operators[dump_.op(node).text()];
    }
  }

  // Each in the box of the nearest scope that is left.
  void countRemoved() {
    if (drawing_.removed.empty()) return;
    std::unordered_map<std::string, uint32_t> byPath;
    for (ScopeId id = 0; id < latest_.size(); ++id) {
      if (latest_[id] != kNone) byPath.emplace(tree_.pathOf(id), latest_[id]);
    }
    uint32_t elsewhere = kNone;
    for (const RemovedNode& removed : drawing_.removed) {
      std::string path(tree_.withoutPrefix(removed.scope));
      while (!path.empty() && !byPath.contains(path)) path.resize(contains(path, "/") ? path.rfind('/') : 0);
      uint32_t group = removed.backward ? backward_ : kNone;
      if (group == kNone)
        group = byPath.contains(path) ? byPath[path] : ensureGroup(elsewhere, 0, "scopes that are gone");
      ++groups_[group].marks[static_cast<size_t>(Mark::Removed)];
    }
  }

  // An inner parameter goes with its first user. A weight is part of its Cell, and has no arrows.
  void placeParameters() {
    for (const NodeId node : nodes_) {
      if (dump_.node(node).isOperation() || traitsOf(node).weight || dump_.uses(node).empty()) continue;
      const NodeId user = dump_.owner(dump_.references()[dump_.uses(node)[0]]);
      boxOf_[node] = isInput(drawing_.program, node) ? addInput(node) : boxOf_[user];
    }
  }

  // Nearly every Cell hands an activation to the backward pass. The first arrow stands for all.
  void thinArrowsIntoBackward() {
    if (backward_ == kNone) return;
    size_t seen = 0;
    std::erase_if(picture_.arrows,
                  [&](const Picture::Arrow& arrow) { return arrow.to == backward_ && seen++ > 0; });
    picture_.caption.back() += "; the backward pass is one box, with one arrow for all its inputs";
  }

  // A scope gets a frame where the boxes branch; scopes that only nest share one.
  void addFrames() {
    std::vector<size_t> boxes(tree_.scopes.size());
    std::vector<size_t> largestPart(tree_.scopes.size());
    for (const Group& group : groups_) ++boxes[group.scope];
    for (auto id = static_cast<ScopeId>(boxes.size() - 1); id > 0; --id) {
      const ScopeId parent = tree_.scopes[id].parent;
      boxes[parent] += boxes[id];
      largestPart[parent] = std::max(largestPart[parent], boxes[id]);
    }
    frameOf_.assign(boxes.size(), kNone);
    for (ScopeId id = 1; id < boxes.size(); ++id) {
      frameOf_[id] = frameOf_[tree_.scopes[id].parent];
      const bool branches = boxes[id] != largestPart[id] && largestPart[id] > 0;
      if (!branches || tree_.scopes[id].depth == 1) continue;
      picture_.frames.push_back({titleOfFrame(id, boxes), frameOf_[id]});
      frameOf_[id] = static_cast<uint32_t>(picture_.frames.size() - 1);
    }
  }

  std::string titleOfFrame(ScopeId id, const std::vector<size_t>& boxes) const {
    std::string title = tree_.scopes[id].name;
    for (ScopeId above = tree_.scopes[id].parent; tree_.scopes[above].depth > 1 && boxes[above] == boxes[id];
         above = tree_.scopes[above].parent) {
      title.insert(0, tree_.scopes[above].name + "/");
    }
    return title;
  }

  uint32_t addInput(NodeId node) {
    if (++inputs_ > kMostInputs) {
      picture_.boxes.back().lines = {counted(inputs_ - kMostInputs + 1, "more input")};
    } else {
      picture_.boxes.push_back({{std::string(dump_.name(node).text())}, Kind::Input, drawing_.markOf(node)});
    }
    return static_cast<uint32_t>(picture_.boxes.size() - 1);
  }

  const Drawing& drawing_;
  const Dump& dump_;
  std::span<const NodeId> nodes_;
  ScopeTree tree_;
  std::vector<bool> used_ = std::vector<bool>(tree_.scopes.size());
  std::vector<ScopeId> rootOf_ = groupsAt(1);
  bool mergesBackward_ = false;
  std::vector<ScopeId> foldedTo_;
  std::vector<Group> groups_;  // these are the first boxes
  std::vector<uint32_t> latest_ = std::vector<uint32_t>(tree_.scopes.size(), kNone);  // each scope's group
  uint32_t backward_ = kNone;
  std::vector<uint32_t> boxOf_ = std::vector<uint32_t>(dump_.nodeCount(), kNone);
  std::vector<uint32_t> frameOf_;
  size_t inputs_ = 0;
  Picture picture_;
};

}  // namespace

Picture drawFolded(const Drawing& drawing, std::span<const NodeId> nodes, uint32_t depth) {
  if (depth > 0) return Folding(drawing, nodes).draw(depth);
  // Few boxes can still be a tangle. One level up usually is not.
  constexpr size_t kTangled = 2 * kEasyToRead;
  Folding folding(drawing, nodes);
  depth = folding.chooseDepth(0);
  Picture picture = std::move(folding).draw(depth);
  if (picture.arrows.size() <= kTangled || depth < 3) return picture;
  Picture coarser = Folding(drawing, nodes).draw(depth - 1);
  return coarser.boxes.size() * 4 >= kEasyToRead ? coarser : picture;
}

}  // namespace irnav

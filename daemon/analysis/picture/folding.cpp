#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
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

constexpr size_t kEasyToRead = 60;
constexpr size_t kMostInputs = 8;
constexpr size_t kMostGroups = limits::kPictureBoxes - kMostInputs - 1;

struct Group {
  size_t nodes = 0;
  std::unordered_map<std::string_view, size_t> operators;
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

Picture::Box boxFor(std::string title, const Group& group) {
  Picture::Box box{{std::move(title), counted(group.nodes, "node")}, Kind::Group};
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
      : drawing_(drawing), dump_(drawing.program.dump), nodes_(nodes), tree_(scopeTreeOf(drawing.program)) {
    for (const NodeId node : nodes) {
      if (dump_.node(node).isOperation()) used_.at(tree_.ofNode[node]) = true;
    }
  }

  Picture draw(uint32_t asked) && {
    const uint32_t depth = chooseDepth(asked);
    picture_.folded = true;
    picture_.caption.push_back(fmt::format("folded by scope at depth {}", depth));
    if (depth < asked && groupCount(depth + 1) > kMostGroups) {
      picture_.caption.back() +=
          fmt::format(": depth {} needs more than {} boxes", depth + 1, limits::kPictureBoxes);
    }
    const std::vector<ScopeId> groupOf = groupsAt(depth);
    fillGroups(groupOf);
    const std::vector<uint32_t> boxOfGroup = addGroupBoxes();
    std::vector<uint32_t> boxOf(dump_.nodeCount(), kNone);
    for (const NodeId node : nodes_) {
      if (!isInput(drawing_.program, node)) {
        boxOf[node] = boxOfGroup[groupOf[scopeOf(node)]];
      } else if (!dump_.uses(node).empty()) {
        boxOf[node] = addInput(node);
      }
    }
    addArrows(drawing_, boxOf, picture_);
    return std::move(picture_);
  }

 private:
  // An inner parameter goes with its first user.
  ScopeId scopeOf(NodeId node) const {
    if (dump_.node(node).isOperation() || dump_.uses(node).empty()) {
      return tree_.ofNode[node];
    }
    return tree_.ofNode[dump_.owner(dump_.references()[dump_.uses(node)[0]])];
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

  uint32_t chooseDepth(uint32_t asked) const {
    const uint32_t deepest = std::ranges::max(tree_.scopes, {}, &ScopeEntry::depth).depth;
    const uint32_t wanted = asked == 0 ? deepest : std::min(asked, deepest);
    uint32_t depth = 1;
    for (; depth < wanted; ++depth) {
      if (groupCount(depth + 1) > (asked == 0 ? kEasyToRead : kMostGroups)) break;
    }
    return depth;
  }

  void fillGroups(const std::vector<ScopeId>& groupOf) {
    for (const NodeId node : nodes_) {
      if (!dump_.node(node).isOperation()) continue;
      Group& group = groups_[groupOf[scopeOf(node)]];
      ++group.nodes;
      ++group.marks.at(static_cast<size_t>(drawing_.markOf(node)));
      const Role role = dump_.role(node);
      if (role == Role::Compute || role == Role::Conversion || role == Role::Collective) {
        ++group.operators[dump_.op(node).text()];
      }
    }
    if (drawing_.removed.empty()) return;
    std::unordered_map<std::string, ScopeId> byPath;
    for (ScopeId id = 0; id < tree_.scopes.size(); ++id) byPath.emplace(tree_.pathOf(id), id);
    for (const RemovedNode& removed : drawing_.removed) {
      std::string path = removed.scope;
      while (!byPath.contains(path)) path.resize(contains(path, "/") ? path.rfind('/') : 0);
      ++groups_[groupOf[byPath[path]]].marks[static_cast<size_t>(Mark::Removed)];
    }
  }

  std::vector<uint32_t> addGroupBoxes() {
    std::vector<ScopeId> drawn;
    for (const auto& [id, group] : groups_) drawn.push_back(id);
    std::vector<uint32_t> boxOf(tree_.scopes.size(), kNone);
    if (drawn.size() > kMostGroups) {
      std::ranges::stable_sort(drawn,
                               [&](ScopeId a, ScopeId b) { return groups_[a].nodes > groups_[b].nodes; });
      addRest(std::span(drawn).subspan(kEasyToRead), boxOf);
      drawn.resize(kEasyToRead);
      std::ranges::sort(drawn);
    }
    addFrames(drawn);
    for (const ScopeId id : drawn) {
      boxOf[id] = static_cast<uint32_t>(picture_.boxes.size());
      picture_.boxes.push_back(boxFor(id == 0 ? "no scope" : tree_.scopes[id].name, groups_[id]));
      picture_.boxes.back().frame = frameOf_[id];
    }
    return boxOf;
  }

  void addRest(std::span<const ScopeId> rest, std::vector<uint32_t>& boxOf) {
    Group all;
    for (const ScopeId id : rest) {
      all.nodes += groups_[id].nodes;
      for (size_t mark = 0; mark < all.marks.size(); ++mark) all.marks.at(mark) += groups_[id].marks.at(mark);
      boxOf[id] = static_cast<uint32_t>(picture_.boxes.size());
    }
    picture_.boxes.push_back(boxFor(counted(rest.size(), "smaller scope"), all));
    picture_.cut = true;
  }

  // A scope gets a frame where the boxes branch; scopes that only nest share one.
  void addFrames(const std::vector<ScopeId>& drawn) {
    std::vector<size_t> boxes(tree_.scopes.size());
    std::vector<size_t> largestPart(tree_.scopes.size());
    for (const ScopeId id : drawn) boxes[id] = 1;
    for (auto id = static_cast<ScopeId>(boxes.size() - 1); id > 0; --id) {
      const ScopeId parent = tree_.scopes[id].parent;
      boxes[parent] += boxes[id];
      largestPart[parent] = std::max(largestPart[parent], boxes[id]);
    }
    frameOf_.assign(boxes.size(), kNone);
    for (ScopeId id = 1; id < boxes.size(); ++id) {
      frameOf_[id] = frameOf_[tree_.scopes[id].parent];
      if (boxes[id] < 2 || boxes[id] == largestPart[id] || boxes[id] == drawn.size()) continue;
      picture_.frames.push_back({titleOfFrame(id, boxes), frameOf_[id]});
      frameOf_[id] = static_cast<uint32_t>(picture_.frames.size() - 1);
    }
  }

  std::string titleOfFrame(ScopeId id, const std::vector<size_t>& boxes) const {
    std::string title = tree_.scopes[id].name;
    for (ScopeId above = tree_.scopes[id].parent; above != 0 && boxes[above] == boxes[id];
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
  std::map<ScopeId, Group> groups_;
  std::vector<uint32_t> frameOf_;
  size_t inputs_ = 0;
  Picture picture_;
};

}  // namespace

Picture drawFolded(const Drawing& drawing, std::span<const NodeId> nodes, uint32_t depth) {
  std::vector<NodeId> drawn(nodes.begin(), nodes.end());
  std::erase_if(drawn, [&](NodeId node) { return drawing.program.traits.nodes[node].weight; });
  return Folding(drawing, drawn).draw(depth);
}

}  // namespace irnav

#include "readers/mlir/traits.h"

#include <algorithm>
#include <tuple>
#include <unordered_map>

#include "readers/mlir/anatomy.h"
#include "readers/mlir/crafts.h"
#include "readers/mlir/locations.h"
#include "readers/mlir/splitter.h"
#include "readers/mlir/types.h"
#include "support/text.h"

namespace irnav::mlir {
namespace {

std::string nested(std::string_view outer, std::string_view inner) {
  constexpr size_t kLongestPart = 200;
  return (outer.empty() ? "" : std::string(outer) + "/") + shortened(inner, kLongestPart);
}

// Walks the statements again, beside the nodes that the scanner made of them.
class TraitReader : public StatementVisitor {
 public:
  TraitReader(const Source& stage, const Dump& dump)
      : dump_(dump), aliases_(stage, dump), locations_(aliases_) {
    traits_.nodes.resize(dump.nodeCount());
    traits_.crafts.resize(dump.nodeCount());
  }

  void part(const Statement& statement, size_t first, bool opensRegion) override {
    if (first == 0) levels_.back().node = kNone;
    for (size_t index = first; index < statement.size(); ++index) {
      if (const NodeId node = nodeAt(statement[index]); node != kNone) readName(statement, index, node);
    }
    if (opensRegion) return openRegion();
    if (levels_.back().node != kNone) readOperation(statement, levels_.back().node);
  }

  void endRegion(uint32_t /*line*/) override { levels_.pop_back(); }

  Traits finish() && {
    const auto firstEmpty = static_cast<uint32_t>(traits_.operands.size());
    for (NodeId id = 0; id < dump_.nodeCount(); ++id) {
      NodeTraits& node = traits_.nodes[id];
      traits_.crafts[id] = crafts_.of(dump_, traits_, id);
      if (node.operandCount > 0) continue;
      node.firstOperand = firstEmpty;
      for (const Reference& reference : dump_.references(id))
        node.operandCount += reference.use == Use::Operand ? 1 : 0;
      // All other operands are references, so the nodes share one run of empty constants.
      traits_.operands.resize(std::max<size_t>(traits_.operands.size(), firstEmpty + node.operandCount));
    }
    Crafts::readBodies(dump_, traits_.crafts);
    traits_.frames = std::move(locations_.frames);
    traits_.atoms.shrink();
    return std::move(traits_);
  }

 private:
  struct Level {
    Atom scope;
    Atom region;
    NodeId node = kNone;  // the operation being read
  };

  NodeId nodeAt(const Lexeme& lexeme) {
    if (lexeme.kind == Lexeme::Kind::Region) return kNone;
    const auto startsBefore = [&](uint32_t column) {
      return next_ < dump_.nodeCount() &&
             std::pair(dump_.node(next_).line, dump_.node(next_).column) < std::pair(lexeme.line, column);
    };
    while (startsBefore(lexeme.column)) ++next_;
    return startsBefore(lexeme.column + lexeme.length) ? next_++ : kNone;
  }

  void readName(const Statement& statement, size_t index, NodeId id) {
    const Role role = dump_.role(id);
    if (role == Role::Declaration) return;
    Level& level = levels_.back();
    NodeTraits& node = traits_.nodes[id];
    node.scope = level.scope;
    node.region = level.region;
    if (role == Role::Parameter || role == Role::Argument) {
      if (level.node != kNone) std::tie(node.scope, node.region) = inside(level);
      Anatomy anatomy = dissectArgument(statement, index, aliases_);
      setAttributes(node, anatomy.attributes);
      if (!anatomy.types.empty()) setType(node, anatomy.types[0]);
      if (anatomy.location) setLocation(node, locations_.read(statement, *anatomy.location));
    } else if (role != Role::Result) {
      level.node = id;
      if (std::string_view name = dump_.name(id).text(); consume(name, "@"))
        node.label = traits_.atoms.intern(name);
    }
  }

  // The scope and region of what an operation's regions hold.
  std::pair<Atom, Atom> inside(const Level& level) {
    if (level.node == kNone) return {level.scope, level.region};
    if (dump_.role(level.node) == Role::Graph) return {traits_.nodes[level.node].label, {}};
    const std::string_view op = dump_.op(level.node).text();
    return {traits_.atoms.intern(nested(level.scope.text(), op)),
            traits_.atoms.intern(nested(level.region.text(), op))};
  }

  void openRegion() {
    const auto [scope, region] = inside(levels_.back());
    levels_.push_back({scope, region});
  }

  void readOperation(const Statement& statement, NodeId id) {
    Anatomy anatomy = dissectOperation(statement, dump_, id, aliases_);
    NodeTraits& node = traits_.nodes[id];
    setAttributes(node, anatomy.attributes);
    if (!anatomy.constant.empty()) {
      node.firstOperand = static_cast<uint32_t>(traits_.operands.size());
      node.operandCount = 1;
      traits_.operands.push_back(traits_.atoms.intern(anatomy.constant));
    }
    if (anatomy.location) setLocation(node, locations_.read(statement, *anatomy.location));
    if (!anatomy.types.empty()) setType(node, anatomy.types[0]);
    for (NodeId result = id + 1; result < dump_.nodeCount() && dump_.role(result) == Role::Result; ++result) {
      NodeTraits& other = traits_.nodes[result];
      other.scope = node.scope;
      other.firstStack = node.firstStack;
      other.stackCount = node.stackCount;
      other.item = static_cast<int32_t>(result - id);
      if (result - id < anatomy.types.size()) setType(other, anatomy.types[result - id]);
    }
  }

  void setAttributes(NodeTraits& node, std::vector<Attribute>& attributes) {
    std::ranges::stable_sort(attributes, {}, &Attribute::key);
    std::string lines;
    for (const auto& [key, value] : attributes)
      lines.append(lines.empty() ? "" : "\n").append(key).append(": ").append(value);
    node.attributes = traits_.atoms.intern(lines);
  }

  void setType(NodeTraits& node, const std::string& text) {
    node.type = traits_.atoms.intern(text);
    auto [known, isNew] = types_.try_emplace(node.type.hash());
    if (isNew) {
      const TypeDetails type = parseType(text);
      known->second = {traits_.atoms.intern(type.element),
                       traits_.atoms.intern(type.shape ? formatShape(*type.shape) : "")};
    }
    std::tie(node.element, node.shape) = known->second;
  }

  void setLocation(NodeTraits& node, Location location) {
    if (!location.name.empty()) node.scope = traits_.atoms.intern(location.name);
    Hash whole = 0;
    for (const auto& frames : location.stacks) {
      for (const uint32_t frame : frames) whole = mix(whole, frame);
      whole = mix(whole, kNone);
    }
    const auto [known, isNew] = firstStacks_.emplace(whole, traits_.stacks.size());
    node.firstStack = known->second;
    node.stackCount = static_cast<uint32_t>(location.stacks.size());
    if (!isNew) return;
    for (auto& frames : location.stacks) {
      Stack stack{.kind = traits_.stacks.size() == node.firstStack ? Stack::Kind::Own : Stack::Kind::Merged};
      for (const uint32_t frame : frames) stack.place = mix(stack.place, locations_.frames[frame].place);
      stack.frames = std::move(frames);
      traits_.stacks.push_back(std::move(stack));
    }
  }

  const Dump& dump_;
  Aliases aliases_;
  Locations locations_;
  Crafts crafts_;
  Traits traits_;
  std::vector<Level> levels_{1};
  NodeId next_ = 0;
  std::unordered_map<Hash, std::pair<Atom, Atom>> types_;  // element and shape
  std::unordered_map<Hash, uint32_t> firstStacks_;
};

}  // namespace

Traits readTraits(const Source& stage, const Dump& dump, const Task& task) {
  TraitReader reader(stage, dump);
  splitStatements(stage, 1, task, reader);
  return std::move(reader).finish();
}

}  // namespace irnav::mlir

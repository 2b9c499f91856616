#include "readers/mindspore/traits_reader.h"

#include <fmt/format.h>

#include "readers/mindspore/attributes.h"
#include "readers/mindspore/brackets.h"
#include "readers/mindspore/frames.h"
#include "readers/mindspore/names.h"
#include "readers/mindspore/sealed_calls.h"
#include "readers/mindspore/statement.h"
#include "support/hash_table.h"
#include "support/read_buffer.h"
#include "support/text.h"

namespace irnav::mindspore {
namespace {

// Serves the statements of a file, in order, out of one small buffer.
class Window {
 public:
  Window(const Source& stage, const Task& task) : stage_(stage), task_(task) {}

  std::string_view textOf(const Node& node) {
    constexpr size_t kChunk = size_t{128} << 10;
    if (node.begin < begin() || node.begin > end_) restartAt(node.begin);
    while (node.end > end_ && end_ < stage_.size()) {
      task_.checkpoint();
      end_ += buffer_.refill(stage_, end_, kChunk, end_ - std::min<uint64_t>(node.begin, end_)).size();
    }
    return buffer_.text().substr(node.begin - begin(), node.end - node.begin);
  }

 private:
  uint64_t begin() const { return end_ - buffer_.text().size(); }

  // Reads are quickest from the start of a page.
  void restartAt(uint64_t offset) {
    constexpr uint64_t kPage = 4096;
    end_ = offset - offset % kPage;
    buffer_.refill(stage_, end_, 0);
  }

  const Source& stage_;
  const Task& task_;
  ReadBuffer buffer_;
  uint64_t end_ = 0;
};

// `I64(1)`, `1`, or a scalar tensor.
int32_t indexIn(std::string_view constant) {
  if (constant.ends_with(')')) constant.remove_suffix(1);
  const int64_t index = parseInteger(trim(constant.substr(constant.find_last_of("(=") + 1))).value_or(-1);
  return index >= 0 && index <= INT32_MAX ? static_cast<int32_t>(index) : -1;
}

// Braces are far fewer than spaces, so this looks for the label from its end.
std::string_view beforeIds(std::string_view tail) {
  constexpr std::string_view kLabel = " cnode_primal_attrs: ";
  for (size_t open = tail.find('{'); open != kNowhere; open = tail.find('{', open + 1)) {
    if (tail.substr(0, open).ends_with(kLabel)) return tail.substr(0, open - kLabel.size());
  }
  return tail;
}

// It leaves all that traits keep of a type, so weights of one shape are parsed once.
std::string_view withoutWeightName(std::string_view type) {
  if (!type.starts_with("<Ref[Tensor[") || !type.ends_with('>')) return type;
  const size_t shapeEnd = type.find(')');
  const bool nameFollows = shapeEnd != kNowhere && type.substr(shapeEnd).starts_with("), ref_key=");
  return nameFollows ? type.substr(1, shapeEnd) : type;
}

class TraitsReader {
 public:
  TraitsReader(const Source& stage, const Dump& dump, const Task& task) : dump_(dump), window_(stage, task) {
    traits_.nodes.resize(dump.nodeCount());
    traits_.operands.reserve(2 * dump.references().size());
  }

  Traits run() && {
    for (NodeId id = 0; id < dump_.nodeCount(); ++id) {
      const std::string_view text = window_.textOf(dump_.node(id));
      if (dump_.role(id) == Role::Graph) {
        readGraph(id, text);
      } else if (dump_.role(id) == Role::Parameter) {
        readParameter(id, text);
      } else {
        readOperation(id, text);
      }
    }
    traits_.atoms.shrink();
    return std::move(traits_);
  }

 private:
  struct Type {
    Atom whole;
    Atom element;
    Atom shape;
    bool isMonad = false;
    ValueKind kind = ValueKind::Other;
    bool containsTensor = false;
    bool plainLayout = false;
  };

  Atom intern(std::string_view text) { return traits_.atoms.intern(text); }

  Atom unique(std::string_view text) { return traits_.atoms.add(text); }

  // The type of a tuple of all weights runs to tens of kilobytes. A hash stands in for the end.
  Atom internShortened(std::string_view text) {
    constexpr size_t kLongest = 2000;
    if (text.size() <= kLongest) return intern(text);
    return intern(fmt::format("{} #{:016x}", shortened(text, kLongest / 4), hashOf(text)));
  }

  template <typename Value, typename Compute>
  static const Value& memoised(HashTable<Value>& memo, Hash key, const Compute& compute) {
    const auto [known, isNew] = memo.tryAdd(key);
    if (isNew) known = compute();
    return known;
  }

  void setType(std::string_view text, NodeTraits& node) {
    const Type& type = memoised(types_, hashOf(withoutWeightName(text)), [&] {
      const AbstractType parsed = AbstractType::of(text);
      const auto& shape = parsed.details.shape;
      return Type{internShortened(parsed.canonical),
                  intern(parsed.details.element),
                  shape ? intern(formatShape(*shape)) : Atom(),
                  parsed.isMonad(),
                  parsed.kind(),
                  parsed.details.containsTensor};
    });
    node.type = type.whole;
    node.element = type.element;
    node.shape = type.shape;
    node.ordering = type.isMonad;
    node.valueKind = type.kind;
    node.containsTensor = type.containsTensor;
  }

  void setDeviceType(std::string_view outputs, NodeTraits& node) {
    if (outputs.empty()) return;
    const Type& type = memoised(deviceTypes_, hashOf(outputs), [&] {
      const auto each = splitList(outputs, Quoting::Types);
      TypeDetails first;
      if (!each.empty()) addDeviceType(each[0], first);
      const bool hasShape = first.deviceShape && each.size() == 1;
      return Type{.whole = intern(first.deviceFormat),
                  .element = intern(first.deviceType),
                  .shape = hasShape ? intern(formatShape(*first.deviceShape)) : Atom(),
                  .plainLayout = first.plainLayout};
    });
    node.deviceFormat = type.whole;
    node.deviceType = type.element;
    node.deviceShape = type.shape;
    node.plainLayout = type.plainLayout;
  }

  void setDebugName(std::string_view name, NodeTraits& node) {
    const DebugName parts = DebugName::of(name);
    node.label = unique(parts.label);
    node.debugName = parts.label.size() == name.size() ? node.label : unique(name);
    node.serial = unique(parts.serial);
  }

  void setFullName(std::string_view name, NodeTraits& node) {
    const size_t slash = name.rfind('/');
    if (slash != kNowhere && slash > 0) {
      const std::string_view scope = name.substr(0, slash);
      const bool isOwnScope = scope.data() == statement_.scope.data() && slash == statement_.scope.size();
      node.fullName.scope = isOwnScope ? node.scope : intern(scope);
      name.remove_prefix(slash + 1);
    }
    node.fullName.last = unique(name);
  }

  void readGraph(NodeId id, std::string_view text) {
    NodeTraits& graph = traits_.nodes[id];
    const Preamble preamble = Preamble::of(text);
    const std::string_view printed = dump_.name(id).text();
    const std::string_view name = printed.starts_with('@') ? printed.substr(1) : preamble.realName;
    graph.debugName = unique(name);
    graph.label = intern(graphStem(name));
    if (!kernelGraphNumber(name)) graph.serial = unique(graphSerial(name));
    isKernelGraph_ = kernelGraphNumber(name).has_value();
    graph.backward = dump_.graph(dump_.node(id).graph).kind == GraphKind::Backward;

    attributes_.clear();
    for (const std::string_view line : preamble.attributes) collectList(line, ':', attributes_);
    Hash key = 0;
    for (const auto& [name, value] : attributes_) key = mix(key, hashOf(name), hashOf(value));
    graph.attributes =
        memoised(graphAttributes_, key, [&] { return intern(comparableAttributes(attributes_)); });
    for (const auto& [name, value] : attributes_) {
      if (name == "graph_kernel") graph.fullName.last = intern(unwrapped(value, '"', '"'));
    }
    graph.fused = !graph.fullName.empty();
    if (const size_t frame = text.find("In file "); frame != kNowhere) {
      std::string_view frames = text.substr(text.rfind('\n', frame) + 1);
      stacks_.read(takeLine(frames), false, graph);
    }
    const auto types = splitList(preamble.parameterTypes, Quoting::Types);
    const auto parameters = dump_.parameters(dump_.node(id).graph);
    if (types.size() != parameters.size()) return;
    for (size_t at = 0; at < types.size(); ++at) {
      if (parameters[at] > id) setType(types[at], traits_.nodes[parameters[at]]);
    }
  }

  void readParameter(NodeId id, std::string_view line) {
    NodeTraits& parameter = traits_.nodes[id];
    const Declaration declaration = Declaration::of(dump_, id, line);
    setDebugName(declaration.name, parameter);
    if (!declaration.type.empty()) setType(declaration.type, parameter);
    setDeviceType(declaration.deviceType, parameter);
    parameter.weight = declaration.weight;
    noteWeight(id);
    lacksTypes_ = lacksTypes_ || parameter.type.empty();
  }

  // Old releases have no `has_default`. There only its type tells a weight from an input.
  void noteWeight(NodeId id) {
    NodeTraits& parameter = traits_.nodes[id];
    if (dump_.node(id).graph == dump_.entry() && parameter.type.text().starts_with("Ref["))
      parameter.weight = true;
    if (parameter.weight && parameter.label.empty()) parameter.label = parameter.debugName;
  }

  void readOperation(NodeId id, std::string_view text) {
    NodeTraits& node = traits_.nodes[id];
    statement_.parse(text);
    setDebugName(statement_.debugName, node);
    setType(statement_.resultType(), node);
    setDeviceType(statement_.deviceTypes.output, node);
    if (lastScope_.text() != statement_.scope) lastScope_ = intern(statement_.scope);
    node.scope = lastScope_;
    setFullName(statement_.fullName, node);
    readOperands(id, node);
    readAttributes(dump_.role(id), node);
    if (isSealedCall(dump_.op(id).text())) {
      node.label = intern(sealedCalleeIn(statement_.head.tail));
      node.sealedCall = !node.label.empty();
    }
    stacks_.read(statement_.comments, statement_.hasModernScope, node);
    node.backward = !node.gradientOf.empty() || statement_.scope.starts_with("Gradients/");
    node.ordering = node.ordering || dump_.role(id) == Role::Effect;
    lendTypes(id);
    lacksTypes_ = lacksTypes_ || (node.type.empty() && node.operandCount == 0);
    if (isKernelGraph_) lendNames(id);
  }

  void readOperands(NodeId id, NodeTraits& node) {
    const auto& operands = statement_.head.operands;
    node.firstOperand = static_cast<uint32_t>(traits_.operands.size());
    node.operandCount = static_cast<uint32_t>(operands.size());
    for (const std::string_view operand : operands) {
      names_.clear();
      const bool isReference = !referenceIn(operand).empty();
      if (!isReference) collectReferences(operand, names_);
      traits_.operands.push_back(
          isReference || !names_.empty() ? Atom() : memoised(constants_, hashOf(operand), [&] {
            return internShortened(operand.empty() ? "\"\"" : withoutAddresses(operand));
          }));
    }
    if (operands.size() < 2 || traits_.operands[node.firstOperand + 1].empty()) return;
    if (dump_.role(id) == Role::TupleItem) node.item = indexIn(operands[1]);
    if (dump_.role(id) == Role::Lookup) node.label = intern(unwrapped(operands[1], '"', '"'));
  }

  // Only the last blocks hold ids, so all before them repeats from node to node and is parsed once.
  void readAttributes(Role role, NodeTraits& node) {
    const std::string_view tail = statement_.head.tail;
    const std::string_view common = beforeIds(tail);
    const std::string_view bracketed = role == Role::Call ? "" : Callee::of(statement_.head.callee).brackets;
    attributes_.clear();
    collectBlocks(tail.substr(common.size()), attributes_);
    Hash key = mix(hashOf(common), hashOf(bracketed));
    for (const auto& [name, value] : attributes_) {
      if (name == "unique_id") node.id = unique(unwrapped(value, '"', '"'));
      if (name == "forward_unique_id") node.gradientOf = unique(unwrapped(value, '"', '"'));
      if (!isIdentity(name)) key = mix(key, hashOf(name), hashOf(value));
    }
    node.attributes = memoised(attributeLists_, key, [&] {
      // A transfer repeats these keys among the node's own attributes, with the number of a pipeline stage.
      std::erase_if(attributes_, [&](const AttributeText& each) {
        return (each.key == "dest_rank" || each.key == "src_rank") && contains(common, each.key);
      });
      collectBlocks(common, attributes_);
      collectList(bracketed, '=', attributes_);
      return intern(comparableAttributes(attributes_));
    });
  }

  // Before release 2.5 a signature has no types, nor has a call without operands in a failure dump. The type
  // line of a use has.
  void lendTypes(NodeId user) {
    std::vector<std::string_view> inputs;
    for (const Reference& reference : dump_.references(user)) {
      const NodeId target = dump_.target(reference);
      if (reference.use != Use::Operand || target == kNone || (target < user && !lacksTypes_)) continue;
      const bool bareCall =
          dump_.role(target) == Role::Call && target < user && traits_.nodes[target].operandCount == 0;
      if (dump_.role(target) != Role::Parameter && !bareCall) continue;
      if (!traits_.nodes[target].type.empty()) continue;
      if (inputs.empty()) inputs = splitList(statement_.abstractTypes.inputs, Quoting::Types);
      if (inputs.size() != statement_.head.operands.size() || reference.slot >= inputs.size()) return;
      setType(inputs[reference.slot], traits_.nodes[target]);
      if (!bareCall) noteWeight(target);
    }
  }

  // A kernel graph declares an input by another name than the front end did, or by none. Its uses keep that
  // name.
  void lendNames(NodeId user) {
    for (const Reference& reference : dump_.references(user)) {
      const NodeId target = dump_.target(reference);
      if (reference.use != Use::Operand || target == kNone || dump_.role(target) != Role::Parameter ||
          reference.slot >= statement_.head.operands.size() || traits_.nodes[target].weight)
        continue;
      std::string_view name = statement_.head.operands[reference.slot];
      if (!consume(name, "%para")) continue;
      name.remove_prefix(countDigits(name));
      if (consume(name, "_") && !name.empty() && !name.starts_with("Parameter_"))
        traits_.nodes[target].debugName = intern(name);
    }
  }

  const Dump& dump_;
  Window window_;
  Traits traits_;
  StackReader stacks_{traits_};
  HashTable<Type> types_;
  HashTable<Type> deviceTypes_;
  HashTable<Atom> constants_;
  HashTable<Atom> attributeLists_;
  HashTable<Atom> graphAttributes_;
  Statement statement_;
  AttributeTexts attributes_;
  std::vector<std::string_view> names_;
  Atom lastScope_;
  bool isKernelGraph_ = false;
  bool lacksTypes_ = false;  // Some node so far has had none to begin with.
};

}  // namespace

Traits readTraits(const Source& stage, const Dump& dump, const Task& task) {
  return TraitsReader(stage, dump, task).run();
}

}  // namespace irnav::mindspore

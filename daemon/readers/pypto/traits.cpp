#include "readers/pypto/traits.h"

#include <algorithm>
#include <unordered_map>

#include "readers/pypto/records.h"
#include "support/text.h"

namespace irnav::pypto {
namespace {

std::string linesOf(const std::vector<Attribute>& attributes) {
  std::string lines;
  for (const auto& [key, value] : attributes) lines.append(key).append(": ").append(value).append("\n");
  return lines;
}

std::string sorted(const std::string& lines) {
  const auto parts = split(trimRight(lines), '\n');
  std::vector<std::string> each(parts.begin(), parts.end());
  std::sort(each.begin(), each.end());
  return join(each, "\n");
}

class TraitReader {
 public:
  explicit TraitReader(const Dump& dump) : dump_(dump) {
    traits_.nodes.resize(dump.nodeCount());
    traits_.idsAreExact = true;
  }

  void read(Record record, const Json& json) {
    if (record == Record::Function) return finishFunction(json);
    while (next_ < dump_.nodeCount() && dump_.node(next_).begin < json.spot.offset) ++next_;
    if (next_ == dump_.nodeCount() || dump_.node(next_).begin != json.spot.offset) return;  // it was skipped
    const Hash name = dump_.name(next_).hash();
    if (record == Record::Operation) {
      readOperation(json, next_);
    } else if (record == Record::Tensor) {
      tensors_[name] = {hashOf("@" + json["rawtensor"].text), shapeOf(json), memoryOf(json),
                        linesOf(tensorAttributes(json))};
    } else {
      rawTensors_[name] = {elementOf(json), layoutOf(json), json["symbol"].text, shapeOf(json)};
    }
  }

  Traits finish() && {
    traits_.atoms.shrink();
    return std::move(traits_);
  }

 private:
  struct Tensor {
    Hash raw = 0;
    std::optional<Shape> shape;
    std::string memory;
    std::string attributes;
    bool isListedOutcast = false;
  };
  struct RawTensor {
    std::string element;
    std::string layout;
    std::string symbol;
    std::optional<Shape> shape;
  };

  Atom intern(std::string_view text) { return traits_.atoms.intern(text); }

  void readOperation(const Json& json, NodeId id) {
    NodeTraits& node = traits_.nodes[id];
    if (!json["opmagic"].text.empty()) node.debugName = intern("!" + json["opmagic"].text);
    node.scope = intern(labelOf(json));
    node.attributes = intern(linesOf(operationAttributes(json)));
    std::vector<Frame> frames = framesOf(json);
    if (frames.empty()) return;
    Stack stack;
    Hash key = 0;
    for (const Frame& frame : frames) {
      stack.place = mix(stack.place, frame.place);
      key = mix(key, frame.place, hashOf(frame.path));
    }
    const auto [known, isNew] = stacks_.emplace(key, traits_.stacks.size());
    node.firstStack = known->second;
    node.stackCount = 1;
    if (!isNew) return;
    for (Frame& frame : frames) {
      stack.frames.push_back(static_cast<uint32_t>(traits_.frames.size()));
      traits_.frames.push_back(std::move(frame));
    }
    traits_.stacks.push_back(std::move(stack));
  }

  void finishFunction(const Json& function) {
    const std::string prefix = function["funcmagic"].text + ":";
    if (graph_ == dump_.graphs().size()) return;
    NodeTraits& header = traits_.nodes[dump_.graph(graph_).header];
    header.label = intern(nameOfFunction(function).text);
    header.id = intern(prefix);
    for (const Json& outcast : function["outcasts"].items)
      tensors_[hashOf("%" + tensorOfCast(outcast)->text)].isListedOutcast = true;
    for (const NodeId id : dump_.parameters(graph_)) finishNode(id, prefix);
    for (const NodeId id : dump_.body(graph_)) {
      if (dump_.role(id) != Role::Declaration) finishNode(id, prefix);
    }
    ++graph_;
    tensors_ = {};
    rawTensors_ = {};
  }

  void finishNode(NodeId id, const std::string& prefix) {
    NodeTraits& node = traits_.nodes[id];
    if (dump_.role(id) == Role::Result) {
      const NodeTraits& operation = traits_.nodes[dump_.operand(id, 0)];
      node.scope = operation.scope;
      node.firstStack = operation.firstStack;
      node.stackCount = operation.stackCount;
    }
    const Atom magic = dump_.node(id).isOperation() ? node.debugName : dump_.name(id);
    if (!magic.empty()) node.id = intern(prefix + std::string(magic.text()));
    for (const Reference& reference : dump_.references(id))
      node.operandCount += reference.use == Use::Operand ? 1 : 0;
    // No operand is a constant, so all nodes share one run of empty ones.
    if (node.operandCount > traits_.operands.size()) traits_.operands.resize(node.operandCount);

    const Tensor& tensor = tensors_[dump_.name(id).hash()];
    const RawTensor& raw = rawTensors_[tensor.raw];
    const std::string memory(trim(tensor.memory + " " + raw.layout));
    node.type = intern(typeText(raw.element, tensor.shape));
    node.element = intern(raw.element);
    if (tensor.shape) node.shape = intern(formatShape(*tensor.shape));
    node.deviceFormat = intern(memory);
    std::string attributes = std::string(node.attributes.text()) + tensor.attributes;
    if (raw.shape) attributes += "rawshape: " + formatShape(*raw.shape) + "\n";
    if (tensor.isListedOutcast) attributes += "in outcasts: true\n";
    node.attributes = intern(sorted(attributes));
    if (dump_.role(id) == Role::Parameter) node.label = node.debugName = intern(raw.symbol);
  }

  const Dump& dump_;
  Traits traits_;
  NodeId next_ = 0;
  GraphId graph_ = 0;
  std::unordered_map<Hash, Tensor> tensors_;  // by name
  std::unordered_map<Hash, RawTensor> rawTensors_;
  std::unordered_map<Hash, uint32_t> stacks_;
};

}  // namespace

Traits readTraits(const Source& stage, const Dump& dump, const Task& task) {
  TraitReader reader(dump);
  std::vector<Problem> knownProblems;
  readRecords(stage, task, knownProblems,
              [&](Record record, const Json& json) { reader.read(record, json); });
  return std::move(reader).finish();
}

}  // namespace irnav::pypto

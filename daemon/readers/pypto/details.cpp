#include "readers/pypto/records.h"
#include "readers/pypto/traits.h"
#include "support/text.h"

namespace irnav::pypto {
namespace {

class DetailReader {
 public:
  DetailReader(const Source& stage, const Dump& dump) : stage_(stage), dump_(dump) {}

  Details read(NodeId id) const {
    Details details;
    if (dump_.role(id) == Role::Graph) return details;
    const NodeId entry = entryOf(id);
    const Json tensor = record(entry);
    const Json raw = record(rawOf(entry));
    details.result = typeOf(tensor, raw);
    if (dump_.node(id).isOperation() || dump_.role(id) == Role::Result) {
      readOperation(dump_.role(id) == Role::Result ? dump_.operand(id, 0) : id, details);
    } else {
      details.debugName = raw["symbol"].text;
    }
    for (Attribute& attribute : tensorAttributes(tensor)) details.attributes.push_back(std::move(attribute));
    if (!raw.items.empty() && dump_.name(id) != dump_.name(rawOf(entry))) {
      details.notes.emplace_back(
          trim("in raw tensor @" + raw["rawmagic"].text + " " + typeText(raw["symbol"].text, shapeOf(raw))));
    }
    return details;
  }

 private:
  Json record(NodeId id) const {
    if (id == kNone) return {};
    std::vector<Problem> knownProblems;
    return readJson(stage_.slice(dump_.node(id).begin, dump_.node(id).end), Task(), {}, knownProblems);
  }

  // The record of the tensor that a node writes or is.
  NodeId entryOf(NodeId id) const {
    if (id == kNone || dump_.role(id) == Role::Parameter || dump_.role(id) == Role::Declaration) return id;
    for (const ReferenceId use : dump_.uses(id)) {
      const NodeId user = dump_.owner(dump_.references()[use]);
      if (dump_.role(user) == Role::Declaration) return user;
    }
    return kNone;
  }

  NodeId rawOf(NodeId entry) const {
    if (entry == kNone || dump_.name(entry).text().starts_with('@')) return entry;
    for (const Reference& reference : dump_.references(entry)) {
      const NodeId target = dump_.target(reference);
      if (target != kNone && dump_.role(target) == Role::Declaration) return target;
    }
    return kNone;
  }

  static TypeDetails typeOf(const Json& tensor, const Json& raw) {
    TypeDetails type{.element = elementOf(raw), .shape = shapeOf(tensor)};
    type.deviceFormat = trim(memoryOf(tensor) + " " + layoutOf(raw));
    type.text = typeText(type.element, type.shape);
    return type;
  }

  void readOperation(NodeId id, Details& details) const {
    const Json operation = record(id);
    details.callee = operation["opcode"].text;
    details.scope = labelOf(operation);
    details.attributes = operationAttributes(operation);
    if (!operation["opmagic"].text.empty()) details.debugName = "!" + operation["opmagic"].text;
    const auto& written = operation["ioperands"].items;
    for (const Reference& reference : dump_.references(id)) {
      if (reference.use != Use::Operand) continue;
      const auto producers = dump_.targets(reference);
      if (producers.empty()) {
        details.operands.push_back(
            {reference.slot < written.size() ? "%" + written[reference.slot].text : "?"});
        continue;
      }
      const NodeId entry = entryOf(producers[0]);
      details.operands.push_back(
          {std::string(dump_.name(producers[0]).text()), typeOf(record(entry), record(rawOf(entry)))});
    }
  }

  const Source& stage_;
  const Dump& dump_;
};

}  // namespace

Details readDetails(const Source& stage, const Dump& dump, NodeId node) {
  return DetailReader(stage, dump).read(node);
}

}  // namespace irnav::pypto

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>

#include "analysis/flow/communication.h"
#include "service/debugging/debugging_methods.h"
#include "service/debugging/subjects.h"
#include "service/debugging/table.h"
#include "service/results.h"
#include "support/text.h"

namespace irnav {
namespace {

constexpr size_t kMostNeighbours = 4;

// From the bits that end a type's name: Float16, bf16, Int8.
std::optional<int64_t> bytesOf(const std::string& type, const Value& shape) {
  const size_t digits = type.find_first_of("0123456789");
  const std::string_view width = digits == std::string::npos ? "" : std::string_view(type).substr(digits);
  int64_t bits = type == "Bool" ? 8 : parseInteger(width.substr(0, countDigits(width))).value_or(0);
  for (const Value& size : shape.items()) {
    if (size.integer() < 0 || __builtin_mul_overflow(bits, size.integer(), &bits)) return std::nullopt;
  }
  return bits > 0 && shape.isList() ? std::optional((bits - 1) / 8 + 1) : std::nullopt;
}

class Collectives {
 public:
  Collectives(const Request& request, const OpenStage& stage)
      : task_(request.task), stage_(stage), calls_(callGraphOf(request, stage)) {}

  Value describe(NodeId node) {
    const Details details = stage_.details(node);
    Value value = namedNode(stage_, node);
    const CommunicationDetails talk = details.communication.value_or(CommunicationDetails());
    setText(value, "group", talk.group);
    setText(value, "ranks", talk.ranks);
    setText(value, "peer", talk.peer);
    const bool receives = talk.peer.starts_with("from");  // its operand only holds it in place
    const Value producers = receives ? Value::list() : neighbours(node, false);
    const Value consumers = talk.peer.starts_with("to") ? Value::list() : neighbours(node, true);
    if (producers.size() > 0) value.set("producer", producers.at(0));
    if (consumers.size() > 0) value.set("consumer", consumers.at(0));
    value.set("producers", producers).set("consumers", consumers);

    Value tensor;
    if (!receives && !details.operands.empty()) addType(tensor, details.operands[0].type);
    if (!tensor.has("shape")) addType(tensor, details.result);
    const bool borrowed = !tensor.has("shape") && producers.at(0).has("shape");
    const Value& sized = borrowed ? producers.at(0) : tensor;
    if (!sized.has("shape")) return value;
    Value summary =
        Value::map({{"type", sized["type"]}, {"shape", sized["shape"]}, {"of_producer", borrowed}});
    if (const auto bytes = bytesOf(sized["type"].string(), sized["shape"])) summary.set("bytes", *bytes);
    return std::move(value.set("tensor", std::move(summary)));
  }

 private:
  const std::string& strategyOf(NodeId node) {
    const auto [known, added] = strategies_.try_emplace(node);
    if (added && stage_.dump().node(node).isOperation()) known->second = stage_.details(node).strategy;
    return known->second;
  }

  // A Send or a Receive is where the tensor leaves or enters this rank.
  bool hasPeer(NodeId node) const {
    if (stage_.dump().role(node) != Role::Collective) return false;
    return !stage_.details(node).communication.value_or(CommunicationDetails()).peer.empty();
  }

  Value neighbours(NodeId collective, bool down) {
    const auto sharded = [&](NodeId node) { return !strategyOf(node).empty() || hasPeer(node); };
    const std::vector<NodeId> nodes = joinedBy(stage_.program(), *calls_, collective, down, sharded, task_);
    Value list = Value::list();
    for (const NodeId node : std::span(nodes).first(std::min(nodes.size(), kMostNeighbours))) {
      Value value = namedNode(stage_, node);
      list.push(setText(value, "strategy", strategyOf(node)));
    }
    if (nodes.size() > kMostNeighbours)
      list.mutableItems().back().set("omitted", nodes.size() - kMostNeighbours);
    return list;
  }

  const Task& task_;
  const OpenStage& stage_;
  std::shared_ptr<const CallGraph> calls_;
  std::unordered_map<NodeId, std::string> strategies_;
};

Value comm(Request& request) {
  const OpenStage stage = oneStage(request);
  Collectives collectives(request, stage);
  Value rows = Value::list();
  size_t total = 0;
  for (NodeId node = 0; node < stage.dump().nodeCount(); ++node) {
    if (stage.dump().role(node) != Role::Collective || total++ >= limitOf(request)) continue;
    request.task.checkpoint();
    rows.push(collectives.describe(node));
  }
  markCut(request, rows, total - rows.size());
  return rows;
}

void addNeighbours(Table& table, std::string_view word, const Value& nodes) {
  for (const Value& node : nodes.items()) {
    Cell remarks = dimmed(fmt::format("line {}", node["line"].integer()));
    if (node.has("omitted")) remarks.addApart(dimmed(fmt::format("… {} more", node["omitted"].integer())));
    const Cell split =
        node.has("strategy") ? dimmed("strategy ").add(node["strategy"].string(), TokenKind::Number) : Cell();
    table.row(node, {{}, dimmed(word).add(nodeCell(node)), split, remarks});
  }
}

void renderCollectives(const Value& rows, const Value& /*arguments*/, Page& page) {
  Table table;
  bool borrowed = false;
  for (const Value& row : rows.items()) {
    const Value& tensor = row["tensor"];
    Cell size = typeCell(tensor);
    if (tensor.has("bytes")) size.add("  ").add(humanBytes(tensor["bytes"].integer()));
    if (tensor["of_producer"].flag()) size.add(" *", TokenKind::Warning);
    borrowed = borrowed || tensor["of_producer"].flag();
    Cell group = plain(row["peer"].string());
    if (row.has("ranks"))
      group.addApart(dimmed("ranks ").add(shortened(row["ranks"].string(), 60), TokenKind::Number));
    if (row.has("group"))
      group.addApart(dimmed("group ").add(shortened(row["group"].string(), 60), TokenKind::String));
    table.row(row, {lineCell(row), nodeCell(row), size,
                    group.addApart(dimmed(row["backward"].flag() ? "backward" : ""))});
    addNeighbours(table, "  from ", row["producers"]);
    addNeighbours(table, "  to   ", row["consumers"]);
  }
  table.writeTo(page);
  if (!borrowed) return;
  page.line().line().add(
      "* Untyped in this stage: the size is its producer's, which may still be that of the whole tensor.",
      TokenKind::Comment);
}

}  // namespace

Method commMethod() {
  return {.name = "comm",
          .summary = "Each collective, with its group, its size, and the strategies that it joins",
          .arguments = {kStage, kLimit},
          .result =
              "[node], each with `group`, `ranks`, `peer`, `tensor` {type, shape, bytes, of_producer}, and "
              "`producers` and `consumers`: nodes with `strategy`, of which `producer` and `consumer` are "
              "the nearest",
          .run = comm,
          .render = renderCollectives};
}

}  // namespace irnav

// The compact view: one row for each node. Rows come from the model, not from the text, so a format that
// nobody can read by eye gets the same view.
#include <algorithm>
#include <optional>

#include "service/results.h"
#include "service/viewing/abbreviate.h"
#include "service/viewing/excerpt.h"
#include "service/viewing/inlays.h"
#include "service/viewing/show_page.h"
#include "service/viewing/viewing_methods.h"
#include "support/text.h"

namespace irnav {
namespace {

constexpr size_t kBannerBytes = 200;

// Describes what one statement refers to. Reads its text only for names that the model does not hold.
class Operands {
 public:
  Operands(const OpenStage& stage, NodeId id) : stage_(stage), dump_(stage.dump()), id_(id) {}

  Value called() {
    for (const Reference& reference : dump_.references(id_)) {
      if (reference.use != Use::Callee) continue;
      Value called = referenceValue(reference);
      if (const NodeId target = dump_.target(reference);
          target != kNone && dump_.role(target) == Role::Lookup) {
        called.set("label", stage_.traits().nodes[target].label.text());
      }
      return called;
    }
    // The dump of one function names its callees, but does not hold them.
    const auto all = dump_.references(id_);
    const bool named = dump_.role(id_) == Role::Call && !all.empty() && all[0].use == Use::Hint;
    return named ? referenceValue(all[0]) : Value();
  }

  Value all() {
    const std::span<const Atom> constants = stage_.traits().constants(id_);
    std::vector<std::pair<size_t, Value>> bySlot;
    for (size_t slot = 0; slot < constants.size(); ++slot) {
      if (constants[slot].empty()) continue;
      bySlot.emplace_back(
          slot, Value::map({{"text", foldedConstant(constants[slot].text())}, {"kind", "constant"}}));
    }
    for (const Reference& reference : dump_.references(id_)) {
      const bool inConstant = reference.slot < constants.size() && !constants[reference.slot].empty();
      if (reference.use != Use::Operand || inConstant) continue;
      bySlot.emplace_back(size_t{reference.slot}, referenceValue(reference));
    }
    std::stable_sort(bySlot.begin(), bySlot.end(), [](auto& a, auto& b) { return a.first < b.first; });
    Value operands = Value::list();
    for (auto& [slot, operand] : bySlot) operands.push(std::move(operand));
    return operands;
  }

 private:
  Value referenceValue(const Reference& reference) {
    const NodeId target = dump_.target(reference);
    const Role role = target == kNone ? Role::Compute : dump_.role(target);
    std::string_view kind = "node";
    if (role == Role::Graph) kind = "graph";
    if (role == Role::Parameter || role == Role::Argument) kind = "parameter";
    // A use can misspell a parameter's name. A node's name, though, may mean another node in this graph.
    const auto targets = dump_.targets(reference);
    const std::string_view name = targets.empty() ? "" : dump_.name(targets[0]).text();
    const NameSpan span = dump_.spanOf(reference);
    const bool isBareNumber = span.length + size_t{1} == name.size();  // written without its sigil
    const bool byName = (kind != "node" || isBareNumber) && !name.empty();
    return Value::map({{"text", byName ? name : written(reference)},
                       {"kind", kind},
                       {"line", stage_.fileLine(span.line)},
                       {"column", span.column}});
  }

  std::string_view written(const Reference& reference) {
    const Node node = dump_.node(id_);
    if (lines_.empty()) {
      text_ = stage_.source().read(node.begin, node.end - node.begin);
      lines_ = split(text_, '\n');
    }
    const NameSpan span = dump_.spanOf(reference);
    const size_t index = span.line - node.firstLine();
    if (index >= lines_.size() || span.column > lines_[index].size()) return "?";
    return lines_[index].substr(span.column - 1, span.length);
  }

  const OpenStage& stage_;
  const Dump& dump_;
  NodeId id_;
  std::string text_;
  std::vector<std::string_view> lines_;
};

void addDevice(const NodeTraits& traits, Value& row) {
  const std::string type = lowerCase(traits.deviceType.text());
  if (!type.empty() && type != "unknown" && !traits.shape.empty() && traits.deviceType != traits.element) {
    row.set("device_type", traits.deviceType.text());
  }
  const std::string format = lowerCase(traits.deviceFormat.text());
  if (!format.empty() && !format.starts_with("default")) row.set("device_format", traits.deviceFormat.text());
}

Value rowValue(const OpenStage& stage, NodeId id, uint32_t depth, const ShortScopes& scopes) {
  const Node node = stage.dump().node(id);
  const NodeTraits& traits = stage.traits().nodes[id];
  Value row = nodeValue(stage, id);
  row.set("first_line", stage.fileLine(node.firstLine())).set("last_line", stage.fileLine(node.lastLine));
  const std::string_view region = traits.region.text();
  row.set("depth", depth + (region.empty() ? 0 : 1 + std::ranges::count(region, '/')));
  const bool isNumbered = !contains(row["name"].string(), traits.label.text());  // %para3, fg_983
  if (isNumbered && (node.role == Role::Parameter || node.role == Role::Graph))
    row.set("label", traits.label.text());
  Operands operands(stage, id);
  if (Value called = operands.called(); !called.isNull()) row.set("called", std::move(called));
  row.set("operands", operands.all());
  addDevice(traits, row);
  if (!traits.scope.empty() && traits.scope.text() != row["graph"].string())
    row.set("short_scope", scopes.of(traits));
  if (traits.backward) row.set("backward", true);
  if (const Frame* frame = stage.traits().innermostUserFrame(id)) row.set("source", frameValue(*frame));
  row.set("hint", hintOf(row));
  return row;
}

std::unordered_map<NodeId, uint32_t> stackDepths(const Dump& dump) {
  std::unordered_map<NodeId, uint32_t> depths;
  if (const auto& failure = dump.failure()) {
    for (const Failure::Step& step : failure->stack) depths[step.node] = step.depth;
  }
  return depths;
}

void addRows(const Excerpt& excerpt, bool withInlays, const Task& task, Value& rows) {
  const Dump& dump = excerpt.stage.dump();
  const ShortScopes scopes(excerpt.stage.traits());
  const std::vector<uint32_t> depths = nestingDepths(dump);
  const auto onStack = stackDepths(dump);
  const std::optional<Failure>& failure = dump.failure();
  const std::string text = withInlays ? excerpt.stage.lines(excerpt.first, excerpt.last) : "";
  const std::vector<std::string_view> lines = split(text, '\n');
  for (NodeId id = 0; id < dump.nodeCount(); ++id) {
    const Node node = dump.node(id);
    if (node.role == Role::Declaration || !excerpt.overlaps(node.firstLine(), node.lastLine)) continue;
    if (rows.size() > limits::kResultItems) {
      rows.push({});  // only to be counted
      continue;
    }
    task.checkpoint();
    Value row = rowValue(excerpt.stage, id, depths[id], scopes);
    if (withInlays && excerpt.overlaps(node.line, node.line)) {
      const size_t index = node.line - excerpt.first;
      row.set("inlays",
              inlaysOf(row, excerpt.stage.traits().nodes[id], index < lines.size() ? lines[index] : ""));
    }
    if (const auto step = onStack.find(id); failure && step != onStack.end()) {
      row.set("stack_depth", step->second);
      if (id == failure->stack.back().node) row.set("error", failure->message);
    }
    rows.push(std::move(row));
  }
}

Value show(Request& request) {
  Value rows = Value::list();
  const bool isLog = request.workspace.stageLines(request.path(), request.task).size() > 1;
  forEachExcerpt(request, [&](const Excerpt& excerpt) {
    const size_t first = rows.size();
    addRows(excerpt, request["inlays"].flag(), request.task, rows);
    if (!isLog || excerpt.first > 1 || rows.size() == first) return;
    const std::string banner = excerpt.stage.lines(1, 1);
    rows.mutableItems()[first].set("banner", Value::map({{"path", request.path()},
                                                         {"line", excerpt.stage.firstLine()},
                                                         {"text", shortened(trim(banner), kBannerBytes)}}));
  });
  return request.capped(std::move(rows));
}

}  // namespace

Method showMethod() {
  std::vector<Argument> arguments = excerptArguments();
  arguments.push_back({"width", Argument::Type::Integer, "keep the shapes within this many columns"});
  arguments.push_back(
      {"inlays", Argument::Type::Flag, "add `inlays`: hints to draw into the dump's own text"});
  return {.name = "show",
          .summary = "A dump with one line for each node: its operands, shape, scope and source line",
          .arguments = std::move(arguments),
          .result =
              "[node + {first_line, last_line, depth, label, called, operands: [{text, kind, line, column}], "
              "device_type, device_format, short_scope, backward, source, hint, stack_depth, error, banner, "
              "inlays: [{text, column}]}]",
          .run = show,
          .render = renderRows};
}

}  // namespace irnav

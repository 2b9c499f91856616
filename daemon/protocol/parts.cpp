// The fields of the parts that several answers share.
#include <unordered_map>

#include "protocol/declare.h"

namespace irnav::wire {

namespace {

std::optional<uint32_t> ifGiven(uint32_t number) {
  return number == 0 ? std::nullopt : std::optional(number);
}

std::vector<std::string_view> changedRespects(const ChangingNode& node) {
  std::vector<std::string_view> respects;
  if (!node.was) return respects;
  if (node.was->shape) respects.emplace_back("shape");
  if (!node.was->type.empty()) respects.emplace_back("type");
  if (!node.was->format.empty()) respects.emplace_back("format");
  return respects;
}

}  // namespace

Value attributeMap(const std::vector<Attribute>& attributes) {
  Value map = Value::map();
  std::unordered_map<std::string_view, size_t> places;  // Of a key that is printed twice, the last counts.
  for (const auto& [key, value] : attributes) {
    const auto [place, isNew] = places.try_emplace(key, map.size());
    if (isNew) map.mutableMembers().emplace_back(key, Value());
    map.mutableMembers()[place->second].second = value;
  }
  return map;
}

template <>
Record fields<Place>() {
  return record<Place>("place", "A file, or a position in one",
                       {{"path", &Place::path, "The file", kAlways},
                        {"line", [](auto& it) { return ifGiven(it.line); }, "The line"},
                        {"column", [](auto& it) { return ifGiven(it.column); }, "The column"}});
}

template <>
Record fields<Location>() {
  return record<Location>("location", "The place of a name in a dump, or of the operator if there is no name",
                          {{"path", &Location::path, "The file", kAlways},
                           {"line", &Location::line, "The line", kAlways},
                           {"column", &Location::column, "The column", kAlways},
                           {"length", &Location::length, "The length of the name in bytes"},
                           {"text", &Location::text, "A short description", kAlways}});
}

template <>
Record fields<FrameInfo>() {
  return record<FrameInfo>(
      "frame", "A place in the program that was compiled",
      {{"path", &FrameInfo::path, "The file. With `found` it is the one on this machine", kAlways},
       {"line", &FrameInfo::line, "The first line", kAlways},
       {"column", &FrameInfo::column, "The first column, or 1 if the dump gives none", kAlways},
       {"end_line", &FrameInfo::endLine, "The last line"},
       {"end_column", &FrameInfo::endColumn, "The column after the last byte"},
       {"text", &FrameInfo::text, "The first line, as the dump quotes it", kAlways},
       {"user", &FrameInfo::user, "Whether it is the user's code, and not a library's", kAlways},
       {"shared", &FrameInfo::shared,
        "Whether the line is doubtful: it may be that of another use of the code", kAlways},
       {"found", &FrameInfo::found, "Whether the file is on this machine, if that was looked up"},
       {"dump_path", &FrameInfo::dumpPath, "The file as the dump names it"},
       {"indent", &FrameInfo::indent, "How many bytes of indentation `text` lacks"},
       {"edited", &FrameInfo::edited, "The file no longer has the quoted text at the dump's line"},
       {"dump_line", &FrameInfo::dumpLine, "The dump's line, if the text has moved and `line` follows it"},
       {"stack", &FrameInfo::stack, "Which of the node's call stacks it is in, from 0"},
       {"origin", &FrameInfo::origin,
        "Whose stack it is of: the node's `own`, or that of a `merged` node, its `forward` node, the node "
        "that it was inserted for (`served`), or a node `fused` into it"}});
}

template <>
Record fields<NodeInfo>() {
  return record<NodeInfo, Location>(
      "node", "A statement, a parameter or a graph. Not every method gives the keys after `graph`",
      {{"kind", &NodeInfo::kind,
        "`node`, `parameter`, `argument`, `graph` or `declaration`; for an operand also `constant`, "
        "`undefined` or `ambiguous`"},
       {"name", &NodeInfo::name, "Its name in the dump, such as `%15`"},
       {"op", &NodeInfo::op, "The operator as users write it, such as `MatMul`"},
       {"callee", &NodeInfo::callee, "What a call calls"},
       {"type", [](auto& it) { return it.type.element; }, "The element type, such as `Float32`"},
       {"shape", [](auto& it) { return it.type.shape; },
        "The shape; -1 is an unknown size, -2 an unknown rank"},
       {"inferred_shape", [](auto& it) { return it.type.inferredShape; },
        "The computed shape on this rank, where `shape` is stale or missing"},
       {"inferred_type", [](auto& it) { return it.type.inferredElement; },
        "The element type that goes with it"},
       {"scope", &NodeInfo::scope, "The scope as the dump gives it"},
       {"graph", &NodeInfo::graph, "The graph that it is in"},
       {"type_text", [](auto& it) { return it.type.text; }, "The whole type as printed"},
       {"min_shape", [](auto& it) { return it.type.minShape; }, "The lower bounds of a dynamic shape"},
       {"max_shape", [](auto& it) { return it.type.maxShape; }, "The upper bounds of a dynamic shape"},
       {"symbolic", [](auto& it) { return it.type.symbolic; }, "The symbolic shape"},
       {"format", [](auto& it) { return it.type.deviceFormat; }, "The layout on the device"},
       {"device_type", [](auto& it) { return it.type.deviceType; }, "The element type on the device"},
       {"device_shape", [](auto& it) { return it.type.deviceShape; }, "The shape on the device"},
       {"label", &NodeInfo::label, "The name of a numbered parameter or graph, or what a lookup looks for"},
       {"branch", &NodeInfo::branch, "It calls whichever graph a condition picks"},
       {"weight", &NodeInfo::weight, "It holds a stored value"},
       {"input", &NodeInfo::input, "It is an input of the network"},
       {"backward", &NodeInfo::backward, "It is part of the backward pass"},
       {"source", &NodeInfo::source, "The innermost line of the user's code, else the innermost line"},
       {"cell", &NodeInfo::cell,
        "The path of its Cell below the top Cell, such as `layers.1.attn`, if that is sure"}});
}

template <>
Record fields<GradientNode>() {
  return record<GradientNode, NodeInfo>("gradient link", "A gradient node, or the forward node of one",
                                        {{"candidate", &GradientNode::candidate, "The link is not sure"}});
}

template <>
Record fields<FormerType>() {
  return record<FormerType>("former type",
                            "What the input of a node was, in each respect that the node changes",
                            {{"shape", &FormerType::shape, "The shape"},
                             {"type", &FormerType::type, "The element type"},
                             {"format", &FormerType::format, "The layout on the device"}});
}

template <>
Record fields<ChangingNode>() {
  return record<ChangingNode, NodeInfo>(
      "changing node", "A node that may change the shape, type or layout of its input",
      {{"changes", changedRespects, "Which of `shape`, `type` and `format` it changes"},
       {"was", &ChangingNode::was, "What they were"}});
}

template <>
Record fields<Mishap>() {
  return record<Mishap>(
      "mishap", "What a log says went wrong in a pass",
      {{"kind", &Mishap::kind,
        "`failed` if the stage is what the pass left; `error` or `crashed` if that came after the stage; or "
        "`reproducer`",
        kAlways},
       {"name", &Mishap::pass, "The pass, if the log names it"},
       {"message", &Mishap::message, "The compiler's first error"},
       {"notes", &Mishap::notes, "Its notes, and further errors"},
       {"reproducer", &Mishap::reproducer, "The file that the compiler wrote for repeating the failure"},
       {"pipeline", &Mishap::pipeline, "The passes that a reproducer runs"}});
}

template <>
Record fields<StageInfo>() {
  return record<StageInfo>(
      "stage", "One stage of a run",
      {{"path", &StageInfo::path, "Its file", kAlways},
       {"line", &StageInfo::line, "Its first line in that file", kAlways},
       {"name", &StageInfo::name, "Its name without counters, such as `opt_a`", kAlways}});
}

template <>
Record fields<CommunicationDetails>() {
  return record<CommunicationDetails>(
      "communication", "Whom a collective talks to",
      {{"group", &CommunicationDetails::group, "The name of its group"},
       {"ranks", &CommunicationDetails::ranks, "The members of that group"},
       {"peer", &CommunicationDetails::peer, "The other end of a Send or a Receive, such as `to rank 1`"}});
}

template <>
Record fields<Operand>() {
  return record<Operand, NodeInfo>(
      "operand", "What a statement takes at one slot. A constant has the place of the statement",
      {{"slot", &Operand::slot, "Its position among the operands, from 0"},
       {"operand", &Operand::written, "Its text in the statement"},
       {"of", &Operand::producer, "The node behind it, if it only hands a value on"},
       {"candidates", &Operand::candidates, "The definitions that an ambiguous name may mean"},
       {"meaning", &Operand::meaning, "What a constant stands for, such as `Float16` for `I64(42)`"},
       {"strategy", &Operand::strategy, "How it is split over devices"},
       {"ordering", &Operand::ordering, "It only orders side effects"}});
}

}  // namespace irnav::wire

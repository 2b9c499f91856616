#include "readers/mindspore/skeleton.h"

#include <algorithm>
#include <utility>

#include "readers/mindspore/brackets.h"
#include "readers/mindspore/names.h"
#include "readers/mindspore/sealed_calls.h"
#include "support/text.h"

namespace irnav::mindspore {
namespace {

size_t columnOf(std::string_view piece, const Line& line) { return piece.data() - line.text.data() + 1; }

// `subgraph @g parent: [subgraph @p](…` or `funcgraph fg_2[fg_1](…`.
struct Signature {
  std::string_view name;
  std::string_view parent;
  std::string_view parameters;

  static std::optional<Signature> of(std::string_view line) {
    line = trim(line);
    line.remove_prefix(line.find(' ') + 1);
    size_t open = std::min(findAround(line, "(%", '('), findAround(line, "()", '('));
    if (open == kNowhere) open = line.find('(');
    const std::string_view opener = line.starts_with('@') ? " parent: [subgraph " : "[";
    const size_t parent = line.substr(0, open).find(opener);
    if (open == kNowhere && parent == kNowhere) return std::nullopt;
    Signature signature{line.substr(0, std::min(open, parent))};
    if (open == kNowhere) return signature;
    signature.parameters = line.substr(open + 1);
    if (const size_t start = parent + opener.size(); parent != kNowhere && start < open) {
      signature.parent = line.substr(start, open - start - 1);
    }
    return signature;
  }
};

// No operator is named like this, so it is a value even if no signature has it.
bool isGeneratedName(std::string_view name) {
  if (name.starts_with("Φ") || name.starts_with("ф")) return true;
  const bool mayBe = isDigit(name[0]) || name[0] == '[' || name.starts_with("Parameter_");
  return mayBe && !DebugName::of(name).serial.empty();
}

}  // namespace

const char* Skeleton::Places::endOfLine() const {
  const std::string_view rest(lineStart_, end_);
  return rest.data() + std::min(rest.find('\n'), rest.size());
}

DumpBuilder::Span Skeleton::Places::of(std::string_view piece) {
  while (lineEnd_ < piece.data()) {
    lineStart_ = lineEnd_ + 1;
    lineEnd_ = endOfLine();
    ++line_;
  }
  return {line_, static_cast<size_t>(piece.data() - lineStart_) + 1, piece.size()};
}

Skeleton::Skeleton(DumpBuilder& builder, const Source& stage)
    : builder_(builder), stage_(stage), call_{builder.intern("call"), Role::Call} {
  resolver_ = std::make_unique<Resolver>(builder_, stage_);
}

void Skeleton::setEntry(std::string_view name) {
  if (entryName_ || builder_.nodeCount() > 0) {
    resolver_->finish(false);
    resolver_ = std::make_unique<Resolver>(builder_, stage_);
    entry_ = kNone;
  }
  entryName_ = name;
}

void Skeleton::enter(GraphId graph) {
  graph_ = graph;
  firstInGraph_ = builder_.nodeCount();
}

NodeId Skeleton::localNode(std::string_view name) {
  const NodeId node = latest_[builder_.intern(name)];
  return node != kNone && node >= firstInGraph_ ? node : kNone;
}

GraphId Skeleton::entryGraph() {
  if (entry_ != kNone) return entry_;
  entry_ = builder_.addGraph();
  if (!std::exchange(hasEntry_, true)) builder_.setEntry(entry_);
  return entry_;
}

NodeId Skeleton::addNamed(const Line& line, std::string_view name, Role role, GraphId graph) {
  return builder_.addNode({.begin = static_cast<uint32_t>(line.offset),
                           .end = static_cast<uint32_t>(line.offset + line.text.size()),
                           .line = line.number,
                           .column = static_cast<uint32_t>(columnOf(name, line)),
                           .lastLine = line.number,
                           .name = builder_.addName(name),
                           .graph = graph,
                           .role = role});
}

bool Skeleton::openGraph(const Line& line, const Line& preamble, std::string_view instance,
                         std::string_view realName) {
  const auto signature = Signature::of(line.text);
  if (!signature) return false;
  const bool isSubgraph = signature->name.starts_with('@');
  // The header declares the entry's parameters. Without a header, the entry comes first.
  const bool entryIsOpen = entry_ == kNone || builder_.graph(entry_).header == kNone;
  const bool isEntry =
      entryIsOpen && (entryName_ ? signature->name.substr(1) == *entryName_
                                 : entry_ == kNone || !signature->parameters.starts_with('%'));
  enter(isEntry ? entryGraph() : builder_.addGraph());

  const NodeId header = addNamed(line, signature->name, Role::Graph, graph_);
  if (preamble.number != 0 && line.number - preamble.number <= UINT16_MAX) {
    Node node = builder_.node(header);
    node.begin = static_cast<uint32_t>(preamble.offset);
    node.linesBefore = static_cast<uint16_t>(line.number - preamble.number);
    builder_.setNode(header, node);
  }
  builder_.graph(graph_).header = header;
  builder_.graph(graph_).kind = graphKind(isSubgraph ? signature->name.substr(1) : realName);
  resolver_->declareGraph(graph_, signature->name, isSubgraph ? instance : signature->name);
  if (const std::string_view parent = signature->parent; !parent.empty()) {
    const DumpBuilder::Span span{line.number, columnOf(parent, line), parent.size()};
    resolver_->useParent(builder_.addReference(header, span, Use::Mention), parent);
  }
  addSignatureParameters(line, signature->parameters);
  return true;
}

void Skeleton::addSignatureParameters(const Line& line, std::string_view list) {
  const size_t closer = list.rfind(')');
  const bool isWhole = closer != kNowhere && trim(list.substr(closer + 1)).size() <= 1;
  if (isWhole) list = list.substr(0, closer);
  while (list.starts_with("%para")) {
    const std::string_view text = list.substr(0, list.find(", %para"));
    list.remove_prefix(std::min(text.size() + 2, list.size()));
    const auto name = ParameterName::of(text);
    if (!name || (list.empty() && !isWhole)) continue;
    resolver_->declareParameter(addNamed(line, text, Role::Parameter, graph_), *name);
  }
}

void Skeleton::closeGraph(uint32_t lastLine) {
  if (inGraph()) builder_.graph(std::exchange(graph_, kNone)).lastLine = lastLine;
}

std::string_view Skeleton::openGraphName() {
  const NodeId header = inGraph() ? builder_.graph(graph_).header : kNone;
  return header == kNone ? "" : builder_.text(builder_.node(header).name);
}

bool Skeleton::addParameterLine(const Line& line) {
  std::string_view text = trim(line.text);
  consume(text, ", ");
  const size_t number = std::string_view("%para").size();
  const size_t afterNumber =
      std::ranges::find_if(text.substr(number), [](char c) { return c != '-' && !isDigit(c); }) -
      text.begin();
  // A name is free text, so only a type ends it.
  const size_t end = text.substr(afterNumber).starts_with('_') ? findAround(text, ": <", ':') : afterNumber;
  const std::string_view printed = trimRight(text.substr(0, end));
  const auto name = ParameterName::of(printed);
  const bool mayBeCut = line.offset + line.text.size() == stage_.size() && printed.size() == text.size();
  if (!name || mayBeCut) return false;
  resolver_->declareParameter(addNamed(line, printed, Role::Parameter, inGraph() ? graph_ : entryGraph()),
                              *name);
  return true;
}

bool Skeleton::callsParameter(const Callee& callee) {
  if (callee.name.starts_with("PrimFunc_") || callee.name.starts_with("S_Prim_")) return false;
  if (isGeneratedName(callee.name) || callee.brackets.starts_with('@')) return true;
  const bool isPrimitive =
      head_.tail.starts_with(" {instance name") || head_.tail.starts_with(" primitive_attrs");
  return !isPrimitive && !head_.name.empty() && resolver_->hasParameter(graph_, callee.name);
}

Skeleton::Operator Skeleton::operatorOf(std::string_view callee) {
  const auto [known, isNew] = operators_.tryAdd(hashOf(callee));
  if (isNew) {
    const std::string_view name = operatorName(callee);
    known = {builder_.intern(name), roleOfOperator(name), isSealedCall(name)};
    for (const std::string_view part : operatorsFusedIn(name))
      builder_.addFusedOperator(known.name, builder_.intern(part));
  }
  return known;
}

NodeId Skeleton::addStatement(const Line& first, std::string_view text, uint64_t typeLineOffset,
                              size_t typeLineLength) {
  head_.parse(text, {});
  if (typeLineLength > 0 && head_.isDoubtful())
    head_.parse(text, stage_.read(typeLineOffset, typeLineLength));
  // A number that comes again shows that an excerpt has moved on to another graph.
  if (inGraph() && builder_.graph(graph_).header == kNone && !head_.name.empty() &&
      localNode(head_.name) != kNone) {
    closeGraph(first.number - 1);
  }
  if (!inGraph()) enter(builder_.addGraph());

  const Callee callee = Callee::of(head_.callee);
  const bool isCall = head_.hasCallee && (callee.kind != Callee::Kind::Word || callsParameter(callee));
  const Operator op = isCall ? call_ : operatorOf(callee.name);
  Places places(text, first.number);
  const std::string_view anchor = head_.name.empty() ? operatorName(callee.name) : head_.name;
  const AtomId name = builder_.intern(head_.name);
  const NodeId node =
      builder_.addNode({.begin = static_cast<uint32_t>(first.offset),
                        .end = static_cast<uint32_t>(first.offset + text.size()),
                        .line = first.number,
                        .column = static_cast<uint32_t>(anchor.empty() ? 1 : places.of(anchor).column),
                        .lastLine = first.number,
                        .name = name,
                        .op = op.name,
                        .graph = graph_,
                        .role = op.role});
  if (op.role == Role::Return) builder_.graph(graph_).result = node;
  addReferences(node, callee, places);
  if (const std::string_view graph = op.isSealedCall ? sealedCalleeIn(head_.tail) : ""; !graph.empty())
    resolver_->use(builder_.addReference(node, places.of(graph), Use::Hint), graph);
  if (name != 0) latest_.set(name, node);
  resolver_->declareNode(node, head_.debugName);
  if (!head_.complete) {
    builder_.addProblem(first.number, builder_.node(node).column, "this statement is incomplete or damaged");
  }
  return node;
}

void Skeleton::addReferences(NodeId node, const Callee& callee, Places& places) {
  const auto add = [&](std::string_view name, Use use, size_t slot = 0) {
    const ReferenceId id = builder_.addReference(node, places.of(name), use, slot);
    if (use == Use::Callee && callee.kind == Callee::Kind::Word)
      return resolver_->useParameterNamed(id, name);
    if (name[0] != '%' || countDigits(name.substr(1)) + 1 != name.size()) return resolver_->use(id, name);
    builder_.link(id, localNode(name));
    if (name == "%0") resolver_->noteUseOfZero(id);
  };
  if (builder_.node(node).role == Role::Call && !callee.name.empty()) {
    add(callee.name, Use::Callee);
    names_.clear();
    collectHinted(callee.brackets, names_);
    for (const std::string_view name : names_) add(name, Use::Hint);
  }
  for (size_t slot = 0; slot < head_.operands.size(); ++slot) {
    if (const std::string_view name = referenceIn(head_.operands[slot]); !name.empty()) {
      add(name, Use::Operand, slot);
      continue;
    }
    names_.clear();
    collectReferences(head_.operands[slot], names_);
    for (const std::string_view name : names_) add(name, Use::Operand, slot);
  }
}

void Skeleton::finish(bool isFailure) { resolver_->finish(isFailure); }

}  // namespace irnav::mindspore

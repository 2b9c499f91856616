#include "readers/mlir/operation_head.h"

#include "support/text.h"

namespace irnav::mlir {
namespace {

AtomId operatorName(ScanState& state, const Statement& statement, size_t index) {
  const std::string_view name = statement.text(index);
  if (statement.is(index, Lexeme::Kind::String)) return state.builder.intern(unquoted(name));
  if (contains(name, ".")) return state.builder.intern(name);
  if (name == "module") return state.builder.intern("builtin.module");
  return state.builder.intern(state.region->dialect + "." + std::string(name));
}

size_t ownSymbol(ScanState& state, const Statement& statement, bool opensRegion) {
  if (state.region->last.generic) return symbolAttribute(statement, 1).value_or(0);
  const size_t index = leadingSymbol(statement, 1).value_or(0);
  if (index == 0 || (opensRegion && (state.region->holdsSymbols || statement.is(index + 1, '('))))
    return index;
  // An entry point or export follows the function that it names.
  const bool isNew =
      !state.names.hasSymbol(state.region->graph, state.builder.intern(symbolName(statement.text(index))));
  return state.region->holdsSymbols && isNew ? index : 0;
}

bool declaresValueAt(const Statement& statement, size_t index) {
  return statement.is(index, Lexeme::Kind::Value) && statement.is(index + 1, ':');
}

// The node that is added next becomes the graph's header.
GraphId startGraph(ScanState& state, OperatorKind kind) {
  const GraphId graph =
      state.builder.addGraph({.header = state.builder.nodeCount(), .parent = state.region->graph});
  if (state.depth > 0) return graph;
  if (state.topGraphs++ == 0) state.firstTopGraph = graph;
  state.insideModule = kind == OperatorKind::Module;
  return graph;
}

NodeId addOperation(ScanState& state, const Statement& statement, size_t opIndex, bool opensRegion) {
  Operation& operation = state.region->last;
  const AtomId op = operatorName(state, statement, opIndex);
  const OperatorKind kind = state.kindOf(op);
  const bool hasResults = opIndex > 0;
  operation.symbolIndex =
      hasResults || kind == OperatorKind::Call ? 0 : ownSymbol(state, statement, opensRegion);
  const bool named = operation.symbolIndex > 0;
  operation.hasSignature = named && statement.is(operation.symbolIndex + 1, '(');
  // Whatever has a signature in a module declares a function, as an import does.
  const bool isFunction =
      kind == OperatorKind::Function ||
      (operation.hasSignature && !operation.generic && declaresValueAt(statement, operation.symbolIndex + 2));
  const bool isGraph = !hasResults && (opensRegion ? named || isFunction || kind == OperatorKind::Module
                                                   : named && isFunction);
  operation.role = isGraph ? Role::Graph : roleOf(kind, hasResults, state.region->isBody);

  Node node = state.nodeAt(statement, statement[operation.symbolIndex], 0, operation.role);
  node.op = op;
  node.lastLine = statement[statement.size() - 1].line;
  if (named) {
    node.name = state.builder.intern(symbolName(statement.text(operation.symbolIndex)));
  } else if (hasResults) {
    node.name = state.builder.intern(statement.text(0));
  } else if (operation.generic) {
    ++node.column;
  }
  if (isGraph) {
    node.graph = startGraph(state, kind);
  } else if (state.region->graph == kNone && !named) {
    if (state.excerpt == kNone) state.excerpt = state.builder.addGraph();
    node.graph = state.excerpt;
  }
  if (operation.role == Role::Return)
    state.builder.graph(state.region->graph).result = state.builder.nodeCount();
  return state.builder.addNode(node);
}

void addResults(ScanState& state, const Statement& statement, size_t opIndex) {
  Operation& operation = state.region->last;
  for (size_t index = 0; index < opIndex; ++index) {
    if (!statement.is(index, Lexeme::Kind::Value) || operation.resultNames++ == 0) continue;
    const NodeId result =
        state.addNamed(statement, index, Role::Result, state.builder.node(operation.node).graph);
    state.builder.addReference(result, {statement[index].line, statement[index].column, 0}, Use::Operand, 0,
                               operation.node);
  }
}

}  // namespace

size_t readOperationHead(ScanState& state, const Statement& statement, bool opensRegion) {
  Operation& operation = state.region->last;
  operation.node = kNone;
  operation.resultNames = operation.regions = 0;
  operation.carriesValues = operation.isWhile = false;
  operation.operands.clear();
  operation.successors.clear();
  operation.arguments.clear();
  state.region->started = true;
  if (statement.kind == Statement::Kind::Unknown) return 0;
  const size_t opIndex = statement.operatorIndex();
  operation.generic = statement.is(opIndex, Lexeme::Kind::String);
  if (!operation.generic &&
      (!statement.is(opIndex, Lexeme::Kind::Word) || isDigit(statement.text(opIndex)[0]))) {
    state.builder.addProblem(statement[0].line, statement[0].column,
                             "the operation's name is missing after its results");
    return 0;
  }

  operation.node = addOperation(state, statement, opIndex, opensRegion);
  if (operation.symbolIndex > 0) state.names.defineSymbol(state.region->graph, operation.node);
  addResults(state, statement, opIndex);
  return opIndex + 1;
}

}  // namespace irnav::mlir

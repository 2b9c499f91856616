#include "readers/mlir/operands.h"

#include <algorithm>
#include <vector>

namespace irnav::mlir {
namespace {

// A region may not redefine a name that it can see, so a new name before one can only be its argument, or
// a value that is defined further down.
bool declaresArgument(ScanState& state, const Statement& statement, size_t index, AtomId name,
                      size_t& listEnd) {
  const Operation& operation = state.region->last;
  const NodeId known = state.names.visible(name);
  if (operation.role == Role::Graph) return known == kNone || statement.is(index + 1, ':');
  if (known != kNone) return known > operation.node && looksDeclared(statement, index, listEnd);
  const bool isNumberedArgument = statement.text(index).starts_with("%arg") && state.region->graph != kNone &&
                                  state.region->graph != state.excerpt;
  return isNumberedArgument || looksDeclared(statement, index, listEnd);
}

NodeId addArgument(ScanState& state, const Statement& statement, size_t index, bool opensRegion) {
  Operation& operation = state.region->last;
  const Node owner = state.builder.node(operation.node);
  const NodeId node = state.addNamed(
      statement, index, owner.role == Role::Graph ? Role::Parameter : Role::Argument, owner.graph);
  if (opensRegion) state.names.define(node);
  operation.arguments.push_back(node);
  return node;
}

void useSymbol(ScanState& state, const Statement& statement, size_t index, Use use) {
  // The dump of one function lacks the rest of its module.
  if (state.isPassDump && !state.insideModule) use = Use::Hint;
  const bool nested = statement.is(index - 1, ':') && statement.is(index - 2, ':');
  // A module's own attributes may name a symbol inside it.
  const NodeId owner = state.region->last.node;
  const GraphId table =
      state.region->last.role == Role::Graph ? state.builder.node(owner).graph : state.region->graph;
  state.names.useSymbol(state.addReference(owner, statement[index], use),
                        state.builder.intern(symbolName(statement.text(index))), table, nested);
}

// The callee has to be the first of a call's references, so symbols are read before values.
void readCallee(ScanState& state, const Statement& statement, size_t first) {
  bool found = false;
  for (size_t index = first; index < statement.size(); ++index) {
    if (!statement.is(index, Lexeme::Kind::Symbol)) continue;
    const bool isCallee = !found && !statement.is(index + 2, ':');
    useSymbol(state, statement, index, isCallee ? Use::Callee : Use::Mention);
    found = found || isCallee;
  }
}

}  // namespace

void readOperands(ScanState& state, const Statement& statement, size_t first, bool opensRegion) {
  Operation& operation = state.region->last;
  const bool isGraph = operation.role == Role::Graph;
  size_t listEnd = 0;
  // A loop's counter and bounds, as against the `%x = %y` pairs in brackets.
  std::vector<NodeId> unpairedArguments;
  std::vector<ReferenceId> unpairedOperands;
  if (operation.role == Role::Call) readCallee(state, statement, first);
  for (size_t index = first; index < statement.size(); ++index) {
    const Lexeme& lexeme = statement[index];
    if (lexeme.kind == Lexeme::Kind::Value) {
      const std::string_view text = statement.text(index);
      const AtomId name = state.builder.intern({text.begin(), std::ranges::find(text, '#')});
      if (!operation.generic && (opensRegion || isGraph) &&
          declaresArgument(state, statement, index, name, listEnd)) {
        unpairedArguments.push_back(addArgument(state, statement, index, opensRegion));
        continue;
      }
      const ReferenceId use =
          state.addReference(operation.node, lexeme, Use::Operand, operation.operands.size());
      state.names.useValue(use, name);
      operation.operands.push_back(use);
      if (!unpairedArguments.empty() && lexeme.depth > 0 && statement.is(index - 1, '=')) {
        state.flows.add(unpairedArguments.back(), use);
        unpairedArguments.pop_back();
        operation.carriesValues = true;
      } else if (opensRegion) {
        unpairedOperands.push_back(use);
      }
    } else if (lexeme.kind == Lexeme::Kind::Alias) {
      state.useAlias(operation.node, statement, index);
    } else if (lexeme.kind == Lexeme::Kind::Label) {
      operation.successors.push_back(state.addReference(operation.node, lexeme, Use::Mention));
      state.names.useLabel(operation.successors.back(), state.builder.intern(statement.text(index)));
    } else if (lexeme.kind == Lexeme::Kind::Symbol && index != operation.symbolIndex &&
               operation.role != Role::Call) {
      useSymbol(state, statement, index, Use::Mention);
    }
  }
  state.flows.addEntry(unpairedArguments, unpairedOperands);
}

}  // namespace irnav::mlir

#include "readers/mlir/scanner.h"

#include <utility>

#include "readers/mlir/banners.h"
#include "readers/mlir/operands.h"
#include "readers/mlir/operation_head.h"
#include "readers/mlir/scan_state.h"
#include "readers/mlir/splitter.h"

namespace irnav::mlir {
namespace {

class Scanner : public StatementVisitor {
 public:
  Scanner(bool isPassDump, uint64_t bytes) : state_(isPassDump, bytes) {}

  bool needsOnlyNames() const override { return true; }

  void part(const Statement& statement, size_t first, bool opensRegion) override {
    if (statement.kind == Statement::Kind::Alias) return readAlias(statement);
    if (statement.kind == Statement::Kind::Label) return readLabel(statement);
    Operation& operation = state_.region->last;
    if (first == 0) first = readOperationHead(state_, statement, opensRegion);
    // Its arguments live in a scope of their own, around all its regions.
    if (opensRegion && operation.regions++ == 0) state_.names.openScope();
    if (operation.node != kNone) readOperands(state_, statement, first, opensRegion);
    if (opensRegion) return openRegion();
    if (operation.regions > 0) state_.names.closeScope();
    if (operation.node != kNone) finishOperation(statement);
  }

  void endRegion(uint32_t /*line*/) override {
    state_.names.closeScope();
    const Operation& terminator = state_.region->last;
    state_.region = &state_.regions[--state_.depth];
    Operation& owner = state_.region->last;
    owner.handedOn.clear();
    if (owner.node == kNone || owner.role == Role::Graph || owner.isWhile) return;
    if (terminator.node == kNone || terminator.resultNames > 0) return;
    owner.handedOn = terminator.operands;
    const Node node = state_.builder.node(owner.node);
    state_.builder.addReference(owner.node, {node.line, node.column, 0}, Use::Flow, 0, terminator.node);
  }

  void problem(uint32_t line, uint32_t column, const std::string& message) override {
    state_.builder.addProblem(line, column, message);
  }

  Dump finish(uint32_t lineCount) && {
    if (state_.isPassDump && state_.builder.nodeCount() == 0)
      state_.builder.addProblem(lineCount, 1, "no operation follows the banner: the dump was cut short");
    state_.names.finish();
    state_.flows.finish();
    if (state_.excerpt != kNone) state_.builder.graph(state_.excerpt).lastLine = lineCount;
    if (state_.topGraphs == 1 && !state_.insideModule) state_.builder.setEntry(state_.firstTopGraph);
    return std::move(state_.builder).freeze(lineCount);
  }

 private:
  void readAlias(const Statement& statement) {
    Node alias = state_.namedAt(statement, 0, Role::Declaration);
    alias.lastLine = statement[statement.size() - 1].line;
    const NodeId node = state_.builder.addNode(alias);
    for (size_t index = 1; index < statement.size(); ++index) {
      if (statement.is(index, Lexeme::Kind::Alias)) state_.useAlias(node, statement, index);
    }
    state_.names.define(node);
  }

  void readLabel(const Statement& statement) {
    const bool isEntry = !std::exchange(state_.region->started, true) && state_.depth > 0;
    NodeId node = state_.addNamed(statement, 0, Role::Declaration, state_.region->graph);
    state_.names.define(node);
    std::vector<NodeId> arguments;
    for (size_t index = 1; index < statement.size(); ++index) {
      if (statement.is(index, Lexeme::Kind::Alias)) state_.useAlias(node, statement, index);
      if (!statement.is(index, Lexeme::Kind::Value)) continue;
      node = state_.addNamed(statement, index,
                             isEntry && state_.region->isBody ? Role::Parameter : Role::Argument,
                             state_.region->graph);
      state_.names.define(node);
      arguments.push_back(node);
    }
    if (!isEntry) return;
    Operation& owner = state_.regions[state_.depth - 1].last;
    // The first region of a while loop hands on a condition, and then one value for each argument.
    owner.isWhile = owner.regions == 2 && !arguments.empty() && owner.handedOn.size() == arguments.size() + 1;
    if (owner.isWhile) return state_.flows.addTrailing(arguments, owner.handedOn);
    state_.flows.addEntry(arguments, owner.operands);
    if (owner.regions > 1) return;
    owner.arguments = std::move(arguments);
    owner.carriesValues = owner.resultNames > 0;
  }

  void openRegion() {
    const Region& outer = *state_.region;
    if (++state_.depth == state_.regions.size()) state_.regions.emplace_back();
    state_.region = &state_.regions[state_.depth];
    state_.region->started = state_.region->isBody = state_.region->holdsSymbols = false;
    state_.region->last.node = kNone;
    state_.region->graph = outer.graph;
    state_.region->dialect = outer.dialect;
    state_.names.openScope();
    if (outer.last.node == kNone) return;
    const Node owner = state_.builder.node(outer.last.node);
    const std::string_view op = state_.builder.text(owner.op);
    state_.region->graph = owner.graph;
    state_.region->isBody = owner.role == Role::Graph;
    state_.region->holdsSymbols = state_.region->isBody &&
                                  state_.kindOf(owner.op) != OperatorKind::Function &&
                                  !outer.last.hasSignature;
    if (state_.region->isBody && op != "builtin.module") state_.region->dialect = op.substr(0, op.find('.'));
  }

  void finishOperation(const Statement& statement) {
    const Operation& operation = state_.region->last;
    for (uint32_t result = 0; result < operation.resultNames; ++result)
      state_.names.define(operation.node + result);
    state_.flows.addBranch(operation.successors, operation.operands);
    if (operation.role == Role::Graph)
      state_.builder.graph(state_.builder.node(operation.node).graph).lastLine =
          statement[statement.size() - 1].line;
    if (operation.regions == 0) return;
    const Operation& terminator = state_.regions[state_.depth + 1].last;
    if (operation.carriesValues && terminator.node != kNone)
      state_.flows.addTrailing(operation.arguments, terminator.operands);
    Node node = state_.builder.node(operation.node);
    node.end = static_cast<uint32_t>(statement.end);
    // Without properties, the generic form prints a symbol's name after its regions.
    const auto lateName = node.name == 0 ? symbolAttribute(statement, 1) : std::nullopt;
    if (lateName) node.name = state_.builder.intern(symbolName(statement.text(*lateName)));
    state_.builder.setNode(operation.node, node);
    if (lateName) state_.names.defineSymbol(state_.region->graph, operation.node);
  }

  ScanState state_;
};

}  // namespace

Dump scan(const Source& stage, const Task& task) {
  constexpr size_t kBannerBytes = 128;
  Scanner scanner(isBanner(stage.read(0, kBannerBytes)), stage.size());
  const uint32_t lineCount = splitStatements(stage, 1, task, scanner);
  return std::move(scanner).finish(lineCount);
}

}  // namespace irnav::mlir

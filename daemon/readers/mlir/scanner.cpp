#include "readers/mlir/scanner.h"

#include <algorithm>
#include <array>
#include <deque>
#include <utility>

#include "model/dump_builder.h"
#include "readers/mlir/conventions.h"
#include "readers/mlir/flows.h"
#include "readers/mlir/names.h"
#include "readers/mlir/sections.h"
#include "readers/mlir/splitter.h"
#include "support/text.h"

namespace irnav::mlir {
namespace {

using Kind = Lexeme::Kind;

// The operation being read at one depth.
struct Operation {
  NodeId node = kNone;  // kNone for a statement that was not understood
  Role role = Role::Compute;
  uint32_t resultNames = 0;
  size_t symbolIndex = 0;  // the lexeme that names it, or 0
  uint32_t regions = 0;
  bool generic = false;
  bool hasSignature = false;
  std::vector<ReferenceId> operands;
  std::vector<ReferenceId> successors;
  std::vector<NodeId> arguments;      // declared in its own syntax, or by its last region's first block
  std::vector<ReferenceId> handedOn;  // the operands that ended its last region
  bool isWhile = false;               // its first region decides, and hands values to the second or out
  bool carriesValues = false;         // its regions hand values back to those arguments
};

struct Region {
  GraphId graph = kNone;
  bool isBody = false;        // directly in its graph
  bool holdsSymbols = false;  // a module's, not a function's
  bool started = false;       // past the point where a label would be the entry block's
  std::string dialect;        // of operations that are printed without one
  Operation last;
};

class Scanner : public StatementVisitor {
 public:
  Scanner(bool isPassDump, uint64_t bytes) : isPassDump_(isPassDump), names_(builder_), flows_(builder_) {
    // A short line defines one value from two. Much larger files are mostly the data of constants.
    constexpr size_t kShortLine = 32;
    constexpr size_t kMostReserved = 2000000;
    const size_t lines = std::min<uint64_t>(bytes / kShortLine, kMostReserved);
    builder_.reserve(lines, 2 * lines);
    region_->holdsSymbols = true;
    region_->dialect = "func";
  }

  bool needsOnlyNames() const override { return true; }

  void part(const Statement& statement, size_t first, bool opensRegion) override {
    if (statement.kind == Statement::Kind::Alias) return readAlias(statement);
    if (statement.kind == Statement::Kind::Label) return readLabel(statement);
    Operation& operation = region_->last;
    if (first == 0) first = startOperation(statement, opensRegion);
    // Its arguments live in a scope of their own, around all its regions.
    if (opensRegion && operation.regions++ == 0) names_.openScope();
    if (operation.node != kNone) readNames(statement, first, opensRegion);
    if (opensRegion) return openRegion();
    if (operation.regions > 0) names_.closeScope();
    if (operation.node != kNone) finishOperation(statement);
  }

  void endRegion(uint32_t /*line*/) override {
    names_.closeScope();
    const Operation& terminator = region_->last;
    region_ = &regions_[--depth_];
    Operation& owner = region_->last;
    owner.handedOn.clear();
    if (owner.node == kNone || owner.role == Role::Graph || owner.isWhile) return;
    if (terminator.node == kNone || terminator.resultNames > 0) return;
    owner.handedOn = terminator.operands;
    const Node node = builder_.node(owner.node);
    builder_.addReference(owner.node, {node.line, node.column, 0}, Use::Flow, 0, terminator.node);
  }

  void problem(uint32_t line, uint32_t column, const std::string& message) override {
    builder_.addProblem(line, column, message);
  }

  Dump finish(uint32_t lineCount) && {
    if (isPassDump_ && builder_.nodeCount() == 0)
      builder_.addProblem(lineCount, 1, "no operation follows the banner: the dump was cut short");
    names_.finish();
    flows_.finish();
    if (excerpt_ != kNone) builder_.graph(excerpt_).lastLine = lineCount;
    if (topGraphs_ == 1 && !insideModule_) builder_.setEntry(firstTopGraph_);
    return std::move(builder_).freeze(lineCount);
  }

 private:
  Node nodeAt(const Statement& statement, const Lexeme& where, AtomId name, Role role) const {
    constexpr uint32_t kMostLinesBefore = UINT16_MAX;
    return {.begin = static_cast<uint32_t>(statement.begin),
            .end = static_cast<uint32_t>(statement.end),
            .line = where.line,
            .column = where.column,
            .lastLine = where.line,
            .name = name,
            .graph = region_->graph,
            .linesBefore = static_cast<uint16_t>(std::min(where.line - statement[0].line, kMostLinesBefore)),
            .role = role};
  }

  Node namedAt(const Statement& statement, size_t index, Role role) {
    return nodeAt(statement, statement[index], builder_.intern(statement.text(index)), role);
  }

  NodeId addNamed(const Statement& statement, size_t index, Role role, GraphId graph) {
    Node node = namedAt(statement, index, role);
    node.graph = graph;
    return builder_.addNode(node);
  }

  ReferenceId addReference(NodeId owner, const Lexeme& where, Use use, size_t slot = 0) {
    return builder_.addReference(owner, {where.line, where.column, where.length}, use, slot);
  }

  void useAlias(NodeId owner, const Statement& statement, size_t index) {
    names_.useAlias(addReference(owner, statement[index], Use::Mention),
                    builder_.intern(statement.text(index)));
  }

  void readAlias(const Statement& statement) {
    Node alias = namedAt(statement, 0, Role::Declaration);
    alias.lastLine = statement[statement.size() - 1].line;
    const NodeId node = builder_.addNode(alias);
    for (size_t index = 1; index < statement.size(); ++index) {
      if (statement.is(index, Kind::Alias)) useAlias(node, statement, index);
    }
    names_.define(node);
  }

  void readLabel(const Statement& statement) {
    const bool isEntry = !std::exchange(region_->started, true) && depth_ > 0;
    NodeId node = addNamed(statement, 0, Role::Declaration, region_->graph);
    names_.define(node);
    std::vector<NodeId> arguments;
    for (size_t index = 1; index < statement.size(); ++index) {
      if (statement.is(index, Kind::Alias)) useAlias(node, statement, index);
      if (!statement.is(index, Kind::Value)) continue;
      node = addNamed(statement, index, isEntry && region_->isBody ? Role::Parameter : Role::Argument,
                      region_->graph);
      names_.define(node);
      arguments.push_back(node);
    }
    if (!isEntry) return;
    Operation& owner = regions_[depth_ - 1].last;
    // A condition, and then one value for each argument.
    owner.isWhile = owner.regions == 2 && !arguments.empty() && owner.handedOn.size() == arguments.size() + 1;
    if (owner.isWhile) return flows_.addTrailing(arguments, owner.handedOn);
    flows_.addEntry(arguments, owner.operands);
    if (owner.regions > 1) return;
    owner.arguments = std::move(arguments);
    owner.carriesValues = owner.resultNames > 0;
  }

  AtomId operatorName(const Statement& statement, size_t index) {
    const std::string_view name = statement.text(index);
    if (statement.is(index, Kind::String)) return builder_.intern(unquoted(name));
    if (contains(name, ".")) return builder_.intern(name);
    if (name == "module") return builder_.intern("builtin.module");
    return builder_.intern(region_->dialect + "." + std::string(name));
  }

  size_t ownSymbol(const Statement& statement, bool opensRegion) {
    if (region_->last.generic) return symbolAttribute(statement, 1).value_or(0);
    const size_t index = leadingSymbol(statement, 1).value_or(0);
    if (index == 0 || (opensRegion && (region_->holdsSymbols || statement.is(index + 1, '(')))) return index;
    // An entry point or export follows the function that it names.
    const bool isNew = !names_.hasSymbol(region_->graph, builder_.intern(symbolName(statement.text(index))));
    return region_->holdsSymbols && isNew ? index : 0;
  }

  // Returns the first lexeme of its own syntax.
  size_t startOperation(const Statement& statement, bool opensRegion) {
    Operation& operation = region_->last;
    operation.node = kNone;
    operation.resultNames = operation.regions = 0;
    operation.carriesValues = operation.isWhile = false;
    operation.operands.clear();
    operation.successors.clear();
    operation.arguments.clear();
    region_->started = true;
    if (statement.kind == Statement::Kind::Unknown) return 0;
    const size_t opIndex = statement.operatorIndex();
    operation.generic = statement.is(opIndex, Kind::String);
    if (!operation.generic && !statement.is(opIndex, Kind::Word)) {
      problem(statement[0].line, statement[0].column, "the operation's name is missing after its results");
      return 0;
    }

    operation.node = addOperation(statement, opIndex, opensRegion);
    if (operation.symbolIndex > 0) names_.defineSymbol(region_->graph, operation.node);
    addResults(statement, opIndex);
    return opIndex + 1;
  }

  NodeId addOperation(const Statement& statement, size_t opIndex, bool opensRegion) {
    Operation& operation = region_->last;
    const AtomId op = operatorName(statement, opIndex);
    const OperatorKind kind = kindOf(op);
    const bool hasResults = opIndex > 0;
    operation.symbolIndex = hasResults || kind == OperatorKind::Call ? 0 : ownSymbol(statement, opensRegion);
    const bool named = operation.symbolIndex > 0;
    operation.hasSignature = named && statement.is(operation.symbolIndex + 1, '(');
    const bool isFunction = kind == OperatorKind::Function;
    const bool isGraph = !hasResults && (opensRegion ? named || isFunction || kind == OperatorKind::Module
                                                     : named && isFunction);
    operation.role = isGraph ? Role::Graph : roleOf(kind, hasResults, region_->isBody);

    Node node = nodeAt(statement, statement[operation.symbolIndex], 0, operation.role);
    node.op = op;
    node.lastLine = statement[statement.size() - 1].line;
    if (named) {
      node.name = builder_.intern(symbolName(statement.text(operation.symbolIndex)));
    } else if (hasResults) {
      node.name = builder_.intern(statement.text(0));
    } else if (operation.generic) {
      ++node.column;
    }
    if (isGraph) {
      node.graph = startGraph(kind);
    } else if (region_->graph == kNone && !named) {
      if (excerpt_ == kNone) excerpt_ = builder_.addGraph();
      node.graph = excerpt_;
    }
    if (operation.role == Role::Return) builder_.graph(region_->graph).result = builder_.nodeCount();
    return builder_.addNode(node);
  }

  OperatorKind kindOf(AtomId op) {
    auto& [known, kind] = kinds_[op / 2 % kinds_.size()];
    if (std::exchange(known, op) != op) kind = mlir::kindOf(builder_.text(op));
    return kind;
  }

  // For the node that is added next.
  GraphId startGraph(OperatorKind kind) {
    const GraphId graph = builder_.addGraph({.header = builder_.nodeCount(), .parent = region_->graph});
    if (depth_ > 0) return graph;
    if (topGraphs_++ == 0) firstTopGraph_ = graph;
    insideModule_ = kind == OperatorKind::Module;
    return graph;
  }

  void addResults(const Statement& statement, size_t opIndex) {
    Operation& operation = region_->last;
    for (size_t index = 0; index < opIndex; ++index) {
      if (!statement.is(index, Kind::Value) || operation.resultNames++ == 0) continue;
      const NodeId result = addNamed(statement, index, Role::Result, builder_.node(operation.node).graph);
      builder_.addReference(result, {statement[index].line, statement[index].column, 0}, Use::Operand, 0,
                            operation.node);
    }
  }

  // A region may not redefine a name that it can see, so a new name before one can only be its argument, or
  // a value that is defined further down.
  bool declaresArgument(const Statement& statement, size_t index, AtomId name, size_t& listEnd) {
    const Operation& operation = region_->last;
    const NodeId known = names_.visible(name);
    if (operation.role == Role::Graph) return known == kNone || statement.is(index + 1, ':');
    if (known != kNone) return known > operation.node && looksDeclared(statement, index, listEnd);
    const bool isNumberedArgument =
        statement.text(index).starts_with("%arg") && region_->graph != kNone && region_->graph != excerpt_;
    return isNumberedArgument || looksDeclared(statement, index, listEnd);
  }

  void readNames(const Statement& statement, size_t first, bool opensRegion) {
    Operation& operation = region_->last;
    const bool isGraph = operation.role == Role::Graph;
    size_t listEnd = 0;
    // A loop's counter and bounds, as against the `%x = %y` pairs in brackets.
    std::vector<NodeId> unpairedArguments;
    std::vector<ReferenceId> unpairedOperands;
    if (operation.role == Role::Call) readCallee(statement, first);
    for (size_t index = first; index < statement.size(); ++index) {
      const Lexeme& lexeme = statement[index];
      if (lexeme.kind == Kind::Value) {
        const std::string_view text = statement.text(index);
        const AtomId name = builder_.intern({text.begin(), std::ranges::find(text, '#')});
        if (!operation.generic && (opensRegion || isGraph) &&
            declaresArgument(statement, index, name, listEnd)) {
          unpairedArguments.push_back(addArgument(statement, index, opensRegion));
          continue;
        }
        const ReferenceId use = addReference(operation.node, lexeme, Use::Operand, operation.operands.size());
        names_.useValue(use, name);
        operation.operands.push_back(use);
        if (!unpairedArguments.empty() && lexeme.depth > 0 && statement.is(index - 1, '=')) {
          flows_.add(unpairedArguments.back(), use);
          unpairedArguments.pop_back();
          operation.carriesValues = true;
        } else if (opensRegion) {
          unpairedOperands.push_back(use);
        }
      } else if (lexeme.kind == Kind::Alias) {
        useAlias(operation.node, statement, index);
      } else if (lexeme.kind == Kind::Label) {
        operation.successors.push_back(addReference(operation.node, lexeme, Use::Mention));
        names_.useLabel(operation.successors.back(), builder_.intern(statement.text(index)));
      } else if (lexeme.kind == Kind::Symbol && index != operation.symbolIndex &&
                 operation.role != Role::Call) {
        useSymbol(statement, index, Use::Mention);
      }
    }
    flows_.addEntry(unpairedArguments, unpairedOperands);
  }

  NodeId addArgument(const Statement& statement, size_t index, bool opensRegion) {
    Operation& operation = region_->last;
    const Node owner = builder_.node(operation.node);
    const NodeId node =
        addNamed(statement, index, owner.role == Role::Graph ? Role::Parameter : Role::Argument, owner.graph);
    if (opensRegion) names_.define(node);
    operation.arguments.push_back(node);
    return node;
  }

  // First among the references, and first in a custom form's text.
  void readCallee(const Statement& statement, size_t first) {
    bool found = false;
    for (size_t index = first; index < statement.size(); ++index) {
      if (!statement.is(index, Kind::Symbol)) continue;
      const bool isCallee = !found && !statement.is(index + 2, ':');
      useSymbol(statement, index, isCallee ? Use::Callee : Use::Mention);
      found = found || isCallee;
    }
  }

  void useSymbol(const Statement& statement, size_t index, Use use) {
    // The dump of one function lacks the rest of its module.
    if (isPassDump_ && !insideModule_) use = Use::Hint;
    const bool nested = statement.is(index - 1, ':') && statement.is(index - 2, ':');
    names_.useSymbol(addReference(region_->last.node, statement[index], use),
                     builder_.intern(symbolName(statement.text(index))), region_->graph, nested);
  }

  void openRegion() {
    const Region& outer = *region_;
    if (++depth_ == regions_.size()) regions_.emplace_back();
    region_ = &regions_[depth_];
    region_->started = region_->isBody = region_->holdsSymbols = false;
    region_->last.node = kNone;
    region_->graph = outer.graph;
    region_->dialect = outer.dialect;
    names_.openScope();
    if (outer.last.node == kNone) return;
    const Node owner = builder_.node(outer.last.node);
    const std::string_view op = builder_.text(owner.op);
    region_->graph = owner.graph;
    region_->isBody = owner.role == Role::Graph;
    region_->holdsSymbols =
        region_->isBody && kindOf(owner.op) != OperatorKind::Function && !outer.last.hasSignature;
    if (region_->isBody && op != "builtin.module") region_->dialect = op.substr(0, op.find('.'));
  }

  void finishOperation(const Statement& statement) {
    const Operation& operation = region_->last;
    for (uint32_t result = 0; result < operation.resultNames; ++result)
      names_.define(operation.node + result);
    flows_.addBranch(operation.successors, operation.operands);
    if (operation.role == Role::Graph)
      builder_.graph(builder_.node(operation.node).graph).lastLine = statement[statement.size() - 1].line;
    if (operation.regions == 0) return;
    const Operation& terminator = regions_[depth_ + 1].last;
    if (operation.carriesValues && terminator.node != kNone)
      flows_.addTrailing(operation.arguments, terminator.operands);
    Node node = builder_.node(operation.node);
    node.end = static_cast<uint32_t>(statement.end);
    // Without properties, the generic form prints a symbol's name after its regions.
    const auto lateName = node.name == 0 ? symbolAttribute(statement, 1) : std::nullopt;
    if (lateName) node.name = builder_.intern(symbolName(statement.text(*lateName)));
    builder_.setNode(operation.node, node);
    if (lateName) names_.defineSymbol(region_->graph, operation.node);
  }

  bool isPassDump_;
  DumpBuilder builder_;
  Names names_;
  Flows flows_;
  std::array<std::pair<AtomId, OperatorKind>, 256> kinds_{};  // of the operators seen last
  std::deque<Region> regions_{1};
  Region* region_ = &regions_.front();
  size_t depth_ = 0;
  GraphId excerpt_ = kNone;  // holds operations that stand outside any function
  size_t topGraphs_ = 0;
  GraphId firstTopGraph_ = kNone;
  bool insideModule_ = false;
};

}  // namespace

Dump scan(const Source& stage, const Task& task) {
  constexpr size_t kBannerBytes = 64;
  Scanner scanner(isBanner(stage.read(0, kBannerBytes)), stage.size());
  const uint32_t lineCount = splitStatements(stage, 1, task, scanner);
  return std::move(scanner).finish(lineCount);
}

}  // namespace irnav::mlir

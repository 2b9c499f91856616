#include <algorithm>
#include <set>

#include "frontends/lsp/features.h"
#include "queries/outline.h"
#include "queries/stages.h"
#include "support/error.h"
#include "support/text.h"
#include "text/spelling.h"

namespace irnav::lsp {
namespace {

constexpr size_t kMostWorkspaceSymbols = 2000;

enum SymbolKind : uint8_t { kFile = 1, kField = 8, kFunction = 12, kVariable = 13 };

int kindOf(const Symbol& symbol) {
  if (symbol.kind == NodeKind::Graph) return kFunction;
  return symbol.kind == NodeKind::Parameter ? kField : kVariable;
}

// It has the operator too, so that pickers, which filter by name, find operators. Editors refuse an empty
// name.
std::string symbolName(const Symbol& symbol) {
  const Phrase name = spellNode(symbol, Names::Whole);
  return name.empty() ? "(unnamed)" : name.text();
}

// The graphs alone, where the nodes are too many to list.
Listing<Symbol> symbolsOf(Context& context, const std::string& path) {
  Listing<Symbol> symbols = context.ask(query::outline, {{{path}}}).symbols;
  if (symbols.omitted > 0) symbols = context.ask(query::outline, {{{path}}, true}).symbols;
  return symbols;
}

// Takes the symbols from `next` on that are at least `depth` deep.
Value nested(Context& context, const std::vector<Symbol>& symbols, size_t& next, uint32_t depth) {
  Value siblings = Value::list();
  while (next < symbols.size() && symbols[next].depth >= depth) {
    const Symbol& symbol = symbols[next++];
    Value converted = Value::map({{"name", symbolName(symbol)}, {"kind", kindOf(symbol)}});
    converted.set("range", context.linesRange(symbol.path, std::min(symbol.line, symbol.firstLine),
                                              std::max(symbol.line, symbol.lastLine)));
    converted.set("selectionRange", context.range(symbol));
    Value children = nested(context, symbols, next, symbol.depth + 1);
    if (children.size() > 0) converted.set("children", std::move(children));
    siblings.push(std::move(converted));
  }
  return siblings;
}

// Calls `visit` with each symbol and the name of the graph around it, until that returns false.
template <typename Visit>
void forEachSymbol(const std::vector<Symbol>& symbols, const Visit& visit) {
  std::string graph;
  for (const Symbol& symbol : symbols) {
    const bool isGraph = kindOf(symbol) == kFunction;
    if (!visit(symbol, isGraph ? std::string() : graph)) return;
    if (isGraph) graph = symbolName(symbol);
  }
}

Value flatSymbol(Context& context, const Symbol& symbol, const std::string& container) {
  return Value::map({{"name", symbolName(symbol)},
                     {"kind", kindOf(symbol)},
                     {"containerName", container},
                     {"location", context.location(symbol)}});
}

// The folder's stages, and the symbols of the open dumps: those of every stage would be the same ones
// hundreds of times.
class SymbolSearch {
 public:
  SymbolSearch(Context& context, std::string_view query)
      : context_(context), query_(lowerCase(trim(query))) {}

  Value run() && {
    std::vector<std::string> dumps;
    for (const auto& [path, buffer] : context_.editor.buffers) {
      if (!isReport(path)) dumps.push_back(path);
    }
    if (dumps.empty() && !context_.editor.root.empty()) {
      const std::vector<StageRow> stages = stagesOf(context_.editor.root);
      if (!stages.empty()) dumps.push_back(stages.back().path);
      addStages(stages);
    }
    for (const std::string& path : dumps) {
      if (!listed_.contains(path)) addStages(stagesOf(path));
    }
    for (const std::string& path : dumps) addSymbols(path);
    return std::move(found_);
  }

 private:
  bool hasRoom() const { return found_.size() < kMostWorkspaceSymbols; }

  // Every word of the query, in any order.
  bool matches(const std::string& name) const {
    const std::string lowered = lowerCase(name);
    return std::ranges::all_of(split(query_, ' '),
                               [&](std::string_view word) { return contains(lowered, word); });
  }

  std::vector<StageRow> stagesOf(const std::string& path) {
    return orNothing([&] { return context_.ask(query::stages, {.at = {path}, .quick = true}); });
  }

  // One open file that is no dump must not empty the whole list.
  template <typename Ask>
  static std::invoke_result_t<Ask> orNothing(const Ask& ask) {
    try {
      return ask();
    } catch (const Cancelled&) {
      throw;
    } catch (const Error&) {
      return {};
    }
  }

  void addStages(const std::vector<StageRow>& stages) {
    for (const StageRow& stage : stages) {
      const std::string& path = stage.path;
      listed_.insert(path);
      // Passes repeat, and only their files' numbers tell them apart.
      const std::string name = printable(stage.line == 1 ? fileName(path) : stage.name);
      if (!hasRoom() || !matches(name + " " + stage.name)) continue;
      found_.push(Value::map({{"name", name.empty() ? fileName(path) : name},
                              {"kind", int{kFile}},
                              {"containerName", stage.track},
                              {"location", context_.location(stage)}}));
    }
  }

  void addSymbols(const std::string& path) {
    if (!hasRoom()) return;
    const Listing<Symbol> symbols = orNothing([&] {
      context_.requireSaved(path);
      return symbolsOf(context_, path);
    });
    forEachSymbol(symbols, [&](const Symbol& symbol, const std::string& graph) {
      if (matches(symbolName(symbol))) found_.push(flatSymbol(context_, symbol, graph));
      return hasRoom();
    });
  }

  Context& context_;
  std::string query_;
  std::set<std::string> listed_;
  Value found_ = Value::list();
};

}  // namespace

Value documentSymbols(Context& context, const Value& parameters) {
  const Listing<Symbol> symbols = symbolsOf(context, context.document(parameters));
  if (size_t next = 0; context.editor.nestsSymbols) return nested(context, symbols, next, 0);
  Value flat = Value::list();
  forEachSymbol(symbols, [&](const Symbol& symbol, const std::string& graph) {
    flat.push(flatSymbol(context, symbol, graph));
    return true;
  });
  return flat;
}

Value workspaceSymbols(Context& context, const Value& parameters) {
  return SymbolSearch(context, parameters["query"].string()).run();
}

Value foldingRanges(Context& context, const Value& parameters) {
  const Outline outline = context.ask(query::outline, {{{context.document(parameters)}}, true});
  Value ranges = Value::list();
  for (const Fold& fold : outline.folds) {
    // As comments, all that surrounds the nodes goes with an editor's "fold all block comments".
    ranges.push(Value::map({{"startLine", fold.firstLine - 1},
                            {"endLine", fold.lastLine - 1},
                            {"kind", fold.kind == Fold::Kind::Graph ? "region" : "comment"}}));
  }
  return ranges;
}

}  // namespace irnav::lsp

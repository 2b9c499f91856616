#include <algorithm>
#include <set>

#include "frontends/lsp/features.h"
#include "support/error.h"
#include "support/text.h"

namespace irnav::lsp {
namespace {

constexpr size_t kMostWorkspaceSymbols = 2000;

enum SymbolKind : uint8_t { kFile = 1, kField = 8, kFunction = 12, kVariable = 13, kConstant = 14 };

int kindOf(const Value& symbol) {
  const std::string& kind = symbol["kind"].string();
  if (kind == "graph") return kFunction;
  if (kind == "parameter") return kField;
  return kind == "declaration" ? kConstant : kVariable;
}

// `%15 = MatMul`, so that pickers, which filter by name, find operators. Editors refuse an empty name.
std::string nameOf(const Value& symbol) {
  const std::string& name = symbol["name"].string();
  const std::string& op = symbol["op"].string();
  const std::string both = name.empty() || op.empty() ? name + op : name + " = " + op;
  return both.empty() ? "(unnamed)" : printable(both);
}

// The graphs alone, where the nodes are too many to list.
Value symbolsOf(Context& context, const std::string& path) {
  Value symbols = context.ask("outline", Value::map({{"path", path}}))["symbols"];
  if (symbols.size() == 0 || !symbols.items().back().has("omitted")) return symbols;
  return context.ask("outline", Value::map({{"path", path}, {"graphs", true}}))["symbols"];
}

// Takes the symbols from `next` on that are at least `depth` deep.
Value nested(Context& context, const Value& symbols, size_t& next, int64_t depth) {
  Value siblings = Value::list();
  while (next < symbols.size() && symbols.at(next)["depth"].integer() >= depth) {
    const Value& symbol = symbols.at(next++);
    const int64_t line = symbol["line"].integer();
    Value converted = Value::map({{"name", nameOf(symbol)}, {"kind", kindOf(symbol)}});
    converted.set("range",
                  context.linesRange(symbol["path"].string(), std::min(line, symbol["first_line"].integer()),
                                     std::max(line, symbol["last_line"].integer())));
    converted.set("selectionRange", context.range(symbol));
    Value children = nested(context, symbols, next, symbol["depth"].integer() + 1);
    if (children.size() > 0) converted.set("children", std::move(children));
    siblings.push(std::move(converted));
  }
  return siblings;
}

// Calls `visit` with each symbol and the name of the graph around it, until that returns false.
template <typename Visit>
void forEachSymbol(const Value& symbols, const Visit& visit) {
  std::string graph;
  for (const Value& symbol : symbols.items()) {
    const bool isGraph = kindOf(symbol) == kFunction;
    if (!visit(symbol, isGraph ? std::string() : graph)) return;
    if (isGraph) graph = nameOf(symbol);
  }
}

Value flatSymbol(Context& context, const Value& symbol, const std::string& container) {
  return Value::map({{"name", nameOf(symbol)},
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
      const Value stages = stagesOf(context_.editor.root);
      if (stages.size() > 0) dumps.push_back(stages.items().back()["path"].string());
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

  Value stagesOf(const std::string& path) {
    return orNothing([&] { return context_.ask("stages", Value::map({{"path", path}, {"quick", true}})); });
  }

  // One open file that is no dump must not empty the whole list.
  template <typename Ask>
  static Value orNothing(const Ask& ask) {
    try {
      return ask();
    } catch (const Cancelled&) {
      throw;
    } catch (const Error&) {
      return {};
    }
  }

  void addStages(const Value& stages) {
    for (const Value& stage : stages.items()) {
      const std::string& path = stage["path"].string();
      listed_.insert(path);
      // Passes repeat, and only their files' numbers tell them apart.
      const std::string name = printable(stage["line"] == 1 ? fileName(path) : stage["name"].string());
      if (!hasRoom() || !matches(name + " " + stage["name"].string())) continue;
      found_.push(Value::map({{"name", name.empty() ? fileName(path) : name},
                              {"kind", int{kFile}},
                              {"containerName", stage["track"].string()},
                              {"location", context_.location(lineOf(stage))}}));
    }
  }

  void addSymbols(const std::string& path) {
    if (!hasRoom()) return;
    const Value symbols = orNothing([&] {
      context_.requireSaved(path);
      return symbolsOf(context_, path);
    });
    forEachSymbol(symbols, [&](const Value& symbol, const std::string& graph) {
      if (matches(nameOf(symbol))) found_.push(flatSymbol(context_, symbol, graph));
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
  const Value symbols = symbolsOf(context, context.document(parameters));
  if (size_t next = 0; context.editor.nestsSymbols) return nested(context, symbols, next, 0);
  Value flat = Value::list();
  forEachSymbol(symbols, [&](const Value& symbol, const std::string& graph) {
    flat.push(flatSymbol(context, symbol, graph));
    return true;
  });
  return flat;
}

Value workspaceSymbols(Context& context, const Value& parameters) {
  return SymbolSearch(context, parameters["query"].string()).run();
}

Value foldingRanges(Context& context, const Value& parameters) {
  const Value outline =
      context.ask("outline", Value::map({{"path", context.document(parameters)}, {"graphs", true}}));
  Value ranges = Value::list();
  for (const Value& fold : outline["folds"].items()) {
    // As comments, all that surrounds the nodes goes with an editor's "fold all block comments".
    ranges.push(Value::map({{"startLine", fold["first_line"].integer() - 1},
                            {"endLine", fold["last_line"].integer() - 1},
                            {"kind", fold["kind"].string() == "graph" ? "region" : "comment"}}));
  }
  return ranges;
}

}  // namespace irnav::lsp

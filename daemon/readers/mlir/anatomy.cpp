#include "readers/mlir/anatomy.h"

#include <algorithm>
#include <numeric>

#include "readers/mlir/conventions.h"
#include "readers/mlir/types.h"
#include "support/text.h"

namespace irnav::mlir {
namespace {

using Kind = Lexeme::Kind;

struct Range {
  size_t first = 0;
  size_t last = 0;
};

bool startsLocation(const Statement& statement, size_t index) {
  return statement.isWord(index, "loc") && statement.is(index + 1, '(');
}

// Past the type at `index`; `index` itself if none stands there.
size_t afterType(const Statement& statement, size_t index) {
  if (statement.is(index, '('))
    return statement.is(index + 1, Kind::Value) ? index : statement.afterGroup(index);
  if (statement.is(index, Kind::Alias)) return index + 1;
  if (!statement.is(index, Kind::Word) || isDigit(statement.text(index)[0]) ||
      startsLocation(statement, index))
    return index;
  if (statement[index + 1].spaced) return index + 1;
  if (statement.is(index + 1, '(') && !statement.text(index).starts_with('!')) return index;  // benefit(1)
  return statement.is(index + 1, '<') || statement.is(index + 1, '(') ? statement.afterGroup(index + 1)
                                                                      : index + 1;
}

// The items of the bracketed list at `index`.
std::vector<Range> itemsOf(const Statement& statement, size_t index) {
  std::vector<Range> items;
  const size_t end = statement.afterGroup(index) - 1;
  for (size_t at = index + 1, first = at; at <= end; ++at) {
    if (at < end && (!statement.is(at, ',') || statement[at].depth != statement[index].depth + 1)) continue;
    if (at > first) items.push_back({first, at});
    first = at + 1;
  }
  return items;
}

// Stops at the first, which keeps a list of arguments linear when a brace is never closed.
bool holdsValues(const Statement& statement, size_t group) {
  for (size_t at = group + 1; at < statement.size() && statement[at].depth > statement[group].depth; ++at) {
    if (statement.is(at, Kind::Value)) return true;
  }
  return false;
}

// Returns the lexeme after it.
size_t readDictionary(const Statement& statement, size_t index, Aliases& aliases,
                      std::vector<Attribute>& attributes) {
  for (const auto& [first, last] : itemsOf(statement, index)) {
    if (!statement.is(first + 1, '=')) {
      attributes.push_back({aliases.text(statement, first, last), "unit"});
    } else if (!statement.isWord(first, "sym_name")) {
      attributes.push_back({unquoted(statement.text(first)), aliases.text(statement, first + 2, last)});
    }
  }
  return statement.afterGroup(index);
}

// A run of types after a colon or arrow: `: a, b into c`.
struct Signature {
  size_t end = 0;
  std::vector<Range> results;
  bool stated = false;  // an arrow or a word such as `to` points at the result
};

Signature readSignature(const Statement& statement, size_t index) {
  Signature signature{.end = index};
  bool listsResults = false;  // -> a, b
  for (bool first = true;; first = false) {
    const size_t at = signature.end;
    const bool points =
        statement.is(at, Kind::Arrow) || statement.isWord(at, "to") || statement.isWord(at, "into");
    const bool from = statement.isWord(at, "from");
    if (!first && !points && !from && !statement.is(at, ',') && !statement.is(at, ':') &&
        !statement.is(at, '*'))
      break;
    const size_t end = afterType(statement, at + 1);
    if (end == at + 1) break;
    signature.end = end;
    if (points) signature.results.clear();
    listsResults = statement.is(at, Kind::Arrow) || (listsResults && statement.is(at, ','));
    if (points || listsResults || (!signature.stated && !from)) {
      const auto types =
          statement.is(at + 1, '(') ? itemsOf(statement, at + 1) : std::vector<Range>{{at + 1, end}};
      signature.results.insert(signature.results.end(), types.begin(), types.end());
    }
    signature.stated = signature.stated || points || from;
  }
  return signature;
}

// Where a custom form prints only an operand's type, the name usually says what comes of it.
std::string impliedResult(std::string_view op, std::string printed) {
  const std::string_view name = mnemonicOf(op);
  if (name == "dim" || name == "rank") return "index";
  if (name == "extractvalue") return {};
  if (name == "cmpi" || name == "cmpf" || name == "icmp" || name == "fcmp" || name.ends_with("Equal") ||
      name.ends_with("Than")) {
    const TypeDetails type = parseType(printed);
    return type.shape ? printed.replace(printed.rfind(type.element), type.element.size(), "i1") : "i1";
  }
  // A load through pointers, or a tensor of them, gives what they point to.
  if (const size_t pointer = name == "load" ? printed.find(".ptr<") : std::string::npos;
      pointer != std::string::npos && !printed.starts_with("memref")) {
    const size_t first = printed.rfind('!', pointer);
    const size_t last = printed.find('>', pointer);
    const std::string pointee = printed.substr(pointer + 5, last - pointer - 5);
    if (first != std::string::npos && last != std::string::npos && !contains(pointee, "<"))
      return printed.replace(first, last + 1 - first, pointee.substr(0, pointee.find(',')));
  }
  const bool takesElement = name == "load" || name == "extract" || name == "extractelement";
  return takesElement && (!printed.starts_with("vector") || name != "load") ? parseType(printed).element
                                                                            : printed;
}

class Dissector {
 public:
  Dissector(const Statement& statement, const Dump& dump, NodeId node, Aliases& aliases)
      : statement_(statement), node_(dump.node(node)), op_(dump.op(node).text()), aliases_(aliases) {}

  Anatomy run() && {
    const size_t op = statement_.operatorIndex();
    for (size_t index = op + 1; index < statement_.size();) index = take(index);
    if (saysSomething_) {
      abbreviate(syntax_);
      const bool isConstant = !hasValues_ && op > 0;
      // llvm.mlir.constant(1 : i32)
      if (isConstant && syntax_.starts_with('(') && syntax_.ends_with(')'))
        syntax_ = syntax_.substr(1, syntax_.size() - 2);
      anatomy_.attributes.insert(anatomy_.attributes.begin(),
                                 {isConstant ? "value" : "syntax", std::move(syntax_)});
    }
    auto& attributes = anatomy_.attributes;
    const auto value = std::find_if(attributes.begin(), attributes.end(),
                                    [](const Attribute& each) { return each.key == "value"; });
    if (!hasValues_ && op > 0 && value != attributes.end()) {
      anatomy_.constant = std::move(value->value);
      attributes.erase(value);
    }
    if (op > 0 || !hasValues_ || node_.role == Role::Graph) nameTypes(op);
    return std::move(anatomy_);
  }

 private:
  size_t take(size_t index) {
    const Lexeme& lexeme = statement_[index];
    if (startsLocation(statement_, index)) {
      if (lexeme.depth == 0) anatomy_.location = index;
      return statement_.afterGroup(index + 1);
    }
    if (lexeme.mark == ':' && statement_.is(index + 1, ':')) return keep(index, index + 2);
    const bool annotates = lexeme.depth == 0 || statement_.is(index - 1, Kind::Value);
    if (annotates && (lexeme.mark == ':' || lexeme.kind == Kind::Arrow)) {
      Signature signature = readSignature(statement_, index);
      const size_t end = signature.end;
      if (end == index) return keep(index, index + 1);
      if (lexeme.depth == 0 && (signature.stated || !signature_.stated)) signature_ = std::move(signature);
      return end;
    }
    if (lexeme.depth > 0) return takeSyntax(index);
    if (lexeme.mark == '<' && lexeme.spaced && statement_.is(index + 1, '{')) {
      readDictionary(statement_, index + 1, aliases_, anatomy_.attributes);
      return statement_.afterGroup(index);
    }
    if (lexeme.mark == '{' && !statement_.is(index + 1, Kind::Value))
      return readDictionary(statement_, index, aliases_, anatomy_.attributes);
    if (lexeme.kind == Kind::Symbol && lexeme.line == node_.line && lexeme.column == node_.column) {
      if (node_.role != Role::Graph || !statement_.is(index + 1, '(')) return index + 1;
      const size_t end = statement_.afterGroup(index + 1);
      // Without a body there are no parameters to carry the types.
      if (!statement_.is(index + 2, Kind::Value) && end > index + 3)
        anatomy_.attributes.push_back({"inputs", aliases_.text(statement_, index + 1, end)});
      return end;
    }
    if (lexeme.kind == Kind::Symbol && node_.role == Role::Call && statement_.is(index + 1, '(')) {
      anatomy_.attributes.push_back({"callee", std::string(statement_.text(index))});
      return index + 1;
    }
    return statement_.isWord(index, "attributes") ? index + 1 : takeSyntax(index);
  }

  size_t takeSyntax(size_t index) {
    const Lexeme& lexeme = statement_[index];
    if (lexeme.kind == Kind::Value || lexeme.kind == Kind::Label) {
      if (lexeme.spaced && !syntax_.empty()) syntax_ += ' ';
      syntax_ += lexeme.kind == Kind::Value ? '_' : '^';
      hasValues_ = true;
      // All results of %0:2 are one node, so which of them is used must show here.
      const std::string_view text = statement_.text(index);
      if (const size_t hash = text.find('#'); hash != std::string_view::npos && text.substr(hash) != "#0") {
        syntax_ += text.substr(hash);
        saysSomething_ = true;
      }
      return index + 1;
    }
    const bool isSign = lexeme.mark == '+' || lexeme.mark == '-' || lexeme.mark == '*';
    saysSomething_ = saysSomething_ || isSign ||
                     (lexeme.kind != Kind::Mark && lexeme.kind != Kind::Region && !isScaffolding(index));
    return keep(index, index + 1);
  }

  // The words of `ins(%a)`, `%a to %b` and `else {`, which are the same in every such operation.
  bool isScaffolding(size_t index) const {
    if (!statement_.is(index, Kind::Word) || !isLetter(statement_.text(index)[0]) ||
        statement_[index].depth > 0)
      return false;
    const size_t next = index + (statement_.is(index + 1, '(') ? 2 : 1);
    if (statement_.is(next, Kind::Region)) return true;
    return statement_.is(next, Kind::Value) && (next == index + 2 || hasValues_);
  }

  size_t keep(size_t first, size_t last) {
    aliases_.write(statement_, first, last, syntax_);
    return last;
  }

  void nameTypes(size_t op) {
    std::vector<std::string> types;
    types.reserve(signature_.results.size());
    for (const auto& [first, last] : signature_.results)
      types.push_back(aliases_.text(statement_, first, last));
    if (types.empty()) return;
    std::vector<size_t> counts;  // of results under each name
    for (size_t index = 0; index < op; ++index) {
      if (!statement_.is(index, Kind::Value)) continue;
      const auto count = statement_.is(index + 1, ':') ? parseInteger(statement_.text(index + 2)) : 1;
      counts.push_back(
          static_cast<size_t>(std::clamp<int64_t>(count.value_or(1), 1, static_cast<int64_t>(types.size()))));
    }
    if (counts.empty()) counts.push_back(types.size());
    if (!signature_.stated && counts.size() == 1 && counts[0] == 1)
      types = {impliedResult(op_, mnemonicOf(op_) == "addptr" ? types.front() : types.back())};
    // Results that every such operation has, as a token, come first and are left out after an arrow.
    const size_t results = std::reduce(counts.begin(), counts.end());
    if (signature_.stated && counts.size() > types.size())
      types.insert(types.begin(), results - types.size(), "");
    // Else one printed type may serve several results.
    for (size_t at = 0; const size_t count : counts) {
      const auto first = types.begin() + static_cast<ptrdiff_t>(std::min(at, types.size() - 1));
      const auto last = types.begin() + static_cast<ptrdiff_t>(std::min(at + count, types.size()));
      anatomy_.types.push_back(last - first > 1 ? "(" + join({first, last}, ", ") + ")" : *first);
      at += count;
    }
  }

  const Statement& statement_;
  Node node_;
  std::string_view op_;
  Aliases& aliases_;
  Anatomy anatomy_;
  Signature signature_;
  std::string syntax_;
  bool saysSomething_ = false;
  bool hasValues_ = false;
};

}  // namespace

Anatomy dissectOperation(const Statement& statement, const Dump& dump, NodeId node, Aliases& aliases) {
  return Dissector(statement, dump, node, aliases).run();
}

Anatomy dissectArgument(const Statement& statement, size_t index, Aliases& aliases) {
  Anatomy anatomy;
  if (!statement.is(index + 1, ':')) return anatomy;
  // Stopping at the next value keeps a list of arguments linear, whatever its brackets are.
  size_t end = index + 2;
  const uint32_t depth = statement[index].depth;
  const auto ends = [&](size_t at) {
    return at >= statement.size() || statement.is(at, Kind::Value) || statement[at].depth < depth ||
           (statement[at].depth == depth && statement.is(at, ','));
  };
  const auto followsType = [&](size_t at) {
    return statement[at].depth == depth && (statement.is(at, '{') || startsLocation(statement, at));
  };
  while (!ends(end) && !followsType(end)) ++end;
  anatomy.types = {aliases.text(statement, index + 2, end)};
  if (!ends(end) && statement.is(end, '{') && !holdsValues(statement, end))
    readDictionary(statement, end, aliases, anatomy.attributes);
  for (; !ends(end) && !anatomy.location; ++end) {
    if (statement[end].depth == depth && startsLocation(statement, end)) anatomy.location = end;
  }
  return anatomy;
}

}  // namespace irnav::mlir

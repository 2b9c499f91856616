#include <algorithm>
#include <map>

#include "readers/mlir/anatomy.h"
#include "readers/mlir/locations.h"
#include "readers/mlir/splitter.h"
#include "readers/mlir/traits.h"
#include "readers/mlir/types.h"
#include "support/text.h"

namespace irnav::mlir {
namespace {

// Picks out the statement that defines one node.
class StatementFinder : public StatementVisitor {
 public:
  explicit StatementFinder(const Node& node) : node_(node) {}

  void part(const Statement& statement, size_t /*first*/, bool opensRegion) override {
    if (opensRegion || found.size() > 0) return;
    for (size_t at = 0; at < statement.size() && statement[at].line <= node_.line; ++at) {
      const Lexeme& lexeme = statement[at];
      if (lexeme.line != node_.line || lexeme.kind == Lexeme::Kind::Region ||
          node_.column - lexeme.column >= lexeme.length)
        continue;
      found = statement;
      index = at;
      return;
    }
  }

  Statement found;
  size_t index = 0;

 private:
  Node node_;
};

class DetailReader {
 public:
  DetailReader(const Source& stage, const Dump& dump) : stage_(stage), dump_(dump), aliases_(stage, dump) {}

  Details read(NodeId id) {
    Details details;
    if (dump_.role(id) == Role::Declaration) {
      if (dump_.name(id).text().starts_with('^')) return details;
      const Statement alias = aliases_.definition(id);
      details.attributes.push_back({"value", aliases_.text(alias, Aliases::kValueIndex, alias.size())});
      return details;
    }
    const Parsed& parsed = parse(id);
    details.result = parseType(typeOf(id));
    if (parsed.anatomy.location)
      details.scope = Locations(aliases_).read(parsed.statement, *parsed.anatomy.location).name;
    if (details.scope.empty()) details.scope = enclosure(id);
    if (dump_.role(id) == Role::Result) {
      const NodeId owner = dump_.operand(id, 0);
      details.operands.push_back({std::string(dump_.name(owner).text()), parseType(typeOf(owner))});
      return details;
    }
    details.callee = dump_.op(id).text();
    details.attributes = parsed.anatomy.attributes;
    for (const auto& [key, value] : details.attributes) {
      if (key == "callee") details.callee += " " + value;
    }
    if (!parsed.anatomy.constant.empty()) details.operands.push_back({parsed.anatomy.constant});
    readOperands(id, parsed.statement, details);
    return details;
  }

 private:
  struct Parsed {
    Statement statement;
    Anatomy anatomy;
  };

  const Parsed& parse(NodeId id) {
    if (dump_.role(id) == Role::Result) id = dump_.operand(id, 0);
    const auto [known, isNew] = parsed_.try_emplace(id);
    if (!isNew) return known->second;
    const Node node = dump_.node(id);
    StatementFinder finder(node);
    splitStatements(stage_.slice(node.begin, node.end), node.firstLine(), Task(), finder);
    bytesRead_ += node.end - node.begin;
    known->second.anatomy = node.op == 0 ? dissectArgument(finder.found, finder.index, aliases_)
                                         : dissectOperation(finder.found, dump_, id, aliases_);
    known->second.statement = std::move(finder.found);
    return known->second;
  }

  std::string typeOf(NodeId id) {
    const auto& types = parse(id).anatomy.types;
    const size_t index = dump_.role(id) == Role::Result ? id - dump_.operand(id, 0) : 0;
    return index < types.size() ? types[index] : "";
  }

  void readOperands(NodeId id, const Statement& statement, Details& details) {
    // Thousands of operands may each be declared in one enormous signature.
    constexpr size_t kMostBytes = size_t{32} << 20;
    for (size_t index = 0; index < statement.size(); ++index) {
      if (!statement.is(index, Lexeme::Kind::Value)) continue;
      const Reference* use = dump_.referenceAt(statement[index].line, statement[index].column);
      if (use == nullptr || dump_.owner(*use) != id) continue;
      const NodeId value = dump_.target(*use);
      const std::string_view text = statement.text(index);
      const std::string type = value == kNone || bytesRead_ > kMostBytes ? "" : typeOf(value);
      details.operands.push_back({std::string(text), parseType(resultType(type, text))});
    }
  }

  // The type of %0#1 within that of %0.
  static std::string resultType(const std::string& whole, std::string_view value) {
    const size_t hash = value.find('#');
    if (hash == std::string_view::npos || !whole.starts_with('(')) return whole;
    int64_t wanted = parseInteger(value.substr(hash + 1)).value_or(0);
    const Statement types = Statement::ofText(whole, 1);
    std::string type;
    for (size_t at = 1; at + 1 < types.size(); ++at) {
      if (types.is(at, ',') && types[at].depth == 1) {
        --wanted;
      } else if (wanted == 0) {
        type.append(types[at].spaced && !type.empty() ? " " : "").append(types.text(at));
      }
    }
    return type;
  }

  std::string enclosure(NodeId id) const {
    const Node node = dump_.node(id);
    const bool isValue = node.role == Role::Parameter || node.role == Role::Argument;
    std::vector<std::string> parts;
    for (NodeId outer = id; outer-- > 0;) {
      const Node candidate = dump_.node(outer);
      if (candidate.op == 0 || candidate.end < node.end || (candidate.begin == node.begin && !isValue))
        continue;
      std::string_view name =
          candidate.role == Role::Graph ? dump_.name(outer).text() : dump_.op(outer).text();
      consume(name, "@");
      if (!name.empty()) parts.emplace_back(name);
      if (candidate.role == Role::Graph) break;
    }
    std::reverse(parts.begin(), parts.end());
    return join(parts, "/");
  }

  const Source& stage_;
  const Dump& dump_;
  Aliases aliases_;
  std::map<NodeId, Parsed> parsed_;
  size_t bytesRead_ = 0;
};

}  // namespace

Details readDetails(const Source& stage, const Dump& dump, NodeId node) {
  return DetailReader(stage, dump).read(node);
}

}  // namespace irnav::mlir

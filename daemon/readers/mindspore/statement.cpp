#include "readers/mindspore/statement.h"

#include "readers/mindspore/brackets.h"
#include "readers/mindspore/lines.h"
#include "readers/mindspore/names.h"
#include "support/text.h"

namespace irnav::mindspore {
namespace {

void setFullName(std::string_view text, Statement& statement) {
  text = trim(text);
  if (!text.ends_with(')')) return;
  text = unwrapped(text, '(', ')');
  const size_t slash = text.rfind('/');
  // An indirect call has a bare number here.
  if (slash == kNowhere) return;
  statement.fullName = text;
  statement.scope = text.substr(0, slash);
}

void addTypeLine(std::string_view line, Statement& statement) {
  if (consume(line, ": full_name_with_scope:")) return setFullName(line, statement);
  const TypeLine types = TypeLine::of(line);
  const std::string_view sample = types.output.empty() ? types.inputs : types.output;
  if (isDeviceType(sample) || isDeviceType(types.inputs)) {
    statement.deviceTypes = types;
  } else if (statement.abstractTypes.empty() && sample.starts_with('<')) {
    statement.abstractTypes = types;
  } else if (sample.starts_with("S:") || sample.starts_with("V:") || sample.starts_with("<null>")) {
    statement.symbolicTypes = types;
  } else if (types.output.empty() && !sample.starts_with('<')) {
    setFullName(line.substr(1), statement);
  }
}

// Extends a type line over the rows of the tensors that break it, and takes those off `rest`.
std::string_view withTensorRows(std::string_view line, std::string_view& rest) {
  while (!rest.empty() && !trimRight(line).ends_with(')')) {
    std::string_view after = rest;
    const std::string_view row = takeLine(after);
    if (!isTensorRow(trim(row))) break;
    line = {line.data(), static_cast<size_t>(row.data() + row.size() - line.data())};
    rest = after;
  }
  return line;
}

// The type lines of `call(@g, a)` list a type for the callee too.
void dropCalleeTypes(Statement& statement) {
  for (TypeLine* types : {&statement.abstractTypes, &statement.symbolicTypes, &statement.deviceTypes}) {
    const auto inputs = splitList(types->inputs, Quoting::Types);
    if (inputs.size() != statement.head.operands.size() + 1) continue;
    types->inputs.remove_prefix(inputs.size() == 1 ? types->inputs.size()
                                                   : inputs[1].data() - types->inputs.data());
  }
}

bool addScopeLine(std::string_view line, Statement& statement) {
  if (!consume(line, "#")) return false;
  line = trim(line);
  const bool isModern = line.starts_with('S') || line.starts_with('F');
  if (consume(line, "Fullname with scope:") || consume(line, "fullname_with_scope:")) {
    setFullName(line, statement);
  } else if (consume(line, "Scope:") || consume(line, "scope:")) {
    if (line.ends_with(')')) statement.scope = unwrapped(trimLeft(line), '(', ')');
  } else {
    return false;
  }
  statement.hasModernScope = isModern;
  return true;
}

// Funcgraph syntax keeps the operand types and the scope at the end of the head.
void addTrailingComments(Statement& statement) {
  std::string_view tail = trimLeft(statement.head.tail);
  if (!tail.starts_with('#')) return;
  tail = takeLine(tail);
  if (const size_t closer = tail.starts_with("#(") ? closerOf(tail, 1, Quoting::None) : kNowhere;
      closer != kNowhere) {
    statement.abstractTypes.inputs = tail.substr(2, closer - 2);
  }
  if (const size_t scope = tail.rfind("#scope: "); scope != kNowhere) {
    tail.remove_prefix(scope + std::string_view("#scope: ").size());
    statement.scope = trim(tail.substr(0, tail.find(" @ctx.addr=")));
  }
}

// It ends the last comment: `…/#loss`, `# #loss` or `#loss`.
std::string_view funcgraphDebugName(std::string_view text) {
  text = trimRight(text);
  const size_t newline = text.rfind('\n');
  const size_t mark = text.rfind('#');
  if (newline == kNowhere || mark == kNowhere || mark < newline) return {};
  const std::string_view name = text.substr(mark + 1);
  return name.find_first_of(" /") == kNowhere ? name : "";
}

}  // namespace

std::string_view takeLine(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  return line;
}

std::string readText(const Source& stage, const Node& node) {
  return stage.read(node.begin, node.end - node.begin);
}

void Statement::parse(std::string_view text) {
  abstractTypes = symbolicTypes = deviceTypes = {};
  scope = fullName = {};
  hasModernScope = false;

  std::string_view rest = text;
  const std::string_view firstLine = takeLine(rest);
  const auto isIndented = [](std::string_view line) { return !line.empty() && isBlank(line[0]); };
  const auto headGoesOn = [&] {
    if (rest.starts_with("      : (")) return false;  // Such a line can be very long.
    std::string_view after = rest;
    const std::string_view line = takeLine(after);
    return !rest.empty() && !endsHead(trim(line), isIndented(line), isIndented(firstLine));
  };
  if (headGoesOn() && !isWholeHead(firstLine)) {
    while (headGoesOn()) takeLine(rest);
  }
  const std::string_view headText = trimRight(text.substr(0, text.size() - rest.size()));

  std::string_view firstTypeLine;
  for (bool first = true; !rest.empty() && !rest.starts_with("      # In file "); first = false) {
    std::string_view after = rest;
    std::string_view line = trimLeft(takeLine(after));
    if (startsTypeLine(line)) {
      line = withTensorRows(line, after);
      if (first) firstTypeLine = line;
      addTypeLine(line, *this);
    } else if (!addScopeLine(line, *this) && !line.starts_with("# SideEffect")) {
      break;
    }
    rest = after;
  }
  comments = rest;
  head.parse(headText, firstTypeLine);
  addTrailingComments(*this);
  if (head.listsCallee) dropCalleeTypes(*this);
  debugName = head.debugName.empty() && !head.name.empty() ? funcgraphDebugName(text) : head.debugName;
}

std::string_view Statement::resultType() const {
  if (!head.declaredType.empty()) return head.declaredType;
  return head.name.empty() ? abstractTypes.inputs : abstractTypes.output;
}

Declaration Declaration::of(const Dump& dump, NodeId parameter, std::string_view line) {
  const std::string_view printed = dump.name(parameter).text();
  Declaration declaration{ParameterName::of(printed).value_or(ParameterName()).name};
  if (startsSignature(trimLeft(line))) return declaration;
  std::string_view rest =
      trim(line.substr(std::min(dump.node(parameter).column - 1 + printed.size(), line.size())));
  if (consume(rest, "= ") && !rest.starts_with('@')) {  // release 1.0: `%para1 = x : <…>`
    declaration.name = trim(rest.substr(0, rest.find(" : <")));
    rest = trimLeft(rest.substr(std::min(rest.find(" : <"), rest.size())));
  }
  const bool isTyped = consume(rest, ":");
  rest = trimLeft(rest);
  if (!isTyped || !rest.starts_with('<')) {  // funcgraph: `%para2 : Ref[Tensor(F32)][3] = @null    # weight`
    const size_t comment = rest.find("# ");
    if (comment != kNowhere && declaration.name.empty()) declaration.name = trim(rest.substr(comment + 2));
    if (isTyped) declaration.type = trim(rest.substr(0, std::min(comment, rest.find(" = "))));
    declaration.weight = contains(rest.substr(0, comment), "@null");
    return declaration;
  }
  constexpr std::string_view kSeparator = "  :  ";
  declaration.type = rest.substr(0, findAround(rest, kSeparator, ':'));
  if (const size_t symbolic = findAround(declaration.type, "> : ", ':'); symbolic != kNowhere) {
    declaration.symbolicShape = declaration.type.substr(symbolic + 4);
    declaration.type = declaration.type.substr(0, symbolic + 1);
  }
  if (const size_t device = findAround(rest, "  :  <", ':'); device != kNowhere) {
    const std::string_view tail = rest.substr(device + kSeparator.size());
    declaration.deviceType = tail.substr(0, findAround(tail, kSeparator, ':'));
  }
  declaration.weight =
      contains(rest, "has_default") || (contains(rest, "IsWeight") && rest.ends_with("true"));
  return declaration;
}

Preamble Preamble::of(std::string_view text) {
  Preamble preamble;
  while (!text.empty()) {
    std::string_view line = trim(takeLine(text));
    if (const auto name = numberedGraphName(line)) {
      preamble.realName = *name;
    } else if (consume(line, "# Parameters:")) {
      preamble.parameterTypes = unwrapped(line.substr(std::min(line.find('('), line.size())), '(', ')');
    } else if (!line.starts_with("subgraph ") && isAttributeLine(line)) {
      preamble.attributes.push_back(line);
    }
  }
  return preamble;
}

}  // namespace irnav::mindspore

#include "readers/mindspore/names.h"

#include <algorithm>
#include <array>
#include <utility>

#include "readers/mindspore/brackets.h"
#include "support/text.h"

namespace irnav::mindspore {
namespace {

bool isListed(std::string_view word, std::string_view list) {
  if (word.empty()) return false;
  for (size_t at = list.find(word); at != kNowhere; at = list.find(word, at + 1)) {
    const size_t end = at + word.size();
    if ((at == 0 || list[at - 1] == ' ') && (end == list.size() || list[end] == ' ')) return true;
  }
  return false;
}

constexpr std::array<std::pair<Role, std::string_view>, 10> kRoles = {{
    {Role::Return, "Return return"},
    {Role::PassThrough, "Load Depend"},
    {Role::Effect, "UpdateState"},
    {Role::MakeTuple, "MakeTuple make_tuple MakeList make_list RealMakeTuple"},
    {Role::TupleItem, "TupleGetItem tuple_getitem ListGetItem list_getitem RealTupleGetItem"},
    {Role::Partial, "Partial"},
    {Role::Switch, "Switch switch SwitchLayer switch_layer"},
    {Role::Lookup, "resolve getattr"},
    {Role::Conversion, "Cast TransData TransDataRNN"},
    {Role::Collective,
     "AllReduce AllGather AllGatherV ReduceScatter ReduceScatterV AlltoAll AlltoAllV AlltoAllVC AlltoAllVGE "
     "AllToAll AllToAllv AllToAllV _AlltoAll _AllSwap Broadcast Reduce Barrier CollectiveGather "
     "CollectiveScatter Send Receive _Send _Receive MuxSend MuxReceive BatchISendIRecv NeighborExchange "
     "NeighborExchangeV2 _MirrorOperator _MirrorMiniStepOperator _MirrorMicroStepOperator _MiniStepAllGather "
     "_MicroStepAllGather _HostAllGather _HostReduceScatter HostAllGather HostReduceScatter MatMulAllReduce "
     "AllGatherMatmul MatmulReduceScatter QbmmAllReduceAdd QuantBatchMatmulAllReduce "
     "MatmulAllReduceAddRmsNorm MatMulAllReduceAddRmsNorm AlltoAllAllGatherBatchMatMul "
     "BatchMatMulReduceScatterAlltoAll"},
}};

constexpr std::array<std::pair<std::string_view, GraphKind>, 11> kMarks = {{
    {"↵", GraphKind::LoopHead},
    {"⤾", GraphKind::LoopHead},
    {"↻", GraphKind::LoopBody},
    {"⥁", GraphKind::LoopBody},
    {"✓", GraphKind::Then},
    {"✗", GraphKind::Else},
    {"↓", GraphKind::After},
    {"▶", GraphKind::Forward},
    {"▸", GraphKind::Forward},
    {"◀", GraphKind::Backward},
    {"◂", GraphKind::Backward},
}};

std::string_view withoutCloneNumbers(std::string_view name) {
  for (size_t digits = countDigits(name); digits > 0 && name.substr(digits).starts_with('_');
       digits = countDigits(name)) {
    name.remove_prefix(digits + 1);
  }
  return name;
}

std::string_view withoutSerial(std::string_view name) {
  const std::string_view serial = graphSerial(name);
  return serial.empty() ? name : name.substr(0, name.size() - serial.size() - 1);
}

bool isHexDigit(char c) { return isDigit(c) || (c >= 'a' && c <= 'f') || (c >= 'A' && c <= 'F'); }

// The length of an address or a Python object id at the start of `text`.
size_t addressLength(std::string_view text) {
  constexpr size_t kShortest = 6;
  constexpr std::string_view kNoObject = "@null";  // release 1.0 names the Python object of a value
  if (text.starts_with(kNoObject)) return kNoObject.size();
  if (text.starts_with("::"))
    return countDigits(text.substr(2)) >= kShortest ? 2 + countDigits(text.substr(2)) : 0;
  if (!consume(text, "0x")) return 0;
  const auto digits = static_cast<size_t>(std::ranges::find_if_not(text, isHexDigit) - text.begin());
  return digits >= kShortest ? 2 + digits : 0;
}

// std::string_view::rfind calls memcmp at every position.
size_t lastPlaceOf(std::string_view word, std::string_view text) {
  for (size_t at = text.size(); at-- > 0;) {
    if (text[at] == word[0] && text.substr(at).starts_with(word)) return at;
  }
  return kNowhere;
}

}  // namespace

std::string_view operatorName(std::string_view callee) {
  std::string_view name = callee.substr(0, callee.find_first_of("{[(@\n"));
  if (const size_t colons = name.find("::"); colons != kNowhere) name.remove_prefix(colons + 2);
  while (consume(name, "PrimFunc_") || consume(name, "S_Prim_") || consume(name, "S-Prim-") ||
         consume(name, "T-PrimFunc-") || consume(name, "MetaFuncGraph-") || consume(name, "MetaFuncGraph_")) {
  }
  return trim(withoutSerial(name));
}

std::string_view pastedOperator(std::string_view pasted) {
  if (!consume(pasted, "Primitive[")) consume(pasted, "primitive[");
  pasted.remove_prefix(std::min(pasted.find_first_not_of("'\""), pasted.size()));
  pasted = pasted.substr(0, std::min(pasted.find_first_of("'\"]{[("), pasted.rfind("-op")));
  return operatorName(pasted.substr(pasted.find_last_of("./") + 1));
}

std::string pythonLiteral(std::string_view constant) {
  if (constant.find_first_of("\"=") != kNowhere) return std::string(constant);
  std::string literal;
  while (!constant.empty()) {
    const size_t open = constant.find_first_of("([, ");
    const size_t close = constant.find(')');
    const std::string_view type = constant.substr(0, open);
    const bool isNumber = type.size() > 1 && contains("IUF", type.substr(0, 1)) &&
                          countDigits(type.substr(1)) == type.size() - 1;
    const bool isWrapped =
        (isNumber || type == "Bool") && open < close && close != kNowhere && constant[open] == '(';
    const size_t end = std::min(isWrapped ? close : open, constant.size() - 1) + 1;
    const std::string_view value =
        isWrapped ? constant.substr(open + 1, close - open - 1) : constant.substr(0, end);
    literal += isWrapped && !isNumber ? (value == "0" ? "False" : "True") : value;
    constant.remove_prefix(end);
  }
  return literal;
}

Role roleOfOperator(std::string_view op) {
  for (const auto& [role, operators] : kRoles) {
    if (isListed(op, operators)) return role;
  }
  const bool communicates =
      op.starts_with("InnerComm") || op.starts_with("DistComm") || op.starts_with("MoeDistribute");
  return communicates ? Role::Collective : Role::Compute;
}

std::string_view graphSerial(std::string_view name) {
  const size_t separator = name.find_last_not_of("0123456789");
  const bool found =
      separator != kNowhere && separator > 0 && (name[separator] == '_' || name[separator] == '.');
  return found ? name.substr(separator + 1) : "";
}

std::string graphStem(std::string_view name) {
  if (kernelGraphNumber(name)) return "kernel_graph";
  std::string stem;
  name = withoutCloneNumbers(withoutSerial(name));
  // A mark keeps the numbers of the graph it was put on: ▸9_↵f.
  while (!name.empty() && utf8Length(name) > 1) {
    stem += name.substr(0, utf8Length(name));
    name = withoutCloneNumbers(name.substr(utf8Length(name)));
  }
  return stem.append(name);
}

GraphKind graphKind(std::string_view name) {
  GraphKind kind = GraphKind::Plain;
  // The forward copy of a loop head is still a loop head.
  for (int mark = 0; mark < 2 && (mark == 0 || kind == GraphKind::Forward); ++mark) {
    name.remove_prefix(std::min(name.find_first_not_of("0123456789_-L"), name.size()));
    if (name.empty() || static_cast<unsigned char>(name[0]) < 0x80) break;
    const auto* found =
        std::ranges::find_if(kMarks, [&](const auto& each) { return name.starts_with(each.first); });
    if (found == kMarks.end()) break;
    name.remove_prefix(found->first.size());
    kind = found->second;
  }
  return kind;
}

std::optional<std::string_view> kernelGraphNumber(std::string_view name) {
  consume(name, "pynative_");
  if (!consume(name, "kernel_graph")) return std::nullopt;
  consume(name, "_");
  return countDigits(name) > 0 ? std::optional(name.substr(0, countDigits(name))) : std::nullopt;
}

bool isEagerKernelGraph(std::string_view name) { return name.starts_with("pynative_kernel_graph"); }

std::optional<ParameterName> ParameterName::of(std::string_view text) {
  consume(text, "%");
  if (!consume(text, "para")) return std::nullopt;
  const size_t length = text.starts_with('-') ? 1 + countDigits(text.substr(1)) : countDigits(text);
  const auto number = parseInteger(text.substr(0, length));
  text.remove_prefix(length);
  if (!consume(text, "_") && (!number || !text.empty())) return std::nullopt;
  return ParameterName{number, text};
}

DebugName DebugName::of(std::string_view text) {
  DebugName parts;
  while (consume(text, "equiv")) {
    if (!consume(text, "_")) continue;
    const std::string_view number = text.substr(0, countDigits(text));
    if (!number.empty()) parts.serial.assign(1, 'e').append(number);
    text.remove_prefix(number.size());
    consume(text, "_");
  }
  if (const std::string_view bare = text.substr(text.starts_with('_') ? 1 : 0);
      !bare.empty() && countDigits(bare) == bare.size()) {
    parts.serial = bare;
    return parts;
  }
  static constexpr std::array<std::string_view, 3> kWords = {"CNode", "ValueNode", "Parameter"};
  for (const std::string_view word : kWords) {
    const size_t at = lastPlaceOf(word, text);
    if (at == kNowhere) continue;
    std::string_view rest = text.substr(at + word.size());
    const bool separated = consume(rest, "_") || consume(rest, "]");
    if (countDigits(rest) > 0) parts.serial = rest.substr(0, countDigits(rest));
    if (separated || rest.empty() || rest[0] == '$') return parts;
  }
  parts.label = text;
  return parts;
}

std::string withoutAddresses(std::string_view text) {
  consume(text, "NameSpace::");  // only the funcgraph twin has it
  std::string plain;
  plain.reserve(text.size());
  for (size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (const size_t length = c == '0' || c == ':' || c == '@' ? addressLength(text.substr(at)) : 0;
        length > 0) {
      at += length - 1;
    } else if (c == '\n') {
      plain.resize(trimRight(plain).size());
      at = text.size() - trimLeft(text.substr(at)).size() - 1;
      if (!plain.ends_with('=')) plain += ' ';
    } else {
      plain += c;
    }
  }
  return plain;
}

}  // namespace irnav::mindspore

#include "readers/mindspore/types.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

#include "readers/mindspore/brackets.h"
#include "readers/mindspore/type_notes.h"
#include "support/text.h"

namespace irnav::mindspore {
namespace {

constexpr std::string_view kVector = "[const vector]";

std::string_view leadingWord(std::string_view text) {
  const auto* end = std::ranges::find_if(text, [](char c) { return !isLetter(c) && !isDigit(c); });
  return text.substr(0, end - text.begin());
}

// Float32 for F32.
std::string spelledOut(std::string_view element) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 5> kShort = {
      {{"BF", "BFloat"}, {"F", "Float"}, {"I", "Int"}, {"U", "UInt"}, {"C", "Complex"}}};
  for (const auto& [letters, word] : kShort) {
    std::string_view bits = element;
    if (consume(bits, letters) && !bits.empty() && countDigits(bits) == bits.size()) {
      return std::string(word).append(bits);
    }
  }
  return std::string(element);
}

// The name of an element type ends with its bits.
uint32_t bitsOf(std::string_view element) {
  const std::string_view digits = element.substr(element.find_last_not_of("0123456789") + 1);
  return element == "Bool" ? 8 : static_cast<uint32_t>(parseInteger(digits.substr(0, 3)).value_or(0));
}

// Also `{shape:(-1)|min shape:(1)|max shape:(6)}`.
void addShape(std::string_view text, TypeDetails& type) {
  consume(text, "x");
  consume(text, kVector);
  if (!text.starts_with("{shape:")) {
    type.shape = parseShape(text);
    return;
  }
  for (std::string_view part : split(unwrapped(text, '{', '}'), '|')) {
    if (consume(part, "shape:")) type.shape = parseShape(part);
    if (consume(part, "min shape:")) type.minShape = parseShape(part);
    if (consume(part, "max shape:")) type.maxShape = parseShape(part);
  }
}

// Fills in a tensor or a reference to one, and says whether it was.
bool readTensor(std::string_view name, std::string_view shape, AbstractType& type) {
  const bool isReference = consume(name, "Ref[");
  if (!consume(name, "Tensor") && !consume(name, "Array")) return false;
  if (!consume(name, "[") && !consume(name, "(")) return false;
  const std::string_view element = leadingWord(name);
  name.remove_prefix(std::min(name.size(), element.size() + (isReference ? 2 : 1)));
  type.details.element = spelledOut(element);
  type.details.elementBits = bitsOf(type.details.element);
  addShape(name.empty() ? shape : name, type.details);
  type.canonical =
      (isReference ? "Ref[Tensor[" : "Tensor[") + type.details.element + (isReference ? "]]" : "]");
  if (type.details.shape) type.canonical += ", " + formatShape(*type.details.shape);
  return true;
}

// The result type can be a hundred kilobytes long, so this goes from one `-` to the next.
size_t lastArrow(std::string_view line) {
  for (size_t end = line.size(); end > 0;) {
    const void* found = memrchr(line.data(), '-', end);
    if (found == nullptr) break;
    end = static_cast<const char*>(found) - line.data();
    if (end >= 2 && line.substr(end - 2).starts_with(") -> (")) return end - 2;
  }
  return kNowhere;
}

}  // namespace

TypeLine TypeLine::of(std::string_view line) {
  line = trim(line);
  consume(line, ":");
  line = unwrapped(trimLeft(line), '(', ')');
  const size_t arrow = lastArrow(line);
  if (arrow == kNowhere) return {line, {}};
  return {line.substr(0, arrow), line.substr(arrow + std::string_view(") -> (").size())};
}

AbstractType AbstractType::of(std::string_view text) {
  AbstractType type;
  text = trim(text);
  // What is cut short says nothing sure.
  const bool isCut = text.starts_with('<') && !text.ends_with('>');
  if (text.empty() || text == "<null>" || text == "Undefined" || isCut) return type;
  type.details.text = text;
  type.details.containsTensor = contains(text, "Tensor");
  std::ranges::replace(type.details.text, '\n', ' ');
  const auto parts = splitList(unwrapped(text, '<', '>'), Quoting::Types);
  if (parts.empty()) return type;
  const std::string_view shape = parts.size() > 1 ? parts[1] : "";
  std::string_view name = parts[0];
  if (readTensor(name, shape, type)) return type;

  if (name.ends_with("NoShape")) name.remove_suffix(std::string_view("NoShape").size());
  type.canonical = spelledOut(name);
  if (leadingWord(shape).ends_with("Shape") && shape != "NoShape") type.canonical.append(", ").append(shape);
  consume(name, "Dynamic ");
  type.details.element = spelledOut(leadingWord(name));
  return type;
}

ValueKind AbstractType::kind() const {
  const std::string& name = details.element;
  if (name == "Func") return ValueKind::Function;
  if (name == "Dictionary") return ValueKind::Dictionary;
  if (name == "Keyword") return ValueKind::Keyword;
  return name == "Tuple" || name == "List" ? ValueKind::Sequence : ValueKind::Other;
}

bool isDeviceType(std::string_view text) {
  if (!consume(text, "<")) return false;
  const size_t bracket =
      std::ranges::find_if(text, [](char c) { return c == '[' || c == ',' || c == '>'; }) - text.begin();
  if (!text.substr(bracket).starts_with(kVector)) return false;
  return text.substr(0, bracket).find('x') + 1 < bracket;
}

void addDeviceType(std::string_view text, TypeDetails& type) {
  if (!isDeviceType(text)) return;
  text = unwrapped(text, '<', '>');
  const size_t bracket = text.find(kVector);
  const size_t cross = text.find('x', text.starts_with("Complex") ? std::string_view("Complex").size() : 0);
  if (cross >= bracket) return;
  if (!text.substr(0, cross).ends_with("Unknown")) type.deviceType = text.substr(0, cross);
  type.deviceFormat = text.substr(cross + 1, bracket - cross - 1);
  type.plainLayout = lowerCase(type.deviceFormat).starts_with("default");
  explainLayout(type.deviceFormat, type.notes);
  type.deviceShape = parseShape(text.substr(bracket + kVector.size()));
}

void addSymbolicShape(std::string_view text, TypeDetails& type) {
  consume(text, "S:");
  // A shape of plain numbers adds nothing to the abstract one.
  if (text.starts_with('[') && !parseShape(text)) type.symbolic = text;
  explainSymbols(type.symbolic, type.notes);
}

std::string typeNamedBy(std::string_view constant, std::string_view likely) {
  constexpr int64_t kFirstId = 30;
  constexpr std::array<std::string_view, 24> kNames = {
      "Bool",         "",           "Int8",     "Int16", "Int32",   "Int64",     "",           "UInt8",
      "UInt16",       "UInt32",     "UInt64",   "",      "Float16", "Float32",   "Float64",    "BFloat16",
      "Float8E4M3FN", "Float8E5M2", "HiFloat8", "",      "",        "Complex64", "Complex128", "Int4"};
  // These came before the 8-bit floats.
  constexpr int64_t kFirstOldId = 48;
  constexpr std::array<std::string_view, 3> kOldNames = {"Complex64", "Complex128", "Int4"};
  if (!consume(constant, "I64")) return {};
  const int64_t id = parseInteger(unwrapped(constant, '(', ')')).value_or(0);
  if (id < kFirstId || id >= kFirstId + std::ssize(kNames)) return {};
  const std::string_view name = kNames[id - kFirstId];
  const bool isOld = id >= kFirstOldId && id < kFirstOldId + std::ssize(kOldNames);
  const std::string_view oldName = isOld ? kOldNames[id - kFirstOldId] : "";
  if (oldName.empty() || (!name.empty() && name == likely)) return std::string(name);
  if (name.empty() || oldName == likely) return std::string(oldName);
  return std::string(name) + ", or " + std::string(oldName) + " in older releases";
}

}  // namespace irnav::mindspore

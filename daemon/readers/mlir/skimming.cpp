// The quick way through a plain operation. It gives up at anything that the splitter would have to think
// about.
#include <array>

#include "readers/mlir/openings.h"
#include "readers/mlir/statement.h"

namespace irnav::mlir {
namespace {

constexpr size_t kLongestLine = 4096;

constexpr auto kMatters = [] {
  std::array<bool, 256> table{};
  for (const char c : std::string_view(R"(%#!"^@/()[]{}<>)")) table[static_cast<unsigned char>(c)] = true;
  for (size_t c = 0; c < table.size(); ++c) table[c] = table[c] || isForeign(static_cast<char>(c));
  return table;
}();

class Skimmer {
 public:
  Skimmer(std::string_view line, uint32_t lineNumber, std::vector<Lexeme>& kept)
      : line_(line), lineNumber_(lineNumber), kept_(kept) {}

  bool readFrom(size_t indent) {
    at_ = indent;
    hasResults_ = line_[at_] == '%';
    if ((hasResults_ && !readResults()) || !readOperator()) return false;
    while (at_ < line_.size()) {
      if (!kMatters[static_cast<unsigned char>(line_[at_])]) {
        ++at_;
      } else if (!readMark()) {
        return false;
      }
    }
    return depth_ == 0;
  }

 private:
  static constexpr size_t kDeepest = 16;

  void keep(Lexeme::Kind kind, size_t length) {
    Lexeme& added = kept_.emplace_back();
    added.at = static_cast<uint32_t>(at_);
    added.length = static_cast<uint32_t>(length);
    added.line = lineNumber_;
    added.column = added.at + 1;
    added.kind = kind;
    added.mark = kind == Lexeme::Kind::Mark ? line_[at_] : '\0';
    at_ += length;
  }

  // Only `%name = `.
  bool readResults() {
    const size_t length = 1 + suffixLength(line_.substr(at_ + 1));
    if (length == 1 || !line_.substr(at_ + length).starts_with(" = ")) return false;
    keep(Lexeme::Kind::Value, length);
    ++at_;
    keep(Lexeme::Kind::Mark, 1);
    ++at_;
    return true;
  }

  bool readOperator() {
    const std::string_view rest = line_.substr(at_);
    const bool isQuoted = rest.starts_with('"');
    const size_t length = isQuoted ? stringLength(rest) : wordLength(rest);
    keep(isQuoted ? Lexeme::Kind::String : Lexeme::Kind::Word, length);
    return isQuoted ? isClosedString(rest.substr(0, length)) : length > 0;
  }

  bool readName() {
    const auto [kind, length] = spellingAt(line_.substr(at_));
    if (kind == Lexeme::Kind::String && !isClosedString(line_.substr(at_, length))) return false;
    if (kind == Lexeme::Kind::Value || kind == Lexeme::Kind::Alias) {
      keep(kind, length);
    } else {
      at_ += length;
    }
    return kind != Lexeme::Kind::Value || openAngles_ == 0;
  }

  bool open(char closer) {
    if (depth_ == kDeepest) return false;
    closers_[depth_++] = closer;
    ++at_;
    return true;
  }

  bool close() {
    if (depth_ == 0) return false;
    --depth_;
    return closers_[depth_] == line_[at_++];
  }

  bool readMark() {
    const std::string_view before = line_.substr(0, at_);
    const std::string_view after = line_.substr(at_ + 1);
    switch (line_[at_]) {
      case '%':
      case '#':
      case '!':
      case '"':
        return readName();
      case '(':
        return open(')');
      case '[':
        return open(']');
      case '{':
        // Without results, an attribute may give it a symbol's name.
        return hasResults_ && (before.ends_with('<') || !startsRegion(trimLeft(after), false)) && open('}');
      case '<':
        ++openAngles_;
        return !after.starts_with('=') && !before.ends_with("dense") && !before.ends_with("sparse") &&
               open('>');
      case '>':
        if (before.ends_with('-')) {
          ++at_;
          return true;
        }
        --openAngles_;
        return !after.starts_with('=') && close();
      case ')':
      case ']':
      case '}':
        return close();
      default:
        return false;
    }
  }

  std::string_view line_;
  uint32_t lineNumber_;
  std::vector<Lexeme>& kept_;
  size_t at_ = 0;
  bool hasResults_ = false;
  std::array<char, kDeepest> closers_{};
  size_t depth_ = 0;
  size_t openAngles_ = 0;
};

bool awaitsMore(std::string_view line) {
  const char last = line.back();
  return last == ',' || last == '=' || last == ':' || last == '{' || line.ends_with("->");
}

}  // namespace

bool Statement::skim(std::string_view line, uint32_t lineNumber) {
  line = trimRight(line);
  isSkimmed_ = line.size() <= kLongestLine && !awaitsMore(line) &&
               Skimmer(line, lineNumber, lexemes_).readFrom(indent);
  if (isSkimmed_) append({}, line);
  return isSkimmed_;
}

void Statement::undoSkim() {
  if (!isSkimmed_) return;
  const std::string line = text_.substr(0, textSize_);
  const uint32_t lineNumber = lexemes_[0].line;
  textSize_ = 0;
  lexemes_.clear();
  isSkimmed_ = false;
  addLine(line, lineNumber);
}

}  // namespace irnav::mlir

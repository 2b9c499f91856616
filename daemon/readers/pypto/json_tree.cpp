#include "readers/pypto/json_tree.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "support/limits.h"
#include "support/line_reader.h"
#include "support/text.h"

namespace irnav::pypto {
namespace {

// The parser's input. It leaves out indentation, which is most of a dump, and knows where the parser stands.
class Input {
 public:
  Input(const Source& text, const Task& task) : reader_(text, task), size_(text.size()) {}

  bool atEnd() { return at_ > line_.text.size() && !nextLine(); }
  void advance() { ++at_; }
  char current() const {
    if (at_ == line_.text.size()) return '\n';
    // The parser refuses other encodings, which paths are often in.
    const char c = line_.text[at_];
    return static_cast<unsigned char>(c) < 0x80 ? c : '?';
  }

  const Line& line() const { return line_; }
  bool isUsedUp() const { return line_.text.empty() || line_.offset + at_ >= size_; }
  size_t consumed() const { return std::min(at_, line_.text.size() + 1); }
  Spot spot(size_t at, size_t length) const {
    return {static_cast<uint32_t>(line_.offset + at), line_.number, static_cast<uint32_t>(at + 1),
            static_cast<uint32_t>(length)};
  }

 private:
  bool nextLine() {
    Line next;
    if (line_.tooLong || !reader_.next(next)) {
      line_.text = {};
      at_ = std::max<size_t>(at_, 1);
      return false;
    }
    line_ = next;
    at_ = line_.text.size() - trimLeft(line_.text).size();
    return true;
  }

  LineReader reader_;
  uint64_t size_;
  Line line_;
  size_t at_ = 1;
};

struct InputIterator {
  // NOLINTBEGIN(readability-identifier-naming): the standard's names
  using iterator_category = std::input_iterator_tag;
  using value_type = char;
  using difference_type = ptrdiff_t;
  using pointer = const char*;
  using reference = char;
  // NOLINTEND(readability-identifier-naming)

  Input* input;

  char operator*() const { return input->current(); }
  InputIterator& operator++() {
    input->advance();
    return *this;
  }
  bool operator==(const InputIterator& /*end*/) const { return input->atEnd(); }
};

class TreeBuilder : public nlohmann::json_sax<nlohmann::json> {
 public:
  TreeBuilder(const Input& input, const JsonConsumer& consumer, std::vector<Problem>& problems)
      : input_(input), consumer_(consumer), problems_(problems) {}

  bool null() override { return addLiteral("null"); }
  bool boolean(bool value) override { return addLiteral(value ? "true" : "false"); }
  bool number_integer(number_integer_t /*value*/) override { return addNumber(); }
  bool number_unsigned(number_unsigned_t /*value*/) override { return addNumber(); }
  bool number_float(number_float_t /*value*/, const string_t& /*text*/) override { return addNumber(); }
  bool binary(binary_t& /*value*/) override { return true; }
  bool start_object(size_t /*size*/) override { return open(Json::Kind::Object); }
  bool start_array(size_t /*size*/) override { return open(Json::Kind::List); }
  bool end_object() override { return close(true); }
  bool end_array() override { return close(true); }

  bool key(string_t& text) override {
    key_ = text;
    return true;
  }

  bool string(string_t& text) override {
    const std::string_view line = input_.line().text;
    const size_t end = input_.consumed() - 1;
    size_t start = end;
    while (start > 0 && (line[start - 1] != '"' || (start > 1 && line[start - 2] == '\\'))) --start;
    const std::string_view written = line.substr(start, end - start);
    return add(Json::Kind::String, contains(written, "\\") ? restored(text, written) : std::string(written),
               input_.spot(start, end - start));
  }

  bool parse_error(size_t /*position*/, const std::string& /*token*/,
                   const nlohmann::json::exception& error) override {
    if (input_.line().tooLong)
      return fail(fmt::format("the line is over the limit of {} MiB", limits::kLineBytes / limits::kMiB));
    if (input_.isUsedUp() && !open_.empty()) return fail("the JSON ends too early: the dump was cut short");
    // The library's own line and column count a text without indentation.
    std::string_view reason = error.what();
    if (const size_t dash = reason.find(" - "); dash != std::string_view::npos)
      reason.remove_prefix(dash + 3);
    constexpr size_t kLongestReason = 120;
    return fail("malformed JSON, so the rest of the file was not read: " + shortened(reason, kLongestReason));
  }

  Json finish() && {
    while (!open_.empty()) close(false);
    return std::move(root_);
  }

 private:
  // Puts back the bytes that Input hid from the parser, into a string whose escapes it has resolved.
  static std::string restored(std::string text, std::string_view written) {
    size_t at = 0;
    for (const char c : written) {
      if (c != '?' && static_cast<unsigned char>(c) < 0x80) continue;
      at = text.find('?', at);
      if (at == std::string::npos) break;
      text[at++] = c;
    }
    return text;
  }

  bool fail(std::string message) {
    problems_.push_back({std::max(input_.line().number, 1U),
                         static_cast<uint32_t>(std::max<size_t>(input_.consumed(), 1)), std::move(message)});
    return false;
  }

  bool addLiteral(std::string_view text) {
    return add(Json::Kind::Literal, std::string(text),
               input_.spot(input_.consumed() - text.size(), text.size()));
  }

  // The parser has read one character past the number.
  bool addNumber() {
    const std::string_view line = input_.line().text;
    const size_t end = std::min(input_.consumed() - 1, line.size());
    size_t start = end;
    while (start > 0 && (isDigit(line[start - 1]) || contains("+-.eE", line.substr(start - 1, 1)))) --start;
    return add(Json::Kind::Literal, std::string(line.substr(start, end - start)),
               input_.spot(start, end - start));
  }

  bool add(Json::Kind kind, std::string text, const Spot& spot) {
    return attach({.kind = kind, .key = std::exchange(key_, {}), .text = std::move(text), .spot = spot});
  }

  bool attach(Json value) {
    if (open_.empty()) {
      root_ = std::move(value);
    } else if (held_ < limits::kStatementLexemes) {
      ++held_;
      open_.back().items.push_back(std::move(value));
    } else if (!std::exchange(overLimit_, true)) {
      fail(fmt::format("more than the limit of {} values in one record; the rest of it was skipped",
                       limits::kStatementLexemes));
    }
    return true;
  }

  bool open(Json::Kind kind) {
    if (open_.size() == limits::kNestingDepth)
      return fail(fmt::format(
          "the JSON nests deeper than the limit of {}, so the rest of the file was not read", open_.size()));
    open_.push_back(
        {.kind = kind, .key = std::exchange(key_, {}), .spot = input_.spot(input_.consumed() - 1, 1)});
    heldBefore_.push_back(held_);
    return true;
  }

  bool close(bool complete) {
    Json value = std::move(open_.back());
    open_.pop_back();
    value.lastLine = input_.line().number;
    value.end = complete ? input_.spot(input_.consumed(), 0).offset : 0;
    const size_t before = heldBefore_.back();
    heldBefore_.pop_back();
    if (!consumer_ || !consumer_(open_, value)) return attach(std::move(value));
    held_ = before;
    overLimit_ = overLimit_ && problems_.size() > limits::kProblemsPerFile;
    return true;
  }

  const Input& input_;
  const JsonConsumer& consumer_;
  std::vector<Problem>& problems_;
  std::vector<Json> open_;
  std::vector<size_t> heldBefore_;
  size_t held_ = 0;  // values in the tree
  bool overLimit_ = false;
  std::string key_;
  Json root_;
};

}  // namespace

const Json& Json::operator[](std::string_view wanted) const {
  static const Json kMissing;
  for (const Json& item : items) {
    if (item.key == wanted) return item;
  }
  return kMissing;
}

std::optional<int64_t> Json::integer() const {
  return kind == Kind::Literal ? parseInteger(text) : std::nullopt;
}

std::string Json::compact() const {
  if (kind != Kind::List && kind != Kind::Object) return contains(text, "\n") ? printable(text) : text;
  std::string all = kind == Kind::List ? "[" : "{";
  for (const Json& item : items) {
    if (all.size() > 1) all += ", ";
    if (kind == Kind::Object) all += printable(item.key) + ": ";
    all += item.compact();
  }
  return all + (kind == Kind::List ? "]" : "}");
}

Json readJson(const Source& text, const Task& task, const JsonConsumer& consumer,
              std::vector<Problem>& problems) {
  Input input(text, task);
  TreeBuilder builder(input, consumer, problems);
  nlohmann::json::sax_parse(InputIterator{&input}, InputIterator{&input}, &builder);
  return std::move(builder).finish();
}

}  // namespace irnav::pypto

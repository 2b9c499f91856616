#include "support/json.h"

#include <fmt/format.h>

#include <array>
#include <nlohmann/json.hpp>

#include "support/error.h"
#include "support/limits.h"
#include "support/text.h"

namespace irnav {
namespace {

using Json = nlohmann::ordered_json;

// JSON lets DEL and the C1 controls through, but terminals obey them.
std::string escapeHighControls(const std::string& json) {
  std::string escaped;
  escaped.reserve(json.size());
  for (size_t at = 0; at < json.size(); ++at) {
    const bool isC1 = json[at] == '\xC2' && static_cast<unsigned char>(json[at + 1]) < 0xA0;
    if (isC1) ++at;
    if (isC1 || json[at] == '\x7F') {
      escaped += fmt::format("\\u{:04x}", static_cast<unsigned char>(json[at]));
    } else {
      escaped += json[at];
    }
  }
  return escaped;
}

// The library writes only whole trees, so it is given just the strings that need escaping.
class JsonWriter final : public Writer {
 public:
  explicit JsonWriter(const ByteSink& sink) : sink_(sink) {}

  void flush() {
    sink_(bytes_);
    bytes_.clear();
  }

  void null() override { nextValue() += "null"; }
  void flag(bool value) override { nextValue() += value ? "true" : "false"; }
  void integer(int64_t value) override {
    const fmt::format_int digits(value);
    nextValue().append(digits.data(), digits.size());
  }
  void real(double value) override { nextValue() += Json(value).dump(); }
  void text(std::string_view value) override {
    if (isPlain(value)) {
      ((nextValue() += '"') += value) += '"';
    } else {
      nextValue() += escapeHighControls(Json(validUtf8(value)).dump());
    }
  }

  void openList(size_t /*size*/) override { open('['); }
  void closeList() override { close(']'); }
  void openMap(size_t /*size*/) override { open('{'); }
  void closeMap() override { close('}'); }
  void key(std::string_view name) override {
    text(name);
    bytes_ += ':';
    needsComma_ = false;
  }

 private:
  static bool isPlain(std::string_view text) {
    static constexpr auto kIsSpecial = [] {
      std::array<bool, 256> special = {};
      for (size_t byte = 0; byte < special.size(); ++byte)
        special[byte] = byte < ' ' || byte > '~' || byte == '"' || byte == '\\';
      return special;
    }();
    return std::ranges::none_of(text, [](unsigned char byte) { return kIsSpecial[byte]; });
  }

  std::string& nextValue() {
    if (bytes_.size() >= kPieceBytes) flush();
    if (std::exchange(needsComma_, true)) bytes_ += ',';
    return bytes_;
  }
  void open(char bracket) {
    nextValue() += bracket;
    needsComma_ = false;
  }
  void close(char bracket) {
    bytes_ += bracket;
    needsComma_ = true;
  }

  const ByteSink& sink_;
  std::string bytes_;
  bool needsComma_ = false;
};

// Builds a Value straight from the parser's events, so that depth is checked before anything recurses.
class ValueBuilder : public nlohmann::json_sax<Json> {
 public:
  Value take() { return std::move(result_); }

  bool null() override { return add({}); }
  bool boolean(bool flag) override { return add(flag); }
  bool number_integer(int64_t number) override { return add(number); }
  bool number_unsigned(uint64_t number) override { return add(number); }
  bool number_float(double number, const std::string& /*text*/) override { return add(number); }
  bool string(std::string& text) override { return add(std::move(text)); }
  bool binary(binary_t& /*bytes*/) override { return false; }
  bool start_object(size_t /*size*/) override { return open(Value::map()); }
  bool start_array(size_t /*size*/) override { return open(Value::list()); }
  bool end_object() override { return close(); }
  bool end_array() override { return close(); }
  bool key(std::string& name) override {
    count();
    open_.back().mutableMembers().emplace_back(std::move(name), Value());
    return true;
  }
  bool parse_error(size_t position, const std::string& /*token*/, const Json::exception& /*error*/) override {
    throw BadRequest(fmt::format("malformed JSON at byte {}", position));
  }

 private:
  void count() {
    if (++values_ > limits::kMessageBytes) throw BadRequest("the JSON message holds too many values");
  }

  bool add(Value value) {
    count();
    if (open_.empty()) {
      result_ = std::move(value);
    } else if (open_.back().isList()) {
      open_.back().push(std::move(value));
    } else {
      open_.back().mutableMembers().back().second = std::move(value);
    }
    return true;
  }

  bool open(Value container) {
    if (open_.size() >= limits::kNestingDepth) {
      throw BadRequest(fmt::format("JSON is nested more than {} deep", limits::kNestingDepth));
    }
    open_.push_back(std::move(container));
    return true;
  }

  bool close() {
    Value container = std::move(open_.back());
    open_.pop_back();
    return add(std::move(container));
  }

  std::vector<Value> open_;
  Value result_;
  size_t values_ = 0;
};

}  // namespace

std::string toJson(const Value& value) {
  std::string json;
  writeJson([&](Writer& writer) { writer.add(value); }, [&](std::string_view bytes) { json += bytes; });
  return json;
}

void writeJson(const Writable& write, const ByteSink& sink) {
  JsonWriter writer(sink);
  write(writer);
  writer.flush();
}

Value parseJson(std::string_view text) {
  ValueBuilder builder;
  Json::sax_parse(text, &builder);
  return builder.take();
}

}  // namespace irnav

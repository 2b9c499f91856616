#include "support/json.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "support/error.h"
#include "support/limits.h"
#include "support/text.h"

namespace irnav {
namespace {

using Json = nlohmann::ordered_json;

Json toLibrary(const Value& value) {
  switch (value.kind()) {
    case Value::Kind::Null:
      return nullptr;
    case Value::Kind::Bool:
      return value.flag();
    case Value::Kind::Integer:
      return value.integer();
    case Value::Kind::Real:
      return value.real();
    case Value::Kind::String:
      return validUtf8(value.string());
    case Value::Kind::List: {
      Json list = Json::array();
      for (const Value& item : value.items()) list.push_back(toLibrary(item));
      return list;
    }
    case Value::Kind::Map:
      break;
  }
  Json map = Json::object();
  for (const auto& [key, member] : value.members()) map[validUtf8(key)] = toLibrary(member);
  return map;
}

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

std::string toJson(const Value& value) { return escapeHighControls(toLibrary(value).dump()); }

Value parseJson(std::string_view text) {
  ValueBuilder builder;
  Json::sax_parse(text, &builder);
  return builder.take();
}

}  // namespace irnav

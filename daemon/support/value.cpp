#include "support/value.h"

#include <bit>

namespace irnav {
namespace {

const Value& null() {
  static const Value kNull;
  return kNull;
}

}  // namespace

// Out of line, so that the many files that build results stay small and quick to compile.
Value::Value() = default;
Value::Value(const Value& other) = default;
Value::Value(Value&& other) noexcept = default;
Value& Value::operator=(Value&& other) noexcept = default;
Value::~Value() = default;

// Through a copy, since `other` may be a part of this value.
Value& Value::operator=(const Value& other) { return *this = Value(other); }

Value::Value(Kind kind, int64_t integer) : kind_(kind), integer_(integer) {}
Value::Value(double number) : Value(Kind::Real, std::bit_cast<int64_t>(number)) {}
Value::Value(std::string text) : kind_(Kind::String), string_(std::move(text)) {}
Value::Value(std::string_view text) : kind_(Kind::String), string_(text) {}
Value::Value(const char* text) : kind_(Kind::String), string_(text) {}
Value::Value(List items) : kind_(Kind::List), items_(std::move(items)) {}

Value Value::list(std::initializer_list<Value> items) { return List(items); }

Value Value::map(std::initializer_list<Member> members) {
  Value result;
  result.mutableMembers().assign(members);
  return result;
}

double Value::real() const {
  return kind_ == Kind::Real ? std::bit_cast<double>(integer_) : static_cast<double>(integer());
}

const Value& Value::operator[](std::string_view key) const {
  for (const auto& [name, value] : members_) {
    if (name == key) return value;
  }
  return null();
}

const Value& Value::at(size_t index) const { return index < items_.size() ? items_[index] : null(); }

Value& Value::set(std::string_view key, Value value) {
  for (auto& [name, old] : mutableMembers()) {
    if (name != key) continue;
    old = std::move(value);
    return *this;
  }
  members_.emplace_back(key, std::move(value));
  return *this;
}

Value& Value::push(Value item) {
  mutableItems().push_back(std::move(item));
  return *this;
}

Value::List& Value::mutableItems() {
  kind_ = Kind::List;
  return items_;
}

Value::Map& Value::mutableMembers() {
  kind_ = Kind::Map;
  return members_;
}

bool Value::operator==(const Value& other) const = default;

}  // namespace irnav

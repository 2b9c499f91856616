// What travels on the wire: the values that JSON and MessagePack have in common. A type of our own keeps
// both libraries' headers, which take seconds to compile, out of all but one file each.
#pragma once

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace irnav {

class Value {
 public:
  enum class Kind : uint8_t { Null, Bool, Integer, Real, String, List, Map };
  using List = std::vector<Value>;
  using Member = std::pair<std::string, Value>;
  using Map = std::vector<Member>;  // in insertion order

  // NOLINTBEGIN(google-explicit-constructor): results are written as literals
  Value();
  template <std::same_as<bool> Bool>
  Value(Bool flag) : Value(Kind::Bool, flag ? 1 : 0) {}
  template <std::integral Integer>
    requires(!std::same_as<Integer, bool>)
  Value(Integer number) : Value(Kind::Integer, static_cast<int64_t>(number)) {}
  Value(double number);
  Value(std::string text);
  Value(std::string_view text);
  Value(const char* text);
  Value(List items);
  // NOLINTEND(google-explicit-constructor)

  Value(const Value& other);
  Value(Value&& other) noexcept;
  Value& operator=(const Value& other);
  Value& operator=(Value&& other) noexcept;
  ~Value();

  static Value list(std::initializer_list<Value> items = {});
  static Value map(std::initializer_list<Member> members = {});

  Kind kind() const { return kind_; }
  bool isNull() const { return kind_ == Kind::Null; }
  bool isInteger() const { return kind_ == Kind::Integer; }
  bool isString() const { return kind_ == Kind::String; }
  bool isList() const { return kind_ == Kind::List; }
  bool isMap() const { return kind_ == Kind::Map; }

  // Reading never throws: a value of another kind reads as false, 0 or empty.
  bool flag() const { return kind_ == Kind::Bool && integer_ != 0; }
  int64_t integer() const { return isInteger() ? integer_ : 0; }
  double real() const;
  const std::string& string() const { return string_; }
  const List& items() const { return items_; }
  const Map& members() const { return members_; }
  size_t size() const { return items_.size() + members_.size(); }
  bool has(std::string_view key) const { return !(*this)[key].isNull(); }
  const Value& operator[](std::string_view key) const;  // null when absent
  const Value& at(size_t index) const;                  // null when absent

  // Writing turns a null value into a map or a list.
  Value& set(std::string_view key, Value value);  // gives *this, for chaining
  Value& push(Value item);                        // likewise
  List& mutableItems();
  Map& mutableMembers();

  bool operator==(const Value& other) const;

 private:
  Value(Kind kind, int64_t integer);

  Kind kind_ = Kind::Null;
  int64_t integer_ = 0;  // also a flag, or the bits of a real
  std::string string_;
  List items_;
  Map members_;
};

}  // namespace irnav

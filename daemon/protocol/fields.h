// How a struct goes on the wire. Each answer has one list of fields, which gives each key its name, its
// meaning and its value. MessagePack, JSON, docs/reference.md and the compatibility pins are all made from
// that list, so a key cannot exist without being documented and pinned.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <ranges>
#include <string>
#include <type_traits>
#include <variant>
#include <vector>

#include "queries/common/nodes.h"
#include "support/writer.h"
#include "text/words.h"

namespace irnav::wire {

struct Record;

// Collects the records that a type mentions, and those that they mention in turn.
using Records = std::vector<const Record*>;

enum class Fullness : uint8_t { Unknown, Blank, Full };

struct Key {
  // A key is left out when its value is false, empty or not known, unless it is always there.
  enum class Presence : uint8_t { IfKnown, Always };
  std::string_view name;
  std::string_view help;
  Presence presence;
  bool isOptional;  // Then the member itself says whether it is known, and may be false or empty.
  std::string (*type)(Records&);
  // Writes the key and its value, if the object has it, and says whether it has. The writer may be null.
  std::function<bool(const Key&, const void* object, Writer*)> write;

  bool isWrittenWhen(Fullness fullness) const {
    return presence == Presence::Always || fullness == Fullness::Full ||
           (fullness == Fullness::Blank && isOptional);
  }
};
constexpr Key::Presence kAlways = Key::Presence::Always;

// The wire form of one struct: the keys of its base classes, and then its own.
struct Record {
  struct Base {
    const Record* record;
    const void* (*within)(const void*);
  };
  std::string_view name;
  std::string_view help;
  std::vector<Base> bases;
  std::vector<Key> keys;

  // `omitted` is for the last item of a list that was cut.
  void write(const void* object, Writer& writer, size_t omitted) const;
  size_t writeKeys(const void* object, Writer* writer) const;  // gives how many there are
  std::string mention(Records& mentioned) const;
};

// Specialise this for each struct, above its first use.
template <typename Struct>
Record fields();

template <typename Struct>
const Record& recordOf() {
  static const Record kRecord = fields<Struct>();
  return kRecord;
}

template <typename Type>
concept Nullable = requires(Type value) { *value; };
template <typename Type>
concept Text = std::is_convertible_v<Type, std::string_view>;
template <typename Type>
concept Choice = requires(Type value) { value.valueless_by_exception(); };

Fullness fullnessOf(const Value& value);

template <typename Type>
Fullness fullnessOf(const Type& value) {
  const auto blankIf = [](bool isBlank) { return isBlank ? Fullness::Blank : Fullness::Full; };
  if constexpr (std::is_same_v<Type, bool>) {
    return blankIf(!value);
  } else if constexpr (Text<Type>) {
    return blankIf(std::string_view(value).empty());
  } else if constexpr (std::is_enum_v<Type>) {
    return blankIf(std::string_view(nameOf(value)).empty());
  } else if constexpr (Nullable<Type>) {
    return value ? fullnessOf(*value) : Fullness::Unknown;
  } else if constexpr (Choice<Type>) {
    return std::visit([](const auto& chosen) { return fullnessOf(chosen); }, value);
  } else if constexpr (std::ranges::range<Type>) {
    return blankIf(value.empty());
  } else {
    return Fullness::Full;
  }
}

template <typename Type>
void encode(const Type& value, Writer& writer, size_t omitted = 0) {
  if constexpr (std::is_same_v<Type, Value>) {
    writer.add(value);
  } else if constexpr (std::is_same_v<Type, bool>) {
    writer.flag(value);
  } else if constexpr (std::is_integral_v<Type>) {
    writer.integer(static_cast<int64_t>(value));
  } else if constexpr (std::is_arithmetic_v<Type>) {
    writer.real(value);
  } else if constexpr (Text<Type>) {
    writer.text(value);
  } else if constexpr (std::is_enum_v<Type>) {
    writer.text(nameOf(value));
  } else if constexpr (Nullable<Type>) {
    value ? encode(*value, writer, omitted) : writer.null();
  } else if constexpr (Choice<Type>) {
    std::visit([&](const auto& chosen) { encode(chosen, writer, omitted); }, value);
  } else if constexpr (std::ranges::range<Type>) {
    size_t cut = 0;
    if constexpr (requires { value.omitted; }) cut = value.omitted;
    size_t left = value.size();
    writer.openList(left);
    for (const auto& item : value) encode(item, writer, --left == 0 ? cut : 0);
    writer.closeList();
  } else {
    recordOf<Type>().write(&value, writer, omitted);
  }
}

// The type as the reference spells it, such as "[node]".
template <typename Type>
std::string typeOf(Records& mentioned) {
  if constexpr (std::is_same_v<Type, bool>) {
    return "boolean";
  } else if constexpr (std::is_arithmetic_v<Type>) {
    return std::is_integral_v<Type> ? "integer" : "number";
  } else if constexpr (Text<Type> || std::is_enum_v<Type>) {
    return "string";
  } else if constexpr (std::is_same_v<Type, Value>) {
    return "any";
  } else if constexpr (Nullable<Type>) {
    return typeOf<std::remove_cvref_t<decltype(*std::declval<Type>())>>(mentioned);
  } else if constexpr (Choice<Type>) {
    const std::string first = typeOf<std::variant_alternative_t<0, Type>>(mentioned);
    static_assert(std::variant_size_v<Type> == 2);
    return first + " or " + typeOf<std::variant_alternative_t<1, Type>>(mentioned);
  } else if constexpr (std::ranges::range<Type>) {
    return "[" + typeOf<std::ranges::range_value_t<Type>>(mentioned) + "]";
  } else {
    return recordOf<Type>().mention(mentioned);
  }
}

// `get` is a pointer to a member of the struct, or a function of the struct.
template <typename Struct>
struct Field : Key {
  template <typename Get, typename Type = std::remove_cvref_t<std::invoke_result_t<Get, const Struct&>>>
  Field(std::string_view name, Get get, std::string_view help, Presence presence = Presence::IfKnown)
      : Key{name,
            help,
            presence,
            Nullable<Type>,
            typeOf<Type>,
            [get](const Key& key, const void* object, Writer* writer) {
              const Type& value = std::invoke(get, *static_cast<const Struct*>(object));
              if (!key.isWrittenWhen(fullnessOf(value))) return false;
              if (writer == nullptr) return true;
              writer->key(key.name);
              encode(value, *writer);
              return true;
            }} {}
};

template <typename Struct, typename... Bases>
Record record(std::string_view name, std::string_view help, std::initializer_list<Field<Struct>> keys) {
  return {name,
          help,
          {{&recordOf<Bases>(),
            [](const void* object) -> const void* {
              return static_cast<const Bases*>(static_cast<const Struct*>(object));
            }}...},
          {keys.begin(), keys.end()}};
}

Value attributeMap(const std::vector<Attribute>& attributes);

// The parts that several answers share. They are listed in parts.cpp.
template <>
Record fields<Place>();
template <>
Record fields<Location>();
template <>
Record fields<FrameInfo>();
template <>
Record fields<NodeInfo>();
template <>
Record fields<GradientNode>();
template <>
Record fields<ChangingNode>();
template <>
Record fields<StageInfo>();
template <>
Record fields<Mishap>();
template <>
Record fields<CommunicationDetails>();
template <>
Record fields<Operand>();

}  // namespace irnav::wire

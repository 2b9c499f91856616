// Makes a Method of a query, by saying which argument goes into which member of its arguments struct.
#pragma once

#include "protocol/fields.h"
#include "protocol/method.h"
#include "text/answers.h"

namespace irnav::wire {

constexpr Argument kPosition = {"path", Argument::Type::Position, "a place in a dump",
                                Argument::Need::Positional};
constexpr Argument kLimit = {"limit", Argument::Type::Integer, "list at most this many"};
constexpr Argument kSourceMap = {"map", Argument::Type::Strings,
                                 "THERE=HERE: where a source folder that the dump names is on this machine"};

// The first argument of a method that takes a file or a folder, with or without a line.
constexpr Argument placeArgument(std::string_view help, Argument::Type type = Argument::Type::Place) {
  return {"path", type, help, Argument::Need::Positional};
}
constexpr Argument kStage = placeArgument("a dump; for a folder, its last main stage");

// These take one argument out of those that checkArguments has passed.
void take(const Argument& argument, const Value& all, bool& flag);
void take(const Argument& argument, const Value& all, uint32_t& number);
void take(const Argument& argument, const Value& all, int64_t& number);
void take(const Argument& argument, const Value& all, double& number);
void take(const Argument& argument, const Value& all, std::string& text);
void take(const Argument& argument, const Value& all, std::vector<std::string>& texts);
void take(const Argument& argument, const Value& all, Shape& shape);
void take(const Argument& argument, const Value& all, Place& place);
void take(const Argument& argument, const Value& all, Value& map);
template <typename Type>
void take(const Argument& argument, const Value& all, std::optional<Type>& given) {
  take(argument, all, given.emplace());
}

template <typename Type>
constexpr Argument::Type argumentTypeOf() {
  if constexpr (Nullable<Type>) return argumentTypeOf<typename Type::value_type>();
  if constexpr (std::is_same_v<Type, bool>) return Argument::Type::Flag;
  if constexpr (std::is_integral_v<Type>) return Argument::Type::Integer;
  if constexpr (std::is_floating_point_v<Type>) return Argument::Type::Number;
  if constexpr (std::is_same_v<Type, Shape>) return Argument::Type::Shape;
  if constexpr (std::is_same_v<Type, Place>) return Argument::Type::Stage;
  if constexpr (std::is_same_v<Type, Value>) return Argument::Type::Map;
  return Text<Type> ? Argument::Type::String : Argument::Type::Strings;
}

template <typename Arguments>
struct Binding {
  template <typename Type, typename Owner>
  Binding(const Argument& declared, Type Owner::* member)
      : argument(declared),
        fill([declared, member](const Value& all, Arguments& into) { take(declared, all, into.*member); }) {}

  template <typename Type, typename Owner>
  Binding(std::string_view name, Type Owner::* member, std::string_view help,
          Argument::Need need = Argument::Need::Optional)
      : Binding({name, argumentTypeOf<Type>(), help, need}, member) {}

  Argument argument;
  std::function<void(const Value&, Arguments&)> fill;
};

// Calls `use` with the struct or the list that a result holds, unless it holds nothing.
template <typename Result, typename Use>
void unwrap(const Result& result, const Use& use) {
  if constexpr (Nullable<Result>) {
    if (result) use(*result);
  } else if constexpr (Choice<Result>) {
    std::visit(use, result);
  } else {
    use(result);
  }
}

// A result that holds nothing is an empty list on the wire. It is negative, and so is an empty list, and so
// is a struct whose isNegative() says so.
template <typename Result, typename Arguments>
Answer answerOf(Result result, Arguments arguments) {
  const auto held = std::make_shared<const Result>(std::move(result));
  Answer answer = {.isNegative = true};
  answer.write = [held](Writer& writer) {
    fullnessOf(*held) == Fullness::Unknown ? writer.add(Value::list()) : encode(*held, writer);
  };
  answer.toText = [held, arguments = std::move(arguments)](Page& page) {
    unwrap(*held, [&](const auto& each) {
      if constexpr (requires { writeText(each, arguments, page); }) {
        writeText(each, arguments, page);
      } else {
        writeText(each, page);
      }
    });
  };
  unwrap(*held, [&](const auto& each) {
    answer.isNegative = false;
    if constexpr (requires { each.empty(); }) answer.isNegative = each.empty();
    if constexpr (requires { each.isNegative(); }) answer.isNegative = each.isNegative();
  });
  return answer;
}

template <typename Result, typename Arguments>
Method method(std::string_view name, Result (*query)(Request&, const Arguments&), std::string_view summary,
              std::type_identity_t<std::vector<Binding<Arguments>>> bindings, std::string_view remark = {},
              Task::Priority priority = Task::Priority::Query) {
  Method made = {name, summary, {}, typeOf<Result>, remark, {}, priority};
  for (const auto& binding : bindings) made.arguments.push_back(binding.argument);
  made.run = [query, bindings = std::move(bindings)](Request& request, const Value& given) {
    Arguments arguments;
    for (const auto& [argument, fill] : bindings) {
      if (given.has(argument.name)) fill(given, arguments);
    }
    return answerOf(query(request, arguments), arguments);
  };
  return made;
}

// The same method with text that may be long, and is then folded.
inline Method folding(Method method) {
  method.arguments.push_back(kUnfold);
  return method;
}

// Each file of protocol/ declares one group of methods. method.cpp puts them in the order of --help.
std::vector<Method> navigationMethods();
std::vector<Method> followingMethods();
std::vector<Method> stageMethods();
std::vector<Method> describingMethods();
std::vector<Method> flowMethods();
std::vector<Method> searchMethods();
std::vector<Method> shapeMethods();
std::vector<Method> runMethods();
std::vector<Method> costMethods();
std::vector<Method> commMethods();
std::vector<Method> tensorMethods();
std::vector<Method> folderMethods();
std::vector<Method> viewingMethods();
std::vector<Method> processMethods();

}  // namespace irnav::wire

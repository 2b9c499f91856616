#include "protocol/arguments.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "model/shape.h"
#include "support/error.h"
#include "support/json.h"
#include "support/paths.h"
#include "support/text.h"

namespace irnav {
namespace {

using Type = Argument::Type;

bool hasLineAndColumn(const Argument& argument) {
  return argument.type == Type::Position || argument.type == Type::Place;
}

bool allItems(const Value& list, bool (Value::*test)() const) {
  return list.isList() && std::all_of(list.items().begin(), list.items().end(), std::mem_fn(test));
}

class Checker {
 public:
  Checker(std::string_view method, const Value& given) : method_(method), given_(given) {}

  Value check(const std::vector<Argument>& declared) && {
    if (!given_.isMap() && (given_.size() > 0 || !(given_.isNull() || given_.isList()))) {
      throw BadRequest(fmt::format("{}: the arguments must be one map", method_));
    }
    rejectUnknown(declared);
    for (const Argument& argument : declared) {
      if (given_.has(argument.name)) {
        checked_.set(argument.name, convert(argument, given_[argument.name]));
        if (hasLineAndColumn(argument)) checkPosition(argument);
      } else if (argument.isRequired()) {
        throw BadRequest(
            fmt::format("{} needs the argument '{}': {}", method_, argument.name, argument.help));
      }
    }
    return std::move(checked_);
  }

 private:
  void rejectUnknown(const std::vector<Argument>& declared) const {
    std::vector<std::string> known;
    for (const Argument& argument : declared) {
      known.emplace_back(argument.name);
      if (hasLineAndColumn(argument)) known.insert(known.end(), {"line", "column"});
    }
    for (const auto& [name, value] : given_.members()) {
      if (value.isNull() || std::find(known.begin(), known.end(), name) != known.end()) continue;
      throw BadRequest(fmt::format("{} has no argument '{}'; it takes {}", method_, shortened(name, 40),
                                   known.empty() ? "none" : join(known, ", ")));
    }
  }

  void require(bool holds, std::string_view name, std::string_view expected) const {
    if (!holds) throw BadRequest(fmt::format("{}: '{}' must be {}", method_, name, expected));
  }

  Value convert(const Argument& argument, const Value& value) const {
    switch (argument.type) {
      case Type::Stage:
        if (value.has("path")) {  // a location from an earlier answer
          return fmt::format("{}:{}", pathOnDisk(value["path"].string()), value["line"].integer());
        }
        [[fallthrough]];
      case Type::Position:
      case Type::Place:
      case Type::Path:
        if (argument.need == Argument::Need::Bare && value == Value("")) return value;
        require(!value.string().empty(), argument.name, "a path");
        return pathOnDisk(value.string());
      case Type::String:
        require(value.isString(), argument.name, "a string");
        return value;
      case Type::Strings:
        require(value.isString() || allItems(value, &Value::isString), argument.name, "a list of strings");
        return value.isString() ? Value::list({value}) : value;
      case Type::Integer:
        require(value.isInteger() && value.integer() >= 0, argument.name, "a whole number, 0 or more");
        return value;
      case Type::Number: {
        const std::string text = value.isString() ? value.string() : toJson(value);
        double number = -1;
        const char* end = std::from_chars(text.data(), text.data() + text.size(), number).ptr;
        require(end == text.data() + text.size() && number >= 0 && std::isfinite(number), argument.name,
                "a number such as 1e-3, 0 or more");
        return number;
      }
      case Type::Shape: {
        const auto parsed = parseShape(value.string());
        require(parsed || allItems(value, &Value::isInteger), argument.name, "a shape, such as 2,8");
        return parsed ? Value::List(parsed->begin(), parsed->end()) : value;
      }
      case Type::Flag:
        require(value.kind() == Value::Kind::Bool, argument.name, "true or false");
        return value;
      case Type::Map:
        break;
    }
    // Lua cannot tell an empty map from an empty list.
    require(value.isMap() || value == Value::list(), argument.name, "a map");
    return value.isMap() ? value : Value::map();
  }

  void checkPosition(const Argument& argument) {
    Value numbers = given_;
    if (!given_.has("line")) {
      const std::string written = checked_[argument.name].string();
      const Place place = parsePlace(written);
      checked_.set(argument.name, place.path);
      if (place.path != written) numbers.set("line", place.line);
      if (place.column > 0) numbers.set("column", place.column);
    }
    if (argument.type == Type::Position && !numbers.has("line")) {
      throw BadRequest(
          fmt::format("{} needs a 'line' too: a position is FILE:LINE or FILE:LINE:COLUMN", method_));
    }
    for (const char* name : {"line", "column"}) {
      if (!numbers.has(name)) continue;
      require(numbers[name].integer() >= 1, name, "a whole number that counts from 1");
      checked_.set(name, numbers[name]);
    }
  }

  std::string_view method_;
  const Value& given_;
  Value checked_ = Value::map();
};

}  // namespace

Value checkArguments(std::string_view method, const std::vector<Argument>& declared, const Value& given) {
  return Checker(method, given).check(declared);
}

}  // namespace irnav

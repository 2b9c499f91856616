// A method is declared once. The RPC dispatcher, the subcommands, --help, shell completions and the reference
// page all come from this table.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "service/page.h"
#include "service/request.h"
#include "support/task.h"
#include "support/value.h"

namespace irnav {

struct Argument {
  enum class Type : uint8_t {
    Position,  // stands for `path`, `line` and optional `column`; FILE:LINE[:COL] on the command line
    Place,     // like Position, but `line` is optional too, and `path` may be a folder
    Path,      // a file or folder
    Stage,     // FILE or FILE:LINE; a folder where the method says so
    String,
    Strings,  // a list, or one string; the flag may be repeated
    Integer,  // not negative
    Shape,    // a list of integers, or text such as "2,8"
    Flag,
    Map,  // JSON on the command line
  };
  enum class Need : uint8_t {
    Optional,    // --name
    Required,    // --name
    Bare,        // --name VALUE, or --name alone for an empty value
    Positional,  // required, and without a flag
  };
  std::string_view name;
  Type type = Type::String;
  std::string_view help;
  Need need = Need::Optional;
};

// The enumerator's name in lower case.
std::string_view nameOf(Argument::Type type);

constexpr Argument kPosition = {"path", Argument::Type::Position, "a place in a dump",
                                Argument::Need::Positional};

struct Method {
  std::string_view name;
  std::string_view summary;  // one line for --help
  std::vector<Argument> arguments;
  std::string_view result;  // its form, for the reference page
  Value (*run)(Request&) = nullptr;
  // Without it, the result must be a list of locations.
  void (*render)(const Value& result, const Value& arguments, Page& page) = nullptr;
  // Whether the command exits with 1. Without it, that is when the result is an empty list.
  bool (*isNegative)(const Value& result) = nullptr;
  Task::Priority priority = Task::Priority::Query;
  // Off where the answer holds for the text that is there, whatever is missing.
  bool warnsOfGaps = true;
};

const std::vector<Method>& allMethods();

// Throws BadRequest, suggesting a similar name.
const Method& findMethod(std::string_view name);

struct Answer {
  Value result;
  Value arguments;  // as the method saw them
  std::vector<std::string> warnings;
};

// Checks the arguments and runs the method, again if a file changed under it. Blocks, so an event loop calls
// it from a worker. Throws only Error: BadRequest, Cancelled, or a plain one.
Answer call(Workspace& workspace, const Method& method, const Value& arguments, const Task& task);

void render(const Method& method, const Answer& answer, Page& page);

std::string_view version();

}  // namespace irnav

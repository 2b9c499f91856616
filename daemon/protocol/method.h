// A method is a query with a name, declared once. The RPC dispatcher, the subcommands, --help, the shell
// completions and the reference page all come from the table of methods.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "queries/common/request.h"
#include "support/writer.h"
#include "text/page.h"

namespace irnav {

namespace wire {
struct Record;
}

struct Argument {
  enum class Type : uint8_t {
    Position,  // It stands for `path`, `line` and perhaps `column`: FILE:LINE[:COL] on the command line.
    Place,     // It is a position whose `line` is optional too, and whose `path` may be a folder.
    Path,      // It is a file or a folder.
    Stage,     // It is FILE or FILE:LINE, or a folder where the method says so.
    String,
    Strings,  // It is a list, or one string. The flag may be repeated.
    Integer,  // It is not negative.
    Number,   // It is not negative, and may be text such as "1e-3".
    Shape,    // It is a list of integers, or text such as "2,8".
    Flag,
    Map,  // It is JSON on the command line.
  };
  enum class Need : uint8_t {
    Optional,    // --name
    Required,    // --name
    Bare,        // --name VALUE, or --name alone for an empty value
    Positional,  // It is required, and has no flag.
  };
  std::string_view name;
  Type type = Type::String;
  std::string_view help;
  Need need = Need::Optional;

  bool isRequired() const { return need == Need::Required || need == Need::Positional; }
};

// The enumerator's name in lower case.
std::string_view nameOf(Argument::Type type);

// A method that lists this argument may fold its text.
constexpr Argument kUnfold = {"unfold", Argument::Type::Flag,
                              "in the text, show all that repeats or is left out for length"};

// What any query gave. It still holds the struct, and makes only the form that is asked for. It may hold a
// LazyList, so use it while the Workspace and the Task of its call live.
struct Answer {
  Writable write;
  std::function<void(Page&)> toText;
  bool isNegative = false;  // The command then exits with 1.
  std::vector<std::string> warnings = {};

  Value toValue() const { return valueFrom(write); }
};

struct Method {
  std::string_view name;
  std::string_view summary;  // This is its line in --help.
  std::vector<Argument> arguments;
  std::string (*resultType)(std::vector<const wire::Record*>& mentioned) = nullptr;
  std::string_view remark;  // This is what the reference says about the result besides its keys.
  std::function<Answer(Request&, const Value& checkedArguments)> run;
  Task::Priority priority = Task::Priority::Query;
};

const std::vector<Method>& allMethods();

// Throws BadRequest, suggesting a similar name.
const Method& findMethod(std::string_view name);

// Checks the arguments and runs the method. It blocks, so an event loop calls it from a worker. It throws
// only Error, which may be a BadRequest or Cancelled.
Answer call(Workspace& workspace, const Method& method, const Value& arguments, const Task& task);

// The answer of `status`, from the result that another process sent.
Answer statusAnswer(const Value& result);

std::string_view version();

}  // namespace irnav

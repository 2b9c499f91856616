#include <fmt/format.h>
#include <unistd.h>

#include <utility>

#include "service/core_methods.h"
#include "support/error.h"
#include "support/memory.h"
#include "support/text.h"

namespace irnav {
namespace {

// Goes up whenever a client may need to tell this daemon from an older one.
constexpr int kProtocol = 1;

Value hello(Request& /*request*/) {
  Value names = Value::list();
  for (const Method& method : allMethods()) names.push(method.name);
  return Value::map({{"version", version()}, {"protocol", kProtocol}, {"methods", names}});
}

void renderHello(const Value& result, const Value& /*arguments*/, Page& page) {
  page.line().add("irnav " + result["version"].string(), TokenKind::Heading).line().add("methods:");
  for (const Value& name : result["methods"].items()) page.add(" " + name.string());
}

Value commands(Request& /*request*/) {
  Value all = Value::list();
  for (const Method& method : allMethods()) {
    Value arguments = Value::list();
    for (const Argument& argument : method.arguments) {
      const bool required =
          argument.need == Argument::Need::Required || argument.need == Argument::Need::Positional;
      arguments.push(Value::map({{"name", argument.name},
                                 {"type", nameOf(argument.type)},
                                 {"required", required},
                                 {"help", argument.help}}));
    }
    all.push(Value::map({{"name", method.name},
                         {"summary", method.summary},
                         {"arguments", arguments},
                         {"result", method.result}}));
  }
  return all;
}

void renderCommands(const Value& result, const Value& /*arguments*/, Page& page) {
  for (const Value& method : result.items()) {
    page.line().add(method["name"].string(), TokenKind::Function).padTo(16);
    for (const Value& argument : method["arguments"].items()) {
      page.add(argument["name"].string()).add(argument["required"].flag() ? " " : "? ");
    }
  }
}

Value status(Request& request) {
  const Workspace::Usage usage = request.workspace.usage();
  Value folders = Value::list();
  for (const auto& folder : usage.folders) {
    folders.push(
        Value::map({{"path", folder.path}, {"files", folder.files}, {"memory", folder.memoryBytes}}));
  }
  return Value::map({{"version", version()},
                     {"pid", getpid()},
                     {"memory", usage.memoryBytes},
                     {"memory_limit", usage.memoryLimit},
                     {"resident", residentBytes()},
                     {"scans", usage.scans},
                     {"folders", folders}});
}

void renderStatus(const Value& result, const Value& /*arguments*/, Page& page) {
  const auto bytes = [](const Value& value) { return humanBytes(value.integer()); };
  page.line().add(fmt::format("irnav {}, process {}", result["version"].string(), result["pid"].integer()),
                  TokenKind::Heading);
  page.line().add(fmt::format("memory: {} of {} in indexes, {} resident", bytes(result["memory"]),
                              bytes(result["memory_limit"]), bytes(result["resident"])));
  if (result["folders"].size() == 0) page.line().add("no folders are open");
  for (const Value& folder : result["folders"].items()) {
    page.line()
        .add(bytes(folder["memory"]), TokenKind::Number)
        .padTo(11)
        .add(counted(folder["files"].integer(), "file"));
    page.padTo(23).add(folder["path"].string(), TokenKind::Path);
  }
}

Value lineValue(const Page::Line& line) {
  Value spans = Value::list();
  size_t offset = 0;
  for (const Page::Span& span : line.spans) {
    const size_t start = std::exchange(offset, offset + span.text.size());
    if (span.kind != TokenKind::Plain) spans.push(Value::list({start, offset, nameOf(span.kind)}));
  }
  Value value = Value::map({{"text", line.text()}});
  value.set("spans", std::move(spans));
  if (!line.location.isNull()) value.set("location", line.location);
  return value;
}

Value renderAnother(Request& request) {
  const Method& method = findMethod(request["method"].string());
  if (method.run == renderAnother) throw BadRequest("render cannot render itself");
  const Answer answer = call(request.workspace, method, request["arguments"], request.task);
  Page page(request["base"].string());
  render(method, answer, page);

  Value lines = Value::list();
  for (const Page::Line& line : page.lines()) lines.push(lineValue(line));
  request.warnings = answer.warnings;
  Value result = Value::map();
  result.set("lines", request.capped(std::move(lines)));
  return std::move(result.set("warnings", Value::List(request.warnings.begin(), request.warnings.end())));
}

void renderLines(const Value& result, const Value& /*arguments*/, Page& page) {
  for (const Value& line : result["lines"].items()) page.line(line["location"]).add(line["text"].string());
}

}  // namespace

std::vector<Method> processMethods() {
  return {
      {.name = "render",
       .summary = "Another method's answer as coloured lines, for editors",
       .arguments = {{"method", Argument::Type::String, "the method to call", Argument::Need::Positional},
                     {"arguments", Argument::Type::Map, "its arguments"},
                     {"base", Argument::Type::Path, "show paths relative to this folder"}},
       .result =
           "{lines: [{text, spans: [[start, end, kind]], location}], warnings}; spans count bytes from 0",
       .run = renderAnother,
       .render = renderLines},
      {.name = "commands",
       .summary = "The arguments of every method, for completion in editors",
       .result = "[{name, summary, arguments: [{name, type, required, help}], result}]",
       .run = commands,
       .render = renderCommands},
      {.name = "status",
       .summary = "The open folders and the memory that they take",
       .result = "{version, pid, memory, memory_limit, resident, scans, folders: [{path, files, memory}]}, "
                 "in bytes",
       .run = status,
       .render = renderStatus},
      {.name = "hello",
       .summary = "The version and the methods that it has",
       .result = "{version, protocol, methods: [name]}",
       .run = hello,
       .render = renderHello},
  };
}

}  // namespace irnav

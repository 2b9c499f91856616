#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include "protocol/process.h"
#include "support/error.h"
#include "support/memory.h"
#include "support/text.h"
#include "text/narrow.h"
#include "text/table.h"

namespace irnav::wire {

Greeting hello(Request& /*request*/, const NoArguments& /*arguments*/) {
  Greeting greeting = {version()};
  for (const Method& method : allMethods()) greeting.methods.push_back(method.name);
  return greeting;
}

void writeText(const Greeting& greeting, Page& page) {
  page.line().add(heading(fmt::format("irnav {}", greeting.version)));
  page.line().add(fmt::format("methods: {}", fmt::join(greeting.methods, " ")));
}

std::vector<MethodInfo> commands(Request& /*request*/, const CommandsArguments& arguments) {
  std::vector<MethodInfo> methods;
  for (const Method& method : allMethods()) {
    MethodInfo& info = methods.emplace_back(MethodInfo{&method});
    info.type = method.resultType(info.records);
    if (!arguments.keys) info.records.clear();
  }
  return methods;
}

void writeText(const std::vector<MethodInfo>& methods, Page& page) {
  Table table;
  for (const MethodInfo& info : methods) {
    Phrase arguments;
    for (const Argument& each : info.method->arguments)
      arguments.addWord(plain(each.name).add(each.isRequired() ? "" : "?"));
    table.row({}, {{info.method->name, TokenKind::Function}, arguments});
    for (const Record* record : info.records) {
      Phrase keys(fmt::format("{}:", record->name), TokenKind::Type);
      for (const Key& key : record->keys) keys.addWord(dimmed(key.name));
      table.remark(1, keys);
    }
  }
  table.writeTo(page);
}

Status status(Request& request, const NoArguments& /*arguments*/) {
  return {request.workspace.usage(), std::string(version()), getpid(), residentBytes()};
}

void writeText(const Status& status, Page& page) {
  page.line().add(heading(fmt::format("irnav {}, process {}", status.version, status.pid)));
  page.line().add(fmt::format("memory: {} of {} in indexes, {} resident", humanBytes(status.memoryBytes),
                              humanBytes(status.memoryLimit), humanBytes(status.residentBytes)));
  if (status.folders.empty()) page.line().add("no folders are open");
  Table table;
  for (const auto& [path, files, bytes] : status.folders)
    table.row(
        {}, {{humanBytes(bytes), TokenKind::Number}, plain(counted(files, "file")), {path, TokenKind::Path}});
  table.writeTo(page);
}

Rendering render(Request& request, const RenderArguments& arguments) {
  if (arguments.method == "render") throw BadRequest("render cannot render itself");
  const Answer answer =
      call(request.workspace, findMethod(arguments.method), arguments.arguments, request.task);
  Page page(arguments.base.path);
  answer.toText(page);
  if (arguments.width > 0) page = wrapped(page, arguments.width);
  request.warnings = answer.warnings;
  return {request.capped(Listing<Page::Line>{page.lines()}), request.warnings};
}

void writeText(const Rendering& rendering, Page& page) {
  for (const Page::Line& line : rendering.lines) page.line(line.target).add(line.text());
}

}  // namespace irnav::wire

#include "frontends/lsp/context.h"

#include <fmt/format.h>

#include <algorithm>

#include "frontends/lsp/uri.h"
#include "service/method.h"
#include "support/error.h"
#include "support/text.h"

namespace irnav::lsp {
namespace {

uint32_t fromZero(int64_t fromOne) {
  return static_cast<uint32_t>(std::clamp<int64_t>(fromOne, 1, INT32_MAX) - 1);
}

uint32_t coordinate(const Value& position, std::string_view name) {
  const Value& number = position[name];
  if (!number.isInteger() || number.integer() < 0) {
    throw BadRequest(fmt::format("a position's '{}' must be a whole number, 0 or more", name));
  }
  return static_cast<uint32_t>(std::min<int64_t>(number.integer(), INT32_MAX));
}

}  // namespace

Value Context::ask(std::string_view method, const Value& arguments) {
  Answer answer = call(workspace, findMethod(method), arguments, task);
  for (std::string& warning : answer.warnings) outbox.warnings.push_back(std::move(warning));
  return std::move(answer.result);
}

Value Context::askQuietly(std::string_view method, const Value& arguments) const {
  return call(workspace, findMethod(method), arguments, task).result;
}

std::string Context::document(const Value& parameters) {
  std::string path = documentPath(parameters);
  requireSaved(path);
  return path;
}

void Context::requireSaved(const std::string& path) {
  if (const std::string reason = whyUnsaved(path); !reason.empty()) throw Error(reason);
}

std::string Context::whyUnsaved(const std::string& path) {
  const auto found = editor.buffers.find(path);
  if (found == editor.buffers.end()) return {};
  Buffer& buffer = *found->second;
  const auto file = texts_[path] = FileText::of(workspace, path, task);
  const Buffer::State state = buffer.compareWith(*file);
  if (state == Buffer::State::Outdated && !outbox.isQuiet && buffer.claimWarning()) {
    tell(Severity::Warning,
         fmt::format("{} has changed on disk, and answers follow the disk: reload it", fileName(path)));
  }
  if (state != Buffer::State::Unsaved) return {};
  return fmt::format("{} {} and must be saved or reloaded first: irnav reads dumps from the disk",
                     fileName(path), buffer.isEdited() ? "has unsaved edits" : "differs from its file");
}

Value Context::place(const Value& parameters) { return place(document(parameters), parameters["position"]); }

Value Context::place(const std::string& path, const Value& position) {
  const uint32_t line = coordinate(position, "line");
  const uint32_t unit = coordinate(position, "character");
  if (isReport(path)) return placeFromReport(path, line + 1);
  const uint32_t byte = editor.countsBytes ? unit : text(path).toBytes(line, unit);
  return Value::map({{"path", path}, {"line", line + 1}, {"column", int64_t{byte} + 1}});
}

// The node is followed only now: following it into every stage of a list would take long.
Value Context::placeFromReport(const std::string& report, uint32_t line) {
  Value target = reportTarget(report, line, task);
  if (!target.has("follows")) return target;
  Value stage = lineOf(target);
  const Value matches = ask("follow", Value(target["follows"]).set("to", stage));
  if (matches.size() == 0) return stage;
  const Value& match = matches.at(0);
  if (!outbox.isQuiet) tellIfInexact(match);
  return lineOf(match).set("column", match["column"]);
}

void Context::tellIfInexact(const Value& match) {
  const std::string& relation = match["relation"].string();
  if (relation == "same" || relation == "changed") return;
  tell(relation == "gone" || relation == "candidate" ? Severity::Warning : Severity::Information,
       fmt::format("{} in {}: {}", relation, fileName(match["path"].string()), match["evidence"].string()));
}

uint32_t Context::character(const std::string& path, int64_t line, int64_t column) {
  if (editor.countsBytes || column <= 1) return fromZero(column);
  return text(path).toUtf16(fromZero(line), fromZero(column));
}

Value Context::position(const std::string& path, int64_t line, int64_t column) {
  return Value::map({{"line", fromZero(line)}, {"character", character(path, line, column)}});
}

Value Context::endOfLine(const std::string& path, int64_t line) {
  return position(path, line, int64_t{text(path).lineBytes(fromZero(line))} + 1);
}

Value Context::linesRange(const std::string& path, int64_t first, int64_t last) {
  return rangeOf(position(path, first, 1), endOfLine(path, last));
}

Value Context::range(const Value& location) {
  const std::string& path = location["path"].string();
  const int64_t line = location["line"].integer();
  const int64_t column = location["column"].integer();
  return rangeOf(position(path, line, column), position(path, line, column + location["length"].integer()));
}

Value Context::location(const Value& location) {
  Value converted = Value::map({{"uri", uri(location["path"].string())}});
  return std::move(converted.set("range", range(location)));
}

Value Context::locations(const Value& locations) {
  Value converted = Value::list();
  for (const Value& each : locations.items()) converted.push(location(each));
  return converted;
}

std::string Context::uri(const std::string& path) const {
  const auto found = editor.buffers.find(path);
  return found == editor.buffers.end() ? uriOf(path) : found->second->uri();
}

const FileText& Context::text(const std::string& path) {
  auto& known = texts_[path];
  try {
    if (!known) known = FileText::of(workspace, path, task);
  } catch (const Cancelled&) {
    throw;
  } catch (const Error&) {  // a source file on another machine; for a dump, the service names the cause
    known = std::make_shared<const FileText>();
  }
  return *known;
}

std::string documentPath(const Value& parameters) {
  const std::string& uri = parameters["textDocument"]["uri"].string();
  if (uri.empty()) throw BadRequest("the request names no textDocument");
  const std::optional<std::string> path = pathOf(uri);
  if (!path)
    throw Error(fmt::format("irnav reads dumps from the disk: save {} to a file", shortened(uri, 200)));
  return *path;
}

Value rangeOf(Value start, Value end) {
  Value range;
  return std::move(range.set("start", std::move(start)).set("end", std::move(end)));
}

Value lineOf(const Value& place) { return Value::map({{"path", place["path"]}, {"line", place["line"]}}); }

}  // namespace irnav::lsp

#include "frontends/lsp/context.h"

#include <fmt/format.h>

#include <algorithm>

#include "frontends/lsp/uri.h"
#include "queries/follow.h"
#include "support/error.h"
#include "support/text.h"
#include "text/words.h"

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

Place Context::place(const Value& parameters) { return place(document(parameters), parameters["position"]); }

Place Context::place(const std::string& path, const Value& position) {
  const uint32_t line = coordinate(position, "line");
  const uint32_t unit = coordinate(position, "character");
  if (isReport(path)) return placeFromReport(path, line + 1);
  const uint32_t byte = editor.countsBytes ? unit : text(path).toBytes(line, unit);
  return {path, line + 1, byte + 1};
}

// The node is followed only now: following it into every stage of a list would take long.
Place Context::placeFromReport(const std::string& report, uint32_t line) {
  const auto [target, follows] = reportTarget(report, line, task);
  if (follows.path.empty()) return target;
  const Listing<MatchInfo> matches = ask(query::follow, {follows, target});
  if (matches.empty()) return target.withoutColumn();
  tellIfInexact(matches[0]);
  return {matches[0].path, matches[0].line, matches[0].column};
}

void Context::tellIfInexact(const MatchInfo& found) {
  const Relation relation = found.match.relation;
  if (relation == Relation::Same || relation == Relation::Changed) return;
  tell(relation == Relation::Gone || relation == Relation::Candidate ? Severity::Warning
                                                                     : Severity::Information,
       fmt::format("{} in {}: {}", nameOf(relation), fileName(found.path), evidenceFor(found.match)));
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

Value Context::range(const Place& start, uint32_t length) {
  return rangeOf(position(start.path, start.line, start.column),
                 position(start.path, start.line, int64_t{start.column} + length));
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
  } catch (const Error&) {  // a source file on another machine; for a dump, the query names the cause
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

}  // namespace irnav::lsp

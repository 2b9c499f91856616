#include "frontends/lsp/report_folder.h"

#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <system_error>

#include "support/error.h"
#include "support/json.h"
#include "support/line_reader.h"
#include "support/paths.h"
#include "support/text.h"

namespace irnav::lsp {
namespace {

constexpr size_t kReportsKept = 100;
constexpr size_t kTitleBytes = 120;

[[noreturn]] void fail(const std::string& path) {
  throw Error(fmt::format("cannot write the report {}: {}", path, std::generic_category().message(errno)));
}

std::string targetsPath(const std::string& report) {
  return joinPath(parentPath(report), fmt::format(".{}.targets", fileName(report)));
}

std::string makeFolder() {
  const char* temporary = std::getenv("TMPDIR");
  std::string path =
      joinPath(temporary != nullptr && temporary[0] == '/' ? temporary : "/tmp", "irnav-XXXXXX");
  if (mkdtemp(path.data()) == nullptr) fail(path);
  return path;
}

void writeFile(const std::string& path, const std::string& text) {
  std::FILE* file = std::fopen(path.c_str(), "we");
  if (file == nullptr) fail(path);
  const bool written = std::fwrite(text.data(), 1, text.size(), file) == text.size();
  if (std::fclose(file) != 0 || !written) fail(path);
}

Place storedPlace(const Value& triple) {
  if (triple.at(0).string().empty()) return {};
  return {pathOnDisk(triple.at(0).string()), static_cast<uint32_t>(triple.at(1).integer()),
          static_cast<uint32_t>(triple.at(2).integer())};
}

}  // namespace

ReportFolder::~ReportFolder() {
  while (!reports_.empty()) removeOldest();
  if (!path_.empty()) rmdir(path_.c_str());
}

std::string ReportFolder::write(std::string_view title, const Page& page, const Place& follows) {
  const auto triple = [](const Place& place) { return Value::list({place.path, place.line, place.column}); };
  std::string targets;
  for (const Page::Line& line : page.lines())
    targets +=
        toJson(Value::list({triple(line.target), triple(line.target.path.empty() ? Place() : follows)})) +
        "\n";
  const std::scoped_lock lock(mutex_);
  if (path_.empty() || !stampOf(path_)) path_ = makeFolder();
  if (reports_.size() == kReportsKept) removeOldest();
  // Never the same name twice: an editor would go on showing what it has loaded.
  const std::string name = fmt::format("{}-{}.irnav", ++written_, shortened(printable(title), kTitleBytes));
  const std::string& report = reports_.emplace_back(joinPath(path_, name));
  writeFile(report, page.text());
  writeFile(targetsPath(report), targets);
  return report;
}

void ReportFolder::removeOldest() {
  unlink(reports_.front().c_str());
  unlink(targetsPath(reports_.front()).c_str());
  reports_.pop_front();
}

bool isReport(std::string_view path) { return path.ends_with(".irnav"); }

ReportTarget reportTarget(const std::string& report, uint32_t line, const Task& task) {
  LineReader reader(Source::open(targetsPath(report)), task);
  for (Line each; reader.next(each);) {
    if (each.number != line) continue;
    const Value both = parseJson(each.text);
    return {storedPlace(both.at(0)), storedPlace(both.at(1))};
  }
  return {};
}

}  // namespace irnav::lsp

#include "testing/testing.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "protocol/method.h"
#include "support/error.h"
#include "support/paths.h"

namespace irnav::testing {
namespace {

Workspace& sharedWorkspace() {
  static Workspace workspace;
  return workspace;
}

std::string below(const std::string& folder, std::string_view relative) {
  return absolutePath(joinPath(folder, relative));
}

std::string requireVariable(const char* name) {
  const char* value = std::getenv(name);
  if (value == nullptr)
    throw Error(fmt::format("this test needs the corpus: set {}, or use scripts/test", name));
  return value;
}

}  // namespace

TempFolder::TempFolder() : path_(std::filesystem::temp_directory_path() / "irnav-test-XXXXXX") {
  if (mkdtemp(path_.data()) == nullptr) throwFileError(path_, errno);
}

TempFolder::~TempFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::string TempFolder::path(std::string_view name) const { return joinPath(path_, name); }

std::string TempFolder::write(std::string_view name, std::string_view text) const {
  std::string file = path(name);
  std::filesystem::create_directories(parentPath(file));
  if (!(std::ofstream(file, std::ios::binary) << text)) throwFileError(file, errno);
  return file;
}

Fixture::Fixture(std::string_view text) {
  constexpr std::string_view kOpen = "«";
  constexpr std::string_view kClose = "»";
  consume(text, "\n");
  if (text.ends_with('\n')) text.remove_suffix(1);
  std::map<std::string, std::string> files;
  std::string name = "00_stage_0000.ir";
  int number = 0;
  for (std::string_view line : split(text, '\n')) {
    if (consume(line, "//- ")) {
      name = line;
      files[name].clear();
      number = 0;
      continue;
    }
    ++number;
    std::string plain;
    for (size_t open = 0; (open = line.find(kOpen)) != std::string_view::npos;) {
      plain += line.substr(0, open);
      line.remove_prefix(open + kOpen.size());
      const size_t close = line.find(kClose);
      markers_[std::string(line.substr(0, close))].push_back(
          position(path(name), number, static_cast<int>(plain.size()) + 1));
      line.remove_prefix(close + kClose.size());
    }
    files[name].append(plain).append(line).append("\n");
  }
  for (const auto& [file, content] : files) write(file, content);
}

Value Fixture::at(const std::string& marker) const { return markers_.at(marker).front(); }

std::vector<std::string> Fixture::places(const std::string& marker) const {
  const auto found = markers_.find(marker);
  return found == markers_.end() ? std::vector<std::string>() : placesOf(found->second);
}

Value ask(std::string_view method, const Value& arguments) {
  return ask(sharedWorkspace(), method, arguments);
}

Value ask(Workspace& workspace, std::string_view method, const Value& arguments) {
  return call(workspace, findMethod(method), arguments, Task()).toValue();
}

std::string askForText(std::string_view method, const Value& arguments, const std::string& baseFolder) {
  Page page(baseFolder);
  call(sharedWorkspace(), findMethod(method), arguments, Task()).toText(page);
  return page.text();
}

std::string warningsOf(std::string_view method, const Value& arguments) {
  Workspace workspace;
  return join(call(workspace, findMethod(method), arguments, Task()).warnings, "\n");
}

std::string errorOf(std::string_view method, const Value& arguments) {
  try {
    ask(method, arguments);
  } catch (const Error& error) {
    return error.what();
  }
  return {};
}

Value position(const std::string& path, int line, int column) {
  Value result = Value::map({{"path", path}, {"line", line}});
  if (column > 0) result.set("column", column);
  return result;
}

std::vector<std::string> placesOf(const Value& locations) {
  std::vector<std::string> places;
  for (const Value& each : locations.items()) {
    places.push_back(fmt::format("{}:{}:{}", fileName(each["path"].string()), each["line"].integer(),
                                 each["column"].integer()));
  }
  return places;
}

std::vector<int> linesOf(const Value& locations) {
  std::vector<int> lines;
  for (const Value& each : locations.items()) lines.push_back(static_cast<int>(each["line"].integer()));
  return lines;
}

std::string readFile(const std::string& path) {
  std::string text(std::filesystem::file_size(path), '\0');
  std::ifstream(path, std::ios::binary).read(text.data(), static_cast<std::streamsize>(text.size()));
  return text;
}

std::vector<std::string> filesUnder(const std::string& folder) {
  std::vector<std::string> files;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
    if (entry.is_regular_file()) files.push_back(entry.path());
  }
  std::sort(files.begin(), files.end());
  return files;
}

// The test programs are in build/test; not compiling paths in lets checkouts share a compiler cache.
std::string programPath() {
  return std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path() / "irnav";
}

std::string sourcePath(std::string_view relative) {
  return below(readFile(joinPath(parentPath(programPath()), "test/checkout.txt")), relative);
}

std::string example(std::string_view relative) {
  return below(joinPath(parentPath(programPath()), "examples"), relative);
}

std::string corpusRun(std::string_view relative) { return below(requireVariable("IRNAV_RUNS"), relative); }

std::string publicSample(std::string_view relative) {
  return below(requireVariable("IRNAV_SHARED") + "/corpus/public", relative);
}

}  // namespace irnav::testing

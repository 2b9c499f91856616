#include "frontends/setup/helix.h"

#include <fmt/format.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <optional>

#include "frontends/setup/helix_languages.h"
#include "support/error.h"
#include "support/paths.h"
#include "support/text.h"

namespace irnav {
namespace {

namespace fs = std::filesystem;

struct Query {
  std::string_view name;
  std::string_view text;
};

constexpr std::string_view kHighlights =
#include "helix_highlights.inc"
    ;
constexpr std::string_view kLocals =
#include "helix_locals.inc"
    ;
constexpr std::string_view kTextObjects =
#include "helix_textobjects.inc"
    ;
constexpr std::array kQueries = {Query{"highlights.scm", kHighlights}, Query{"locals.scm", kLocals},
                                 Query{"textobjects.scm", kTextObjects}};

std::string_view environment(const char* name) {
  const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): no other thread runs
  return value == nullptr ? "" : value;
}

std::string helixFolder() {
  const std::string_view config = environment("XDG_CONFIG_HOME");
  if (config.starts_with('/')) return joinPath(config, "helix");
  const std::string_view home = environment("HOME");
  return home.empty() ? "" : joinPath(home, ".config/helix");
}

std::string findParser(const fs::path& program) {
  const fs::path built = program.parent_path() / "parser/mindir.so";
  return stampOf(built) ? built : program.parent_path().parent_path() / "lib/irnav/parser/mindir.so";
}

// The bare name where PATH leads to this program, since that survives an upgrade into another folder.
std::string commandFor(const fs::path& program) {
  for (const std::string_view folder : split(environment("PATH"), ':')) {
    const std::string candidate = joinPath(folder, "irnav");
    if (!folder.starts_with('/') || access(candidate.c_str(), X_OK) != 0) continue;
    std::error_code ignored;
    return fs::equivalent(candidate, program, ignored) ? "irnav" : program.string();
  }
  return program;
}

std::optional<std::string> readIfPresent(const std::string& path) {
  const auto stamp = stampOf(path);
  if (!stamp && errno == ENOENT) return std::nullopt;
  if (stamp && !stamp->isFile()) throw Error(path + " is not a regular file; nothing was changed");
  std::ifstream file(path, std::ios::binary);
  if (!file) throwFileError(path, errno);
  return std::string(std::istreambuf_iterator<char>(file), {});
}

// By renaming, because a running Helix has the parser mapped, and a full disk must not cut a file short.
// A symbolic link into someone's dotfiles stays one.
void replaceFile(const std::string& path, std::string_view content) {
  fs::create_directories(fs::path(path).parent_path());
  const fs::path target = fs::weakly_canonical(path);
  const std::string draft = fmt::format("{}.{}.tmp", target.string(), getpid());
  std::ofstream file(draft, std::ios::binary);
  if (file && fs::exists(target)) fs::permissions(draft, fs::status(target).permissions());
  file << content;
  file.close();
  if (!file) {
    const std::error_code cause(errno, std::generic_category());
    unlink(draft.c_str());
    throw fs::filesystem_error("write", path, cause);
  }
  fs::rename(draft, target);
}

struct File {
  std::string name;  // within the configuration folder
  std::string content;
  std::optional<std::string> old;
  bool needsBackup = false;  // whether the old content may be the user's work
};

std::vector<File> runtimeFiles(const HelixSetup& setup) {
  const auto parser = readIfPresent(setup.parser);
  if (!parser) throw Error("the parser is missing: " + setup.parser + "; build or install irnav again");
  std::vector<File> files = {{.name = "runtime/grammars/mindir.so", .content = *parser}};
  for (const Query& query : kQueries) {
    files.push_back({.name = joinPath("runtime/queries/mindir", query.name),
                     .content = std::string(query.text),
                     .needsBackup = true});
  }
  for (File& file : files) file.old = readIfPresent(joinPath(setup.configFolder, file.name));
  return files;
}

// A name that is still free, or that holds this content already.
std::string backupName(const HelixSetup& setup, const File& file) {
  for (int number = 1;; ++number) {
    std::string name = fmt::format("{}.~{}~", file.name, number);
    const auto taken = readIfPresent(joinPath(setup.configFolder, name));
    if (!taken || taken == file.old) return name;
  }
}

std::string install(const HelixSetup& setup, const File& file) {
  if (file.old == file.content) return "  unchanged  " + file.name;
  const std::string path = joinPath(setup.configFolder, file.name);
  const std::string backup = file.old && file.needsBackup ? backupName(setup, file) : "";
  try {
    if (!setup.dryRun && !backup.empty()) {
      fs::copy_file(path, joinPath(setup.configFolder, backup), fs::copy_options::skip_existing);
    }
    if (!setup.dryRun) replaceFile(path, file.content);
  } catch (const fs::filesystem_error& error) {
    throw Error(fmt::format("cannot write {}: {}", path, error.code().message()));
  }
  return fmt::format("  {}    {}{}", file.old ? "updated" : "created", file.name,
                     backup.empty() ? "" : fmt::format(" (the old one is {})", fileName(backup)));
}

}  // namespace

HelixSetup defaultHelixSetup() {
  std::error_code error;
  const fs::path program = fs::read_symlink("/proc/self/exe", error);
  if (error) throw Error("cannot find this program's own folder: /proc/self/exe: " + error.message());
  return {.configFolder = helixFolder(), .parser = findParser(program), .command = commandFor(program)};
}

std::vector<std::string> setUpHelix(const HelixSetup& setup) {
  if (setup.configFolder.empty()) throw Error("HOME is not set: name Helix's folder with --config-dir");
  const std::string path = joinPath(setup.configFolder, "languages.toml");
  const auto old = readIfPresent(path);
  const HelixLanguages languages = withIrnav(old.value_or(""), path, setup.command);
  std::vector<File> files = runtimeFiles(setup);
  files.push_back({.name = "languages.toml", .content = languages.text, .old = old, .needsBackup = true});

  std::vector<std::string> report = {fmt::format("In {}:", setup.configFolder)};
  bool changed = false;
  for (const File& file : files) {
    report.push_back(install(setup, file));
    changed = changed || file.old != file.content;
  }
  for (const std::string& change : languages.changes) report.push_back("               " + change);
  for (const std::string& entry : languages.kept) report.push_back("               kept " + entry);

  if (setup.dryRun) {
    report.emplace_back("This was a dry run: nothing was written.");
  } else if (changed) {
    report.emplace_back(
        "Restart Helix. In a dump: gd definition, gr references, gi next stage, gD previous stage.");
  } else {
    report.emplace_back("Helix was already set up.");
  }
  return report;
}

}  // namespace irnav

#include "frontends/setup/helix_languages.h"

#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>
#include <array>
#include <sstream>

#include "support/error.h"
#include "support/text.h"

namespace irnav {
namespace {

constexpr std::string_view kEntries =
#include "helix_languages.inc"
    ;
constexpr std::string_view kBegin = "# >>> irnav";
constexpr std::string_view kEnd = "# <<< irnav";
constexpr std::string_view kNotice =
    ": `irnav setup helix` rewrites this block. To change an entry, move it out.\n";
constexpr std::array kLanguages = {"mindir", "mlir", "irnav-report"};

toml::table parse(std::string_view text, const std::string& path, std::string_view problem) {
  try {
    return toml::parse(text);
  } catch (const toml::parse_error& error) {
    throw Error(fmt::format("{}:{}: {} ({}); nothing was changed", path, error.source().begin.line, problem,
                            error.description()));
  }
}

// Helix merges entries of one name, and the last has its way.
const toml::table* findLanguage(const toml::table& settings, std::string_view name) {
  const toml::table* found = nullptr;
  if (const toml::array* languages = settings["language"].as_array()) {
    for (const toml::node& language : *languages) {
      if (language.is_table() && (*language.as_table())["name"] == name) found = language.as_table();
    }
  }
  return found;
}

bool listsIrnav(const toml::array& servers) {
  return std::any_of(servers.begin(), servers.end(), [](const toml::node& server) {
    return server.value_or(std::string_view()) == "irnav" || server.at_path("name") == "irnav";
  });
}

// The parser counts lines and code points from 1, after any byte order mark.
size_t offsetOf(std::string_view text, toml::source_position position) {
  size_t offset = text.starts_with("\xEF\xBB\xBF") ? 3 : 0;
  for (uint32_t line = 1; line < position.line; ++line) offset = text.find('\n', offset) + 1;
  for (uint32_t column = 1; column < position.column; ++column) offset += utf8Length(text.substr(offset));
  return offset;
}

// Last, so that the user's server stays the one that Helix prefers.
bool addServer(std::string& text, const toml::table& language) {
  const toml::array* servers = language["language-servers"].as_array();
  if (servers == nullptr) {
    text.insert(
        offsetOf(text, language["name"].node()->source().end),
        language.is_inline() ? R"(, language-servers = ["irnav"])" : "\nlanguage-servers = [\"irnav\"]");
  } else if (servers->empty()) {
    text.insert(offsetOf(text, servers->source().begin) + 1, R"("irnav")");
  } else if (!listsIrnav(*servers)) {
    text.insert(offsetOf(text, servers->back().source().end), R"(, "irnav")");
  } else {
    return false;
  }
  return true;
}

// Undoes addServer. An entry that lists the server in another way is the user's own, and stays.
void removeServer(std::string& text, const toml::table& language) {
  const toml::array* servers = language["language-servers"].as_array();
  if (servers == nullptr || servers->empty() || servers->back().value_or(std::string_view()) != "irnav")
    return;
  const size_t end = offsetOf(text, servers->back().source().end);
  // An empty list would turn off the servers that Helix itself has for the language.
  for (const std::string_view added :
       {"\nlanguage-servers = [\"irnav\"]", R"(, language-servers = ["irnav"])"}) {
    if (std::string_view(text).substr(0, end + 1).ends_with(added)) {
      text.erase(end + 1 - added.size(), added.size());
      return;
    }
  }
  constexpr std::string_view kLast = R"(, "irnav")";
  if (std::string_view(text).substr(0, end).ends_with(kLast)) text.erase(end - kLast.size(), kLast.size());
}

struct Block {
  size_t begin = 0;
  size_t size = 0;  // 0 at the end of a text that has none
};

size_t findLine(std::string_view text, std::string_view start, size_t from) {
  size_t at = text.find(start, from);
  while (at != std::string_view::npos && at > 0 && text[at - 1] != '\n') at = text.find(start, at + 1);
  return at;
}

Block findBlock(std::string_view text, const std::string& path) {
  const size_t begin = findLine(text, kBegin, 0);
  if (begin == std::string_view::npos) return {text.size(), 0};
  const size_t end = findLine(text, kEnd, begin);
  if (end == std::string_view::npos) {
    throw Error(fmt::format(R"({} has the line "{}" but not "{}"; nothing was changed)", path, kBegin, kEnd));
  }
  return {begin, std::min(text.find('\n', end), text.size() - 1) + 1 - begin};
}

// The user's part alone. Our block's lines stay as blank ones, so that positions hold for the whole text.
toml::table parseUsersPart(std::string text, const std::string& path) {
  const Block block = findBlock(text, path);
  for (size_t i = block.begin; i < block.begin + block.size; ++i) {
    if (text[i] != '\n') text[i] = ' ';
  }
  return parse(text, path, "not valid TOML");
}

std::string tomlString(std::string_view text) {
  std::ostringstream stream;
  stream << toml::toml_formatter(toml::value<std::string>(std::string(text)),
                                 toml::format_flags::allow_unicode_strings);
  return stream.str();
}

// One entry for each paragraph of editors/helix/languages.toml.
std::vector<std::string> ourEntries(std::string_view command) {
  std::string rest(kEntries);
  constexpr std::string_view kCommand = R"(command = "irnav")";
  rest.replace(rest.find(kCommand), kCommand.size(), "command = " + tomlString(command));
  std::vector<std::string> entries;
  for (size_t gap = 0; (gap = rest.find("\n\n")) != std::string::npos; rest.erase(0, gap + 2)) {
    entries.push_back(rest.substr(0, gap + 1));
  }
  entries.push_back(rest);
  return entries;
}

// Helix merges the two entries, and the user's keys must win whichever comes first.
std::string withoutKeysOf(const toml::table& users, std::string_view entry) {
  std::string result;
  bool wanted = true;
  for (const std::string_view line : split(trimRight(entry), '\n')) {
    const std::string_view key = line.substr(0, line.find(' '));
    if (isLetter(line.front())) wanted = key == "name" || !users.contains(key);
    if (wanted) result.append(line).push_back('\n');
  }
  return result;
}

std::string makeBlock(const toml::table& users, std::string_view command, std::string_view oldBlock,
                      HelixLanguages& result) {
  std::vector<std::string> wanted;
  for (std::string& entry : ourEntries(command)) {
    const std::string language = toml::parse(entry)["language"][0]["name"].value_or("");
    const std::string what = language.empty() ? "language server irnav" : "language " + language;
    const toml::table* own =
        language.empty() ? users["language-server"]["irnav"].as_table() : findLanguage(users, language);
    if (own != nullptr) {
      result.kept.push_back("your own entry for the " + what);
      if (language.empty() || (own->contains("scope") && own->contains("file-types"))) continue;
      entry = withoutKeysOf(*own, entry);
    }
    wanted.push_back(entry);
    if (!contains(oldBlock, entry))
      result.changes.push_back((oldBlock.empty() ? "added the " : "rewrote the ") + what);
  }
  if (wanted.empty()) return {};
  return fmt::format("{}{}{}{}\n", kBegin, kNotice, join(wanted, "\n"), kEnd);
}

}  // namespace

HelixLanguages withIrnav(std::string_view text, const std::string& path, std::string_view command) {
  HelixLanguages result{.text = std::string(text)};
  for (const char* name : kLanguages) {
    const toml::table users = parseUsersPart(result.text, path);
    const toml::table* language = findLanguage(users, name);
    if (language != nullptr && addServer(result.text, *language)) {
      result.changes.push_back(fmt::format("added irnav to the language servers of your {} entry", name));
    }
  }

  const Block old = findBlock(result.text, path);
  const std::string oldBlock = result.text.substr(old.begin, old.size);
  std::string block = makeBlock(parseUsersPart(result.text, path), command, oldBlock, result);
  if (block != oldBlock && result.changes.empty()) result.changes.emplace_back("rewrote irnav's block");
  if (oldBlock.empty() && !block.empty() && !text.empty())
    block.insert(0, text.ends_with('\n') ? "\n" : "\n\n");
  result.text.replace(old.begin, old.size, block);

  parse(result.text, path, "irnav's entries do not fit this file's layout, so add them by hand");
  return result;
}

std::string withoutIrnav(std::string_view text, const std::string& path) {
  std::string rest(text);
  const Block block = findBlock(rest, path);
  if (block.size == 0) return rest;
  const size_t gap = text.substr(0, block.begin).ends_with("\n\n") ? 1 : 0;
  rest.erase(block.begin - gap, block.size + gap);
  for (const char* name : kLanguages) {
    const toml::table users = parseUsersPart(rest, path);
    const toml::table* language = findLanguage(users, name);
    if (language != nullptr && !users["language-server"]["irnav"]) removeServer(rest, *language);
  }
  return rest;
}

}  // namespace irnav

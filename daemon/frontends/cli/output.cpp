#include "frontends/cli/output.h"

#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>

#include "frontends/cli/command.h"
#include "frontends/cli/pager.h"
#include "support/error.h"
#include "support/json.h"
#include "support/paths.h"
#include "support/text.h"

namespace irnav {
namespace {

constexpr size_t kFewScreens = 200;

// Only the terminal's own sixteen colours, so that light and dark themes both stay readable.
std::string_view styleOf(TokenKind kind) {
  switch (kind) {
    case TokenKind::Plain:
    case TokenKind::Variable:
      return "";
    case TokenKind::Parameter:
    case TokenKind::Property:
      return "3";
    case TokenKind::Function:
      return "1;34";
    case TokenKind::Keyword:
    case TokenKind::Path:
      return "35";
    case TokenKind::Type:
    case TokenKind::Constant:
    case TokenKind::Changed:
      return "33";
    case TokenKind::Number:
      return "36";
    case TokenKind::String:
    case TokenKind::Namespace:
    case TokenKind::Added:
      return "32";
    case TokenKind::Comment:
      return "2";
    case TokenKind::Error:
      return "1;31";
    case TokenKind::Warning:
      return "1;33";
    case TokenKind::Heading:
      return "1";
    case TokenKind::Removed:
      return "31";
  }
  return "";
}

std::string_view variable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

bool wantsColour(const std::string& choice) {
  if (choice == "always" || choice == "never") return choice == "always";
  if (!choice.empty() && choice != "auto") throw BadRequest("--color must be auto, always or never");
  return isatty(STDOUT_FILENO) != 0 && variable("NO_COLOR").empty() && variable("TERM") != "dumb";
}

std::string coloured(const Page& page) {
  std::string text;
  for (const Page::Line& line : page.lines()) {
    for (const auto& [span, kind] : line.spans()) {
      text += styleOf(kind).empty() ? span : fmt::format("\x1B[{}m{}\x1B[0m", styleOf(kind), span);
    }
    text += '\n';
  }
  return text;
}

std::string withPlaces(const Page& page) {
  std::string text;
  for (const Page::Line& line : page.lines()) {
    const auto& [path, number, column] = line.target;
    if (!path.empty())
      text += fmt::format("{}:{}:{}", printable(path), std::max(number, 1U), std::max(column, 1U));
    text += "\t" + line.text() + "\n";
  }
  return text;
}

std::string workingFolder() {
  try {
    return absolutePath(".");
  } catch (const Error&) {
    return {};
  }
}

bool isOutputAFile() {
  struct stat status = {};
  return fstat(STDOUT_FILENO, &status) == 0 && S_ISREG(status.st_mode);
}

void write(std::string_view text) {
  const bool written =
      std::fwrite(text.data(), 1, text.size(), stdout) == text.size() && std::fflush(stdout) == 0;
  if (!written && errno != EPIPE) {
    throw Error("cannot write the answer: " + lowerCase(std::generic_category().message(errno)));
  }
}

}  // namespace

int printAnswer(const Answer& answer, const Value& arguments, ProgressLine* progress) {
  const bool colour = wantsColour(arguments[kColourOption.name].string());
  const auto wipeProgress = [&] {
    if (progress != nullptr) progress->wipe();
  };
  if (arguments[kJsonFlag.name].flag()) {
    writeJson(answer.write, [&, toFile = isOutputAFile()](std::string_view bytes) {
      if (!toFile) wipeProgress();
      write(bytes);
    });
    wipeProgress();
    write("\n");
  } else {
    Page page(workingFolder());
    page.room = kFewScreens;
    answer.toText(page);
    const std::string text = arguments[kPlacesFlag.name].flag() ? withPlaces(page)
                             : colour                           ? coloured(page)
                                                                : page.text();
    wipeProgress();
    const bool wantsPager =
        !arguments[kNoPagerFlag.name].flag() && variable("TERM") != "dumb" && overflowsTerminal(page);
    if (!wantsPager || !showInPager(text)) write(text);
    if (answer.isNegative && page.lines().empty()) printMessage("nothing found");
  }
  for (const std::string& warning : answer.warnings) printMessage("warning: " + warning);
  return answer.isNegative ? kExitNothing : kExitAnswer;
}

void printMessage(std::string_view message) {
  std::fputs(("irnav: " + printable(message) + "\n").c_str(), stderr);
}

}  // namespace irnav

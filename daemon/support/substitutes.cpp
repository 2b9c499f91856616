#include "support/substitutes.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <vector>

#include "support/stray_characters.h"
#include "support/text.h"

namespace irnav {
namespace {

// One alone may be meant as it stands.
constexpr size_t kFewestSubstitutes = 2;

struct Lookalike {
  std::string_view plain;
  std::vector<std::string_view> spellings;
};

const std::vector<Lookalike>& knownLookalikes() {
  static const std::vector<Lookalike> kKnown = {
      {"\"", {"“", "”", "„"}},
      {"'", {"‘", "’"}},
      {"->", {"→", "⟶", "➔", "–>"}},
      {"-----", {"—–"}},
      {"-", {"‐", "‑", "−", "–"}},
      {"--", {"—"}},
      {"fi", {"ﬁ"}},
      {"fl", {"ﬂ"}},
      {"ff", {"ﬀ"}},
      {":", {"："}},
      {",", {"，"}},
      {"(", {"（"}},
      {")", {"）"}},
  };
  return kKnown;
}

// The first bytes of all the spellings above.
bool mayStartLookalike(char c) { return c == '\xE2' || c == '\xEF'; }

bool hasReplacedPlain(const Lookalike& lookalike, std::string_view text) {
  if (contains(text, lookalike.plain)) return false;
  size_t count = 0;
  for (const std::string_view spelling : lookalike.spellings) {
    for (size_t at = text.find(spelling); at != std::string_view::npos; at = text.find(spelling, at + 1)) {
      if (isInQuotedProgram(text, at)) {
        at = std::min(text.find('\n', at), text.size());
      } else if (++count == kFewestSubstitutes) {
        return true;
      }
    }
  }
  return false;
}

std::vector<const Lookalike*> lookalikesIn(std::string_view text) {
  std::vector<const Lookalike*> found;
  if (!contains(text, "\xE2") && !contains(text, "\xEF")) return found;
  for (const Lookalike& each : knownLookalikes()) {
    if (hasReplacedPlain(each, text)) found.push_back(&each);
  }
  return found;
}

std::pair<std::string_view, std::string_view> spellingAndPlainAt(std::string_view text,
                                                                 const std::vector<const Lookalike*>& among) {
  for (const Lookalike* each : among) {
    for (const std::string_view spelling : each->spellings) {
      if (text.starts_with(spelling)) return {spelling, each->plain};
    }
  }
  return {};
}

bool isPunctuation(char c) { return std::ispunct(static_cast<unsigned char>(c)) != 0; }

// The position of the next backslash that has a character after it, or the end of the text.
size_t nextBackslash(std::string_view text, size_t from) {
  const size_t at = text.find('\\', from);
  return at != std::string_view::npos && at + 1 < text.size() ? at : text.size();
}

}  // namespace

bool hasBackslashEscapes(std::string_view text) {
  // Stars are no evidence: a text may have none but those of a regular expression that it quotes.
  constexpr std::string_view kMarks = "_[<#";
  std::array<size_t, kMarks.size()> escaped{};
  size_t beforeLetters = 0;  // as in a Windows path, whose folders may start with an underscore too
  for (size_t at = nextBackslash(text, 0); at < text.size(); at = nextBackslash(text, at + 2)) {
    if (const size_t mark = kMarks.find(text[at + 1]); mark != std::string_view::npos) ++escaped[mark];
    if (isLetter(text[at + 1])) ++beforeLetters;
  }
  for (size_t mark = 0; mark < kMarks.size(); ++mark) {
    if (escaped[mark] >= kFewestSubstitutes && escaped[mark] > beforeLetters &&
        2 * escaped[mark] > static_cast<size_t>(std::ranges::count(text, kMarks[mark])))
      return true;
  }
  return false;
}

Rewrite withoutBackslashEscapes(std::string_view text) {
  Rewrite rewrite(text);
  size_t kept = 0;
  for (size_t at = nextBackslash(text, 0); at < text.size(); at = nextBackslash(text, at + 2)) {
    if (!isPunctuation(text[at + 1])) continue;
    rewrite.keep(text.substr(kept, at - kept));
    kept = at + 1;
  }
  rewrite.keep(text.substr(kept));
  return rewrite;
}

bool hasLookalikes(std::string_view text) { return !lookalikesIn(text).empty(); }

Rewrite withoutLookalikes(std::string_view text) {
  const std::vector<const Lookalike*> found = lookalikesIn(text);
  Rewrite rewrite(text);
  size_t kept = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    if (!mayStartLookalike(text[at])) continue;
    const auto [spelling, plain] = spellingAndPlainAt(text.substr(at), found);
    if (spelling.empty()) continue;
    rewrite.keep(text.substr(kept, at - kept));
    rewrite.put(plain, text.substr(at));
    kept = at + spelling.size();
  }
  rewrite.keep(text.substr(kept));
  return rewrite;
}

}  // namespace irnav

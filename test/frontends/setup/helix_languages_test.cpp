#include "frontends/setup/helix_languages.h"

#include "support/error.h"
#include "testing/testing.h"

namespace irnav::testing {
namespace {

using Strings = std::vector<std::string>;

HelixLanguages extend(std::string_view text, std::string_view command = "irnav") {
  HelixLanguages once = withIrnav(text, "languages.toml", command);
  const HelixLanguages twice = withIrnav(once.text, "languages.toml", command);
  CHECK(twice.text == once.text);
  CHECK(twice.changes.empty());
  return once;
}

std::string refusalOf(std::string_view text) {
  try {
    withIrnav(text, "languages.toml", "irnav");
  } catch (const Error& error) {
    return error.what();
  }
  return "";
}

TEST_CASE("an empty languages.toml gets the server and the languages") {
  CHECK(extend("").changes == Strings{"added the language server irnav", "added the language mindir",
                                      "added the language mlir", "added the language irnav-report"});
}

TEST_CASE("the user's text stays byte for byte") {
  const std::string text = GENERATE("# mine\n[[language]]\nname   = 'rust'  # 网络\n", "# no last newline",
                                    "\xEF\xBB\xBF[language-server.x]\r\ncommand = \"x\"\r\n");
  const std::string extended = extend(text).text;
  CHECK(extended.starts_with(text));
  CHECK(contains(extended, "\n[language-server.irnav]\n"));
}

TEST_CASE("irnav joins the servers of the user's own entry, after them") {
  const auto [before, after] = GENERATE(table<std::string, std::string>({
      {R"(language-servers = ["网络"] # c)", R"(language-servers = ["网络", "irnav"] # c)"},
      {"language-servers = [\n  'a',\n]", "language-servers = [\n  'a', \"irnav\",\n]"},
      {R"(language-servers = [{ name = "a" }])", R"(language-servers = [{ name = "a" }, "irnav"])"},
      {"language-servers = []", R"(language-servers = ["irnav"])"},
      {R"(language-servers = [{ name = "irnav" }])", R"(language-servers = [{ name = "irnav" }])"},
      {"scope = 'x'", "language-servers = [\"irnav\"]\nscope = 'x'"},
  }));
  const std::string entry = "[[language]]\nname = \"mlir\"\n";
  const HelixLanguages result = extend(entry + before + "\n");
  CHECK(result.text.starts_with(entry + after + "\n"));
  CHECK(result.kept == Strings{"your own entry for the language mlir"});
  if (!contains(before, "[]")) CHECK(withoutIrnav(result.text, "languages.toml") == entry + before + "\n");
}

TEST_CASE("a whole entry of the user's stands in for ours") {
  CHECK_FALSE(
      contains(extend("[[language]]\nname = 'mlir'\nscope = 'x'\nfile-types = []\n").text, "source.mlir"));
}

TEST_CASE("a mindir entry that only adjusts a setting still gets its file types") {
  const std::string text = extend("[[language]]\nname = \"mindir\"\nindent = {}\n").text;
  CHECK_FALSE(contains(text, "tab-width"));
  CHECK(contains(text, "scope = \"source.mindir\""));
  CHECK(contains(text, "analyze_fail*.dat"));
}

TEST_CASE("a second run rewrites only irnav's block, wherever it stands") {
  const std::string old = extend("# before\n").text + "[language-server.x]\ncommand = 'x'\n";
  const HelixLanguages moved = extend(old, R"(/a "b"/irnav)");
  CHECK(moved.changes == Strings{"rewrote the language server irnav"});
  CHECK(contains(moved.text, R"(command = "/a \"b\"/irnav")"));
  CHECK(extend(moved.text).text == old);
}

TEST_CASE("a file that cannot be extended is refused with its place") {
  CHECK(refusalOf("a = 1\n[[language\n").starts_with("languages.toml:2: not valid TOML"));
  CHECK(contains(refusalOf("# >>> irnav\na = 1\n"), "but not \"# <<< irnav\""));
  CHECK(contains(refusalOf("language = [{ name = 'rust' }]\n"), "add them by hand"));
}

}  // namespace
}  // namespace irnav::testing

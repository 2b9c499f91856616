#include "frontends/setup/editors.h"

#include <filesystem>

#include "support/error.h"
#include "testing/testing.h"

namespace irnav::testing {
namespace {

namespace fs = std::filesystem;

struct EditorHome : TempFolder {
  SetupRequest request = {.editor = "helix", .folder = path("editor"), .program = write("irnav", "")};

  std::string run() const { return join(setUpEditor(request), "\n"); }
  std::string undo() const {
    SetupRequest back = request;
    back.undo = true;
    return join(setUpEditor(back), "\n");
  }
};

TEST_CASE("setup gives Helix the parser and the queries, and then has nothing to do") {
  const EditorHome home;
  CHECK(contains(home.run(), "created    runtime/grammars/mindir.so"));
  CHECK(readFile(home.path("editor/runtime/grammars/mindir.so")).starts_with("\177ELF"));
  for (const std::string& query : filesUnder(sourcePath("queries/helix"))) {
    const std::string name = fs::path(query).filename();
    CHECK(readFile(home.path("editor/runtime/queries/mindir/" + name)) == readFile(query));
  }
  const auto files = filesUnder(home.path());
  CHECK(home.run().ends_with("Helix was already set up."));
  CHECK(filesUnder(home.path()) == files);
}

TEST_CASE("a plugin is installed whole, with a link to the program, and undoing leaves nothing") {
  EditorHome home;
  home.request.editor = GENERATE("neovim", "vim");
  CHECK(contains(home.run(), "created    pack/irnav/start/irnav/ ("));
  const std::string source = sourcePath("editors/" + home.request.editor);
  const std::string plugin = home.path("editor/pack/irnav/start/irnav");
  for (const std::string& file : filesUnder(source))
    CHECK(readFile(plugin + file.substr(source.size())) == readFile(file));
  CHECK(fs::read_symlink(plugin + "/bin/irnav") == home.request.program);
  home.undo();
  CHECK_FALSE(fs::exists(home.path("editor")));
  CHECK(home.undo().starts_with("Nothing to undo"));
}

TEST_CASE("setup keeps a copy of what it replaces, a link stays a link, and undoing puts it all back") {
  const EditorHome home;
  const std::string query = home.write("editor/runtime/queries/mindir/highlights.scm", "; mine");
  const std::string languages = home.write("dotfiles/languages.toml", "# mine");
  fs::create_symlink(languages, home.path("editor/languages.toml"));
  const auto before = filesUnder(home.path());
  CHECK(contains(home.run(), "(the old one is highlights.scm.~1~)"));
  CHECK(readFile(query + ".~1~") == "; mine");
  CHECK(readFile(home.path("editor/languages.toml.~1~")) == "# mine");
  CHECK(contains(readFile(languages), "source.mindir"));

  home.undo();
  CHECK(filesUnder(home.path()) == before);
  CHECK(readFile(query) == "; mine");
  CHECK(readFile(languages) == "# mine");
  CHECK(fs::is_symlink(home.path("editor/languages.toml")));
}

TEST_CASE("undoing keeps what the user changed after setup") {
  const EditorHome home;
  const std::string own = "[[language]]\nname = \"mlir\"\nlanguage-servers = [\"other\"]\n";
  const std::string languages = home.write("editor/languages.toml", own);
  home.run();
  const std::string later = "[language-server.x]\ncommand = \"x\"\n";
  home.write("editor/languages.toml", readFile(languages) + later);
  if (GENERATE(false, true)) home.run();
  const std::string query = home.write("editor/runtime/queries/mindir/locals.scm", "; mine");

  CHECK(contains(home.undo(), "kept       runtime/queries/mindir/locals.scm (you have changed it)"));
  CHECK(readFile(query) == "; mine");
  CHECK(readFile(languages) == own + later);
}

TEST_CASE("an upgrade replaces irnav's own files without a copy, and removes those that it no longer has") {
  const TempFolder home;
  Installation installation = {home.path(), "receipt", {{"a", "old"}, {"gone/b", "old"}}};
  install(installation, false);
  installation.files = {{"a", "new"}};
  install(installation, false);
  CHECK(filesUnder(home.path()) == std::vector{home.path("a"), home.path("receipt")});
  CHECK(readFile(home.path("a")) == "new");
}

TEST_CASE("a receipt that is damaged, or that names a file outside its folder, is refused") {
  const EditorHome home;
  home.write("editor/.irnav-helix.json", GENERATE("{", R"({"../irnav": {}})"));
  CHECK_THROWS_AS(home.undo(), Error);
}

TEST_CASE("setup writes nothing in a dry run, or when it fails") {
  EditorHome home;
  SECTION("dry run") {
    home.request.dryRun = true;
    CHECK(contains(home.run(), "added the language mindir"));
  }
  SECTION("broken configuration") {
    home.write("editor/languages.toml", "[[");
    CHECK_THROWS_AS(home.run(), Error);
  }
  SECTION("unknown editor") {
    home.request.editor = "nano";
    CHECK_THROWS_AS(home.run(), BadRequest);
  }
  CHECK_FALSE(fs::exists(home.path("editor/runtime")));
}

}  // namespace
}  // namespace irnav::testing

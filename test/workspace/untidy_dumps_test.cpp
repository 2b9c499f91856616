// Dumps as people pass them on must give the answers of the original.
#include <sys/stat.h>
#include <unistd.h>

#include "support/limits.h"
#include "testing/testing.h"

using namespace irnav;
using namespace irnav::testing;
using namespace std::string_literals;

namespace {

constexpr std::string_view kDump = R"(# IR entry: @网络_1
# Total subgraphs: 1
%para1_x: <Tensor[Float32], (2, 1)>

subgraph attr:
subgraph @网络_1() {
  %0(фx) = PrimFunc_ReLU(%para1_x)
      : (<Tensor[Float32], (2, 1)>) -> (<Tensor[Float32], (2, 1)>)
      # Scope: (Default/relu-ReLU)
      # In file /data/train.py:3, 4~11/    relu(x)/
  %1(y) = PrimFunc_Add(Tensor(shape=[2, 1], dtype=Float32, value=
[[ 1.0]
 [ 1.0]]), %0) primitive_attrs: {mode: I64(1)}
      : (<Tensor[Float32], (2, 1), value=...>, <Tensor[Float32], (2, 1)>) -> (<Tensor[Float32], (2, 1)>)
  Return(%1)
      : (<Tensor[Float32], (2, 1)>)
}
)";

std::string replaced(std::string_view text, std::string_view from, std::string_view to) {
  std::string result;
  while (!text.empty()) {
    if (consume(text, from)) {
      result += to;
    } else {
      result += text[0];
      text.remove_prefix(1);
    }
  }
  return result;
}

// Enough for the characters of kDump, none of which takes four bytes.
std::string utf16(std::string_view text, bool bigEndian) {
  std::string bytes = bigEndian ? "\xFE\xFF" : "\xFF\xFE";
  while (!text.empty()) {
    const size_t length = utf8Length(text);
    unsigned code = static_cast<unsigned char>(text[0]) & (length == 1 ? 0x7FU : 0xFFU >> (length + 1));
    for (size_t at = 1; at < length; ++at) code = code << 6 | (static_cast<unsigned char>(text[at]) & 0x3FU);
    bytes += static_cast<char>(bigEndian ? code >> 8 : code);
    bytes += static_cast<char>(bigEndian ? code : code >> 8);
    text.remove_prefix(length);
  }
  return bytes;
}

// All that matching and navigation know of a file, with lines counted from its first node.
std::vector<std::string> factsOf(const std::string& path) {
  Workspace workspace;
  const Task task;
  const OpenStage stage = workspace.open(path, 1, task);
  const Dump& dump = stage.dump();
  std::vector<std::string> facts;
  for (NodeId id = 0; id < dump.nodeCount(); ++id) {
    const NodeTraits& traits = stage.traits().nodes[id];
    std::string fact = std::to_string(dump.node(id).line - dump.node(0).line);
    for (const Atom atom : {dump.name(id), dump.op(id), traits.type, traits.scope, traits.attributes}) {
      fact.append("|").append(atom.text());
    }
    for (const Atom constant : stage.traits().constants(id)) fact.append("|").append(constant.text());
    for (const Reference& use : dump.references(id)) {
      fact += "|" + std::to_string(dump.spanOf(use).column) + ">" + std::to_string(dump.target(use));
    }
    if (const Frame* frame = stage.traits().innermostFrame(id)) fact += "|" + frame->text;
    facts.push_back(fact);
  }
  return facts;
}

Value pathArgument(const std::string& path) { return Value::map({{"path", path}}); }

}  // namespace

TEST_CASE("an untidy copy gives the answers of the original") {
  const std::string text(kDump);
  const auto [what, copy] = GENERATE_COPY(table<std::string, std::string>({
      {"CRLF", replaced(text, "\n", "\r\n")},
      {"CR", replaced(text, "\n", "\r")},
      {"a BOM", "\xEF\xBB\xBF" + text},
      {"UTF-16LE", utf16(replaced(text, "\n", "\r\n"), false)},
      {"UTF-16BE", utf16(text, true)},
      {"GBK in a path", replaced(text, "/data/", "/\xCD\xF8\xC2\xE7/")},
      {"trailing spaces", replaced(text, "\n", "  \n")},
      {"no final newline", text.substr(0, text.size() - 1)},
      {"log lines",
       "[WARNING] ME(1): starting\n" + std::string(9000, '.') + "\n" + text + "epoch 1, loss 2.3\n"},
  }));
  INFO(what);
  const TempFolder folder;
  CHECK(factsOf(folder.write("发给 我/mailed.txt", copy)) == factsOf(folder.write("00_stage_0000.ir", text)));
}

TEST_CASE("an excerpt resolves what it holds, and says what it lacks") {
  const Fixture dump(R"(«def»%3(out) = MatMul(«lost»%1, %2) {instance name: matmul}
    : (<Tensor[Float32], (16, 32)>, <Tensor[Float32], (32, 16)>) -> (<Tensor[Float32], (16, 16)>)
...
%4(out) = ReLU(«use»%3))");
  CHECK(placesOf(ask("definition", dump.at("use"))) == dump.places("def"));
  CHECK(ask("definition", dump.at("lost")).size() == 0);
  CHECK(contains(warningsOf("definition", dump.at("lost")), "excerpt"));
  CHECK(ask("check", pathArgument(dump.path()))["unparsed"].size() == 0);
}

TEST_CASE("a file that is cut off says so") {
  const TempFolder folder;
  const std::string path = folder.write("cut.ir", kDump.substr(0, kDump.find("[[ 1.0]")));
  CHECK(contains(toJson(ask("check", pathArgument(path))["unparsed"]), "cut short"));
  CHECK(linesOf(ask("references", position(path, 3))) == std::vector{7});
  CHECK(contains(warningsOf("references", position(path, 7)), "cut short"));
}

TEST_CASE("log lines are listed, but cause no warning") {
  const TempFolder folder;
  const std::string path = folder.write("log.txt", std::string(kDump) + "epoch 1, loss 2.3\n");
  CHECK(linesOf(ask("check", pathArgument(path))["unparsed"]) == std::vector{18});
  CHECK(warningsOf("references", position(path, 7)).empty());
}

TEST_CASE("what is no dump gets a message that says what it is") {
  const TempFolder folder;
  const auto messageFor = [&](std::string_view name, std::string_view text) {
    return errorOf("definition", position(folder.write(name, text), 1));
  };
  CHECK(contains(messageFor("dump.tar.gz", "\x1F\x8B\x08\0\0"s), "unpack it first"));
  const std::string tarHeader = std::string(257, '\0') + "ustar" + std::string(250, '\0');
  CHECK(contains(messageFor("dump.tar", tarHeader + "\n" + std::string(kDump)), "is a tar archive"));
  CHECK(contains(messageFor("late.log", std::string(2 * limits::kMiB, '.') + "\n" + std::string(kDump)),
                 "limit of 1 MiB"));
  CHECK(contains(messageFor("net.mindir", "\x0A\x05\0\0"s), "binary MindIR"));
  CHECK(contains(messageFor("listing.txt", "  1 #IR entry : @f\n"), "around it: 1 #IR entry"));
  CHECK(contains(messageFor("notes.ir", "define i32 @main() {\n  %1 = add i32 1, 2\n}\n"), "not an IR dump"));
  CHECK(contains(messageFor("empty.ir", ""), "is empty"));
  CHECK(contains(errorOf("index", pathArgument(folder.path("missing"))), "no such file"));
  folder.write("source/train.py", "print(1)\n");
  CHECK(contains(errorOf("index", pathArgument(folder.path("source"))), "MS_DEV_SAVE_GRAPHS"));
}

TEST_CASE("links, loops and FIFOs in a folder do no harm") {
  const TempFolder folder;
  const std::string stage = folder.write("dump/00_stage_0000.ir", kDump);
  REQUIRE(symlink("..", folder.path("dump/up").c_str()) == 0);
  REQUIRE(symlink("loop.ir", folder.path("dump/loop.ir").c_str()) == 0);
  REQUIRE(symlink(stage.c_str(), folder.path("latest.ir").c_str()) == 0);
  REQUIRE(mkfifo(folder.path("dump/01_pipe_0001.ir").c_str(), 0600) == 0);
  CHECK(ask("index", pathArgument(folder.path()))["files"].integer() == 2);
  CHECK(linesOf(ask("references", position(folder.path("latest.ir"), 3))) == std::vector{7});
  CHECK(contains(errorOf("definition", position(folder.path("dump/01_pipe_0001.ir"), 1)), "is a pipe"));
  CHECK(contains(errorOf("definition", position(folder.path("dump/loop.ir"), 1)), "symbolic link"));
}

TEST_CASE("a stage that cannot be read as text is named, since the next would get the blame") {
  const TempFolder folder;
  folder.write("00_stage_0000.ir", kDump);
  folder.write("00_stage_0000.ir.gz", "\x1F\x8B");
  folder.write("train.log", "");
  CHECK(warningsOf("stages", pathArgument(folder.path())).empty());
  folder.write("01_empty_0001.ir", "");
  folder.write("02_packed_0002.ir.gz", "\x1F\x8B");
  REQUIRE(symlink("nowhere", folder.path("03_link_0003.ir").c_str()) == 0);
  const std::string warnings = warningsOf("stages", pathArgument(folder.path()));
  for (const char* cause : {"0001.ir is empty", "0002.ir.gz is compressed", "0003.ir is a broken link"})
    CHECK(contains(warnings, cause));
}

TEST_CASE("a path that is not UTF-8 is taken back as it was printed") {
  const TempFolder folder;
  const std::string printed = validUtf8(folder.write("\xCD\xF8\xC2\xE7/00_stage_0000.ir", kDump));
  CHECK(linesOf(ask("references", position(printed, 3))) == std::vector{7});
  CHECK(contains(warningsOf("stages", pathArgument(printed)), "rename it"));
}

TEST_CASE("a stray dump starts no crawl of the folders around it") {
  const TempFolder home;
  home.write("projects/a/00_stage_0000.ir", kDump);
  CHECK(Workspace().folder(home.write("stray.ir", kDump), Task())->stages.size() == 1);
}

TEST_CASE("control characters and invalid bytes never come out raw") {
  const Fixture dump(
      "subgraph @f() {\n  «at»%0(a) = Evil\x1B[31m\xFF(None)\n  %1(b) = Op\x07\xFF(%0)\n\x1B]0;x\x07\n}");
  for (const std::string& output :
       {askForText("references", dump.at("at")), toJson(ask("references", dump.at("at"))),
        askForText("check", pathArgument(dump.path()))}) {
    CHECK(output == validUtf8(output));
    CHECK(output.find_first_of("\x1B\x07") == std::string::npos);
  }
}

TEST_CASE("a statement over a limit is skipped and reported, and the rest works") {
  const std::string filler(limits::kMiB, 'x');
  std::string oversized = "  %1(b) = Print(\"";
  const bool isOneLine = GENERATE(true, false);
  for (size_t size = 0; size <= limits::kStatementBytes; size += filler.size())
    oversized += filler + (isOneLine ? "" : "\n");
  const TempFolder folder;
  const std::string path =
      folder.write("big.ir", "subgraph @f() {\n  %0(a) = Ones(None)\n" + oversized +
                                 "\")\n      : (<String>) -> (<None>)\n  Return(%0)\n}\n");
  const Value unparsed = ask("check", pathArgument(path))["unparsed"];
  CHECK(linesOf(unparsed) == std::vector{3});
  CHECK(contains(unparsed.at(0)["text"].string(), "over the limit"));
  CHECK(ask("references", position(path, 2)).size() == 1);
}

TEST_CASE("a file over the size limit is refused without being read") {
  const TempFolder folder;
  const std::string path = folder.write("huge.ir", kDump);
  REQUIRE(truncate(path.c_str(), static_cast<off_t>(limits::kFileBytes + 1)) == 0);
  CHECK(contains(errorOf("definition", position(path, 7)), "over the limit"));
}

TEST_CASE("a list that is cut says so") {
  std::string text = "subgraph @f() {\n  %0(a) = Ones(None)\n  %1(b) = MakeTuple(%0";
  for (size_t count = 0; count < limits::kResultItems + 4; ++count) text += ", %0";
  const TempFolder folder;
  const Value uses = ask("references", position(folder.write("wide.ir", text + ")\n}\n"), 2));
  CHECK(uses.size() == limits::kResultItems);
  CHECK(uses.at(uses.size() - 1)["omitted"].integer() == 5);
}

TEST_CASE("a wrong request names what is wrong") {
  CHECK(contains(errorOf("no_such_method", Value::map()), "no_such_method"));
  CHECK(contains(errorOf("definition", Value::map({{"path", "/a"}})), "line"));
  CHECK(contains(errorOf("definition", Value::map({{"path", "/a"}, {"line", "seven"}})), "line"));
  CHECK(contains(errorOf("index", Value::map({{"path", "/a"}, {"depht", 1}})), "depht"));
}

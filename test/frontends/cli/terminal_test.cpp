#include <fcntl.h>
#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <cstdlib>

#include "frontends/cli/progress_line.h"
#include "testing/process.h"
#include "testing/testing.h"

namespace irnav::testing {
namespace {

using namespace std::chrono_literals;

// What a terminal of 24 lines shows when irnav writes to it.
std::string onTerminal(const std::vector<std::string>& arguments, std::vector<std::string> environment) {
  const Descriptor terminal(posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC));
  REQUIRE((grantpt(terminal.get()) == 0 && unlockpt(terminal.get()) == 0));
  const winsize size = {.ws_row = 24, .ws_col = 200};
  REQUIRE(ioctl(terminal.get(), TIOCSWINSZ, &size) == 0);
  environment.emplace_back("TERM=xterm");
  Process process(arguments, {.outputFile = ptsname(terminal.get()), .environment = std::move(environment)});
  std::string shown;
  std::array<char, 4096> buffer = {};
  for (ssize_t count = 0; (count = read(terminal.get(), buffer.data(), buffer.size())) > 0;)
    shown.append(buffer.data(), count);
  CHECK(process.wait() == 0);
  return shown;
}

TEST_CASE("only text that is too long for the terminal goes to the pager") {
  for (const char* name : {"LESS", "PAGER", "IRNAV_PAGER", "TERM"}) unsetenv(name);
  const std::string dump = example("lenet/dump");
  const std::string pager = "PAGER=echo \"paged $(wc -l) lines with $LESS\"";
  const std::string direct = onTerminal({"stages", dump, "--quick", "--no-pager"}, {pager});
  const auto lines = std::ranges::count(direct, '\n');
  REQUIRE(lines > 24);

  const std::vector<std::string> command = {"stages", dump, "--quick"};
  CHECK(onTerminal(command, {pager}) == fmt::format("paged {} lines with FRX\r\n", lines));
  CHECK(contains(onTerminal(command, {pager, "LESS=S"}), "lines with S"));
  CHECK(onTerminal(command, {pager, "IRNAV_PAGER=echo own"}) == "own\r\n");
  CHECK(onTerminal(command, {pager, "IRNAV_PAGER="}) == direct);
  CHECK(onTerminal(command, {"PAGER=no-such-pager"}) == direct);
  CHECK(!contains(onTerminal({"hello"}, {pager}), "paged"));
  CHECK(!contains(onTerminal({"stages", dump, "--quick", "--json"}, {pager}), "paged"));
  CHECK(!contains(Process(command, {.environment = {pager}}).output(), "paged"));
}

TEST_CASE("progress is a bar where the total is known, and never wraps") {
  CHECK(ProgressLine::spell({"reading stages", 40, 120}, 1500ms, 80) ==
        "reading stages [==========                    ]  40/120  1.5 s");
  CHECK(ProgressLine::spell({"reading stages", 60, 120}, 1500ms, 43) ==
        "reading stages [=====     ]  60/120  1.5 s");
  CHECK(ProgressLine::spell({"reading stages", 60, 120}, 1500ms, 20) == "reading stages  60/");
  CHECK(ProgressLine::spell({"reading stages", 120, 120}, 2s, 80) == "working  2.0 s");
  CHECK(ProgressLine::spell({}, 2s, 80) == "working  2.0 s");
}

}  // namespace
}  // namespace irnav::testing

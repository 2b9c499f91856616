#include "testing/process.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <array>
#include <chrono>
#include <csignal>
#include <fstream>
#include <thread>

#include "support/error.h"
#include "support/paths.h"
#include "testing/testing.h"

namespace irnav::testing {
namespace {

constexpr std::chrono::milliseconds kPatience{60'000};
constexpr std::chrono::milliseconds kPause{500};

bool becomesReady(const Descriptor& socket, int16_t events, std::chrono::milliseconds timeout) {
  pollfd polled = {.fd = socket.get(), .events = events};
  return poll(&polled, 1, static_cast<int>(timeout.count())) > 0;
}

size_t sendWhileReady(const Descriptor& socket, std::string_view bytes, std::chrono::milliseconds timeout) {
  size_t sent = 0;
  while (sent < bytes.size() && becomesReady(socket, POLLOUT, timeout)) {
    const ssize_t count = send(socket.get(), &bytes[sent], bytes.size() - sent, MSG_NOSIGNAL | MSG_DONTWAIT);
    if (count < 0) break;
    sent += static_cast<size_t>(count);
  }
  return sent;
}

std::vector<char*> pointersTo(std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (std::string& each : strings) pointers.push_back(each.data());
  pointers.push_back(nullptr);
  return pointers;
}

}  // namespace

void Stream::write(std::string_view bytes) const {
  if (sendWhileReady(socket_, bytes, kPatience) < bytes.size()) throw Error("the program does not read");
}

size_t Stream::writeUntilFull(std::string_view bytes) const { return sendWhileReady(socket_, bytes, kPause); }

std::string Stream::read() const {
  if (!becomesReady(socket_, POLLIN, kPatience)) throw Error("the program does not answer");
  std::array<char, 16384> buffer{};
  const ssize_t count = recv(socket_.get(), buffer.data(), buffer.size(), 0);
  return {buffer.data(), static_cast<size_t>(std::max<ssize_t>(count, 0))};
}

void Stream::endOutput() const { shutdown(socket_.get(), SHUT_WR); }

Process::Process(const std::vector<std::string>& arguments, const Options& options)
    : errors_(memfd_create("errors", MFD_CLOEXEC)) {
  std::array<int, 2> pair{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, pair.data()) != 0) throw Error("no socket pair");
  stream_ = Stream(Descriptor(pair[0]));
  const Descriptor far(pair[1]);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  const auto redirect = [&](int stream, const std::string& file, int flags) {
    file.empty() ? posix_spawn_file_actions_adddup2(&actions, far.get(), stream)
                 : posix_spawn_file_actions_addopen(&actions, stream, file.c_str(), flags, S_IRUSR | S_IWUSR);
  };
  redirect(STDIN_FILENO, options.inputFile, O_RDONLY);
  redirect(STDOUT_FILENO, options.outputFile, O_WRONLY | O_CREAT);
  posix_spawn_file_actions_adddup2(&actions, errors_.get(), STDERR_FILENO);

  std::vector<std::string> words = {programPath()};
  words.insert(words.end(), arguments.begin(), arguments.end());
  std::vector<std::string> environment = options.environment;
  for (char** each = environ; *each != nullptr; ++each) environment.emplace_back(*each);
  const int error = posix_spawn(&pid_, words[0].c_str(), &actions, nullptr, pointersTo(words).data(),
                                pointersTo(environment).data());
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throwFileError(words[0], error);
}

Process::~Process() {
  if (status_) return;
  signal(SIGKILL);
  waitpid(pid_, nullptr, 0);
}

std::string Process::output() {
  std::string all;
  for (std::string part; !(part = stream_.read()).empty();) all += part;
  return all;
}

std::string Process::errors() const { return readFile(fmt::format("/proc/self/fd/{}", errors_.get())); }

void Process::signal(int number) const {
  if (!status_) kill(pid_, number);
}

bool Process::isRunning() {
  if (int status = 0; !status_ && waitpid(pid_, &status, WNOHANG) == pid_) {
    status_ = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  }
  return !status_;
}

int Process::wait() {
  waitUntil([this] { return !isRunning(); });
  return status_.value_or(-1);
}

size_t Process::residentBytes() const {
  size_t total = 0;
  size_t resident = 0;
  std::ifstream(fmt::format("/proc/{}/statm", pid_)) >> total >> resident;
  return resident * static_cast<size_t>(getpagesize());
}

size_t Process::peakBytes() const {
  std::ifstream status(fmt::format("/proc/{}/status", pid_));
  for (std::string word; status >> word && word != "VmHWM:";) continue;
  size_t kibibytes = 0;
  if (!(status >> kibibytes)) throw Error("the process has ended");
  return kibibytes * 1024;
}

size_t Process::openDescriptors() const {
  return listFolder(fmt::format("/proc/{}/fd", pid_), limits::kFolderEntries).size();
}

void waitUntil(const std::function<bool()>& holds) {
  const auto deadline = std::chrono::steady_clock::now() + kPatience;
  while (!holds()) {
    if (std::chrono::steady_clock::now() > deadline) throw Error("waited in vain");
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
}

bool isSanitized() {
#ifdef IRNAV_SANITIZED
  return true;
#else
  return false;
#endif
}

}  // namespace irnav::testing

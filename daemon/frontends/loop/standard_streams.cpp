#include "frontends/loop/standard_streams.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>

#include <cerrno>

namespace irnav {
namespace {

bool writeAll(int to, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = write(to, bytes.data(), bytes.size());
    if (count < 0 && errno != EINTR) return false;
    if (count > 0) bytes.remove_prefix(static_cast<size_t>(count));
  }
  return true;
}

// Until `from` ends or `to` is closed.
void copy(int from, int to) {
  std::vector<char> buffer(size_t{64} * 1024);
  while (true) {
    std::array<pollfd, 2> ends = {{{.fd = from, .events = POLLIN}, {.fd = to}}};
    if (poll(ends.data(), ends.size(), -1) < 0) continue;
    if (ends[1].revents != 0) return;
    const ssize_t count = read(from, buffer.data(), buffer.size());
    if (count < 0 && (errno == EINTR || errno == EAGAIN)) continue;
    if (count <= 0 || !writeAll(to, {buffer.data(), static_cast<size_t>(count)})) return;
  }
}

}  // namespace

void reserveStandardStreams() {
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) < 0) ::open("/dev/null", O_RDWR);
  }
}

StandardStreams::StandardStreams() {
  reserveStandardStreams();
  flags_ = {fcntl(STDIN_FILENO, F_GETFL), fcntl(STDOUT_FILENO, F_GETFL)};
}

StandardStreams::~StandardStreams() {
  for (std::thread& copier : copiers_) copier.join();
  fcntl(STDIN_FILENO, F_SETFL, flags_[0]);
  fcntl(STDOUT_FILENO, F_SETFL, flags_[1]);
}

Channel::Ends StandardStreams::open(Loop& loop) {
  return {openPipe(loop, pollable(STDIN_FILENO)), openPipe(loop, pollable(STDOUT_FILENO))};
}

Descriptor StandardStreams::pollable(int stream) {
  const uv_handle_type type = uv_guess_handle(stream);
  if (type == UV_NAMED_PIPE || type == UV_TCP) return Descriptor(fcntl(stream, F_DUPFD_CLOEXEC, 0));
  std::array<int, 2> pair{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, pair.data()) != 0) {
    checkStatus(uv_translate_sys_error(errno), "open a stream");
  }
  copiers_.emplace_back([stream, far = Descriptor(pair[1])] {
    stream == STDIN_FILENO ? copy(stream, far.get()) : copy(far.get(), stream);
  });
  return Descriptor(pair[0]);
}

}  // namespace irnav

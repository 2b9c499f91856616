#include "frontends/rpc/socket.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>

#include <cerrno>
#include <cstdlib>
#include <system_error>

#include "support/error.h"

namespace irnav::rpc {
namespace {

constexpr int kLockAttempts = 500;
constexpr useconds_t kLockPauseUs = 10'000;
constexpr timeval kConnectTimeout = {.tv_sec = 5};

[[noreturn]] void fail(std::string_view action, const std::string& path) {
  const std::string cause = std::generic_category().message(errno);
  throw Error(fmt::format("cannot {} {}: {}", action, path, cause));
}

class Address {
 public:
  explicit Address(const std::string& path) {
    if (path.size() >= sizeof address_.sun_path) {
      throw Error(fmt::format("the socket path is too long ({} bytes, and the system allows {}): {}",
                              path.size(), sizeof address_.sun_path - 1, path));
    }
    path.copy(static_cast<char*>(address_.sun_path), path.size());
  }
  const sockaddr* get() const { return reinterpret_cast<const sockaddr*>(&address_); }

 private:
  sockaddr_un address_ = {.sun_family = AF_UNIX};
};

Descriptor newSocket(const std::string& path) {
  Descriptor made(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0));
  if (!made.isOpen()) fail("make a socket for", path);
  return made;
}

void makeFolders(const std::string& folder) {
  if (stampOf(folder)) return;
  if (errno == ENOENT) makeFolders(std::string(parentPath(folder)));
  if (mkdir(folder.c_str(), S_IRWXU) != 0 && errno != EEXIST) fail("make the folder", folder);
}

// Whoever can write to the folder, or re-aim a link to it, can put their own socket in our place.
void checkPrivate(const std::string& folder) {
  struct stat link = {};
  struct stat target = {};
  if (lstat(folder.c_str(), &link) != 0 || stat(folder.c_str(), &target) != 0) fail("use the folder", folder);
  if (target.st_uid != geteuid() || (link.st_uid != geteuid() && link.st_uid != 0)) {
    throw Error(fmt::format("refusing a socket in {}: another user owns that folder", folder));
  }
  if ((target.st_mode & (S_IWGRP | S_IWOTH)) != 0) {
    throw Error(
        fmt::format("refusing a socket in {}: others can write to that folder (chmod 700 it)", folder));
  }
}

// Held while a socket is probed and replaced, so that of two daemons starting at once the second finds the
// first. Locking the folder leaves no lock file behind. Where that is not possible, bind() still picks one.
Descriptor lockFolder(const std::string& folder) {
  Descriptor opened(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  for (int attempt = 0; attempt < kLockAttempts; ++attempt) {
    if (flock(opened.get(), LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK) break;
    usleep(kLockPauseUs);
  }
  return opened;
}

void removeIfStale(const std::string& path) {
  struct stat status = {};
  if (lstat(path.c_str(), &status) != 0) return;
  if (!S_ISSOCK(status.st_mode)) throw Error(fmt::format("{} exists and is not a socket", path));
  if (connectTo(path).isOpen()) throw Error(fmt::format("a daemon is already listening on {}", path));
  if (unlink(path.c_str()) != 0 && errno != ENOENT) fail("remove the stale socket", path);
}

}  // namespace

std::string defaultSocketPath() {
  const char* runtime = std::getenv("XDG_RUNTIME_DIR");
  // A batch job often inherits the variable from a login whose folder is not there.
  if (runtime != nullptr && runtime[0] == '/' && stampOf(runtime))
    return joinPath(runtime, "irnav/daemon.sock");
  return fmt::format("/tmp/irnav-{}/daemon.sock", geteuid());
}

SocketFile::SocketFile(std::string path) : path_(std::move(path)) {
  const Address address(path_);
  const std::string folder(parentPath(path_));
  makeFolders(folder);
  checkPrivate(folder);
  const Descriptor lock = lockFolder(folder);
  removeIfStale(path_);
  listener_ = newSocket(path_);
  const mode_t mask = umask(S_IXUSR | S_IRWXG | S_IRWXO);
  const int status = bind(listener_.get(), address.get(), sizeof(sockaddr_un));
  umask(mask);
  if (status != 0 || listen(listener_.get(), SOMAXCONN) != 0) fail("listen on", path_);
  stamp_ = stampOf(path_).value_or(FileStamp());
}

SocketFile::~SocketFile() {
  const Descriptor lock = lockFolder(std::string(parentPath(path_)));
  const std::optional<FileStamp> now = stampOf(path_);
  // If someone removed ours, this may be another daemon's.
  if (now && now->device == stamp_.device && now->inode == stamp_.inode) unlink(path_.c_str());
}

Descriptor connectTo(const std::string& path) {
  const Address address(path);
  Descriptor connected = newSocket(path);
  setsockopt(connected.get(), SOL_SOCKET, SO_SNDTIMEO, &kConnectTimeout, sizeof kConnectTimeout);
  if (connect(connected.get(), address.get(), sizeof(sockaddr_un)) != 0) {
    if (errno != ENOENT && errno != ECONNREFUSED) fail("connect to", path);
    return Descriptor();
  }
  if (!isPeerThisUser(connected.get())) throw Error(fmt::format("another user is listening on {}", path));
  return connected;
}

bool isPeerThisUser(int socket) {
  ucred peer = {};
  socklen_t size = sizeof peer;
  return getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 && peer.uid == geteuid();
}

}  // namespace irnav::rpc

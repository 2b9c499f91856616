// The daemon's Unix socket, on a machine that others use too.
#pragma once

#include <string>

#include "frontends/loop/descriptor.h"
#include "support/paths.h"

namespace irnav::rpc {

// In $XDG_RUNTIME_DIR/irnav, or else in /tmp/irnav-UID.
std::string defaultSocketPath();

// The socket's file, for as long as this process listens on it.
class SocketFile {
 public:
  // Makes the folder if need be, and replaces a socket that nobody listens on. Throws an Error when the path
  // is unsafe or taken.
  explicit SocketFile(std::string path);
  SocketFile(const SocketFile&) = delete;
  SocketFile& operator=(const SocketFile&) = delete;
  ~SocketFile();

  Descriptor takeListener() { return std::move(listener_); }

 private:
  std::string path_;
  Descriptor listener_;
  FileStamp stamp_;
};

// A blocking socket, or a closed one if nobody listens. Throws an Error on anything else.
Descriptor connectTo(const std::string& path);

bool isPeerThisUser(int socket);

}  // namespace irnav::rpc

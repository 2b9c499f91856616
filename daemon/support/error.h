#pragma once

#include <stdexcept>

namespace irnav {

// A failure that a person can act on. The message names the cause and stands alone.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// The caller asked wrongly: an unknown method, a missing or mistyped argument.
class BadRequest : public Error {
 public:
  using Error::Error;
};

class Cancelled : public Error {
 public:
  Cancelled() : Error("cancelled") {}
};

// A file changed while it was being read. The request runs again, so a client rarely sees this.
class FileChanged : public Error {
 public:
  using Error::Error;
};

}  // namespace irnav

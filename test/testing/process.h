// The real program as a child process, and byte streams to it. Waiting throws after a minute, so that a
// hang fails its test.
#pragma once

#include <sys/types.h>

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "frontends/loop/descriptor.h"

namespace irnav::testing {

// One end of a socket.
class Stream {
 public:
  explicit Stream(Descriptor socket = Descriptor()) : socket_(std::move(socket)) {}

  void write(std::string_view bytes) const;
  size_t writeUntilFull(std::string_view bytes) const;  // gives up once the reader has paused for a while
  std::string read() const;                             // "" at the end
  void endOutput() const;
  void close() { socket_ = Descriptor(); }

 private:
  Descriptor socket_;
};

// Killed when destroyed.
class Process {
 public:
  struct Options {
    std::string inputFile;  // in place of stream()
    std::string outputFile;
    std::vector<std::string> environment;  // NAME=value, besides the inherited ones
  };

  explicit Process(const std::vector<std::string>& arguments) : Process(arguments, {}) {}
  Process(const std::vector<std::string>& arguments, const Options& options);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  Stream& stream() { return stream_; }  // its standard input and output
  std::string output();                 // all that is left
  std::string errors() const;

  void signal(int number) const;
  bool isRunning();
  int wait();  // the exit status, or 128 plus a signal

  size_t residentBytes() const;
  size_t peakBytes() const;
  size_t openDescriptors() const;

 private:
  pid_t pid_ = 0;
  std::optional<int> status_;
  Stream stream_;
  Descriptor errors_;
};

void waitUntil(const std::function<bool()>& holds);

// Sanitizers hold on to freed memory, and slow everything down.
bool isSanitized();

}  // namespace irnav::testing

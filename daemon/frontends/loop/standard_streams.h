// Standard input and output as a Channel. libuv aborts on a file or /dev/null, which cannot be polled, so a
// thread copies such a stream to or from a socket that can.
#pragma once

#include <array>
#include <thread>
#include <vector>

#include "frontends/loop/channel.h"

namespace irnav {

// Opens /dev/null in place of a closed stream, whose number would go to the next file that anyone opens.
void reserveStandardStreams();

// Make it before the loop, so that it outlives the channel.
class StandardStreams {
 public:
  StandardStreams();
  StandardStreams(const StandardStreams&) = delete;
  StandardStreams& operator=(const StandardStreams&) = delete;
  ~StandardStreams();  // waits until all output is in its file

  Channel::Ends open(Loop& loop);

 private:
  Descriptor pollable(int stream);

  std::array<int, 2> flags_{};  // as they were before libuv made the streams non-blocking
  std::vector<std::thread> copiers_;
};

}  // namespace irnav

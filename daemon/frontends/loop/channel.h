// Bytes to and from one client, over pipes or a socket, without ever waiting for it.
#pragma once

#include <chrono>
#include <string>
#include <string_view>

#include "frontends/loop/descriptor.h"
#include "frontends/loop/loop.h"
#include "frontends/loop/parcel.h"

namespace irnav {

class Channel {
 public:
  // None of these may destroy the channel.
  class Listener {
   public:
    virtual ~Listener() = default;
    virtual void onInput(std::string_view bytes) = 0;
    virtual void onEndOfInput() = 0;
    virtual void onWritten() = 0;
    virtual void onBroken() = 0;  // nothing more can be sent
  };

  // A socket is its own output.
  struct Ends {
    Handle<uv_pipe_t> input;
    Handle<uv_pipe_t> output;
  };

  Channel(Ends ends, Listener& listener);
  Channel(const Channel&) = delete;
  Channel& operator=(const Channel&) = delete;
  ~Channel() = default;

  void setReading(bool reading);
  void write(Parcel parcel);
  size_t unwrittenBytes() const { return writing_ + queued_.size(); }
  size_t unwrittenMemory() const { return writing_ + queued_.memoryBytes(); }
  std::chrono::steady_clock::time_point writingSince() const { return writingSince_; }

 private:
  struct Write;
  uv_stream_t* input() const;
  uv_stream_t* output() const;
  bool isOutputClosed() const;
  void received(ssize_t count, const char* bytes);
  void flush();
  void writeLater(std::string bytes);

  Ends ends_;
  Listener& listener_;
  Parcel queued_;  // small replies gather here while a write is under way
  size_t writing_ = 0;
  std::chrono::steady_clock::time_point writingSince_;
  bool reading_ = false;
};

Handle<uv_pipe_t> openPipe(Loop& loop, Descriptor descriptor);

}  // namespace irnav

#include "frontends/loop/channel.h"

#include <poll.h>

#include <array>

namespace irnav {
namespace {

// libuv hands each read over before it starts the next, so one buffer serves all clients.
void lendBuffer(uv_handle_t* /*handle*/, size_t /*wanted*/, uv_buf_t* buffer) {
  static thread_local std::array<char, size_t{64} * 1024> memory;
  *buffer = uv_buf_init(memory.data(), memory.size());
}

uv_buf_t bufferOf(std::string& bytes) {
  return uv_buf_init(bytes.data(), static_cast<unsigned>(bytes.size()));
}

}  // namespace

struct Channel::Write {
  uv_write_t request{};
  std::string bytes;
};

Channel::Channel(Ends ends, Listener& listener) : ends_(std::move(ends)), listener_(listener) {
  input()->data = this;
  output()->data = this;
}

uv_stream_t* Channel::input() const { return reinterpret_cast<uv_stream_t*>(ends_.input.get()); }

uv_stream_t* Channel::output() const {
  return ends_.output ? reinterpret_cast<uv_stream_t*>(ends_.output.get()) : input();
}

void Channel::setReading(bool reading) {
  if (std::exchange(reading_, reading) == reading) return;
  if (!reading) {
    uv_read_stop(input());
    return;
  }
  const auto onRead = [](uv_stream_t* stream, ssize_t count, const uv_buf_t* buffer) {
    static_cast<Channel*>(stream->data)->received(count, buffer->base);
  };
  if (const int status = uv_read_start(input(), lendBuffer, onRead); status < 0) received(status, nullptr);
}

void Channel::received(ssize_t count, const char* bytes) {
  if (count >= 0) {
    listener_.onInput({bytes, static_cast<size_t>(count)});
  } else if (isOutputClosed()) {
    listener_.onBroken();
  } else {
    listener_.onEndOfInput();
  }
}

// Tells a client that has died from one that has only finished asking.
bool Channel::isOutputClosed() const {
  pollfd polled = {};
  uv_fileno(reinterpret_cast<uv_handle_t*>(output()), &polled.fd);
  return poll(&polled, 1, 0) > 0;
}

void Channel::write(Parcel parcel) {
  queued_.append(std::move(parcel));
  if (writing_ > 0 || queued_.empty()) return;
  std::string bytes = queued_.takePiece();
  const uv_buf_t buffer = bufferOf(bytes);
  const int written = uv_try_write(output(), &buffer, 1);
  if (written > 0) bytes.erase(0, static_cast<size_t>(written));
  bytes.empty() ? flush() : writeLater(std::move(bytes));
}

void Channel::flush() {
  if (!queued_.empty()) writeLater(queued_.takePiece());
}

void Channel::writeLater(std::string bytes) {
  auto* write = new Write{.bytes = std::move(bytes)};
  writingSince_ = std::chrono::steady_clock::now();
  write->request.data = write;
  writing_ = write->bytes.size();
  const auto onDone = [](uv_write_t* request, int status) {
    auto* channel = static_cast<Channel*>(request->handle->data);
    delete static_cast<Write*>(request->data);
    if (channel == nullptr) return;
    channel->writing_ = 0;
    if (status < 0) return channel->listener_.onBroken();
    channel->flush();
    channel->listener_.onWritten();
  };
  const uv_buf_t buffer = bufferOf(write->bytes);
  if (uv_write(&write->request, output(), &buffer, 1, onDone) == 0) return;
  delete write;
  listener_.onBroken();
}

Handle<uv_pipe_t> openPipe(Loop& loop, Descriptor descriptor) {
  Handle<uv_pipe_t> pipe = loop.open(nullptr, uv_pipe_init, 0);
  checkStatus(uv_pipe_open(pipe.get(), descriptor.get()), "open a stream");
  descriptor.release();
  return pipe;
}

}  // namespace irnav

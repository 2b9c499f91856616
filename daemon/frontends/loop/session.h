// One client of either protocol: its requests in flight, and the flow control that keeps it from harming
// others. A client gets a few workers at a time. While it has too many requests open, or leaves its replies
// unread, it is not read from either, so it waits and the daemon's memory stays bounded.
#pragma once

#include <array>
#include <deque>
#include <exception>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "frontends/loop/channel.h"
#include "frontends/loop/memory_guard.h"
#include "support/writer.h"

namespace irnav {

// Keep it in a shared_ptr, and on the loop's thread. Destroying it cancels its work.
class Session : public std::enable_shared_from_this<Session>,
                private Channel::Listener,
                private MemoryGuard::Client {
 public:
  // How a protocol writes replies. Called on workers.
  struct Encoding {
    Parcel (*result)(const Value& id, const Writable& result);
    std::string (*failure)(const Value& id, const std::exception& error);
  };

  ~Session() override;

  // Starts reading. `onEnd` is posted once, when the client is gone or has had all its answers.
  void open(std::function<void()> onEnd);

 protected:
  struct Job {
    Value id;  // of the request; null for work that needs no reply
    Task::Priority priority = Task::Priority::Query;
    size_t heldBytes = 0;  // by its arguments
    // It runs on a worker, which may outlive the session. If memory runs short, it is cancelled and run
    // again.
    std::function<Writable(const Task&)> work;
    Loop::Progress progress;
    // Called before the reply goes out, with whether it is a result.
    std::function<void(bool succeeded)> finish;
  };

  Session(Loop& loop, Channel::Ends ends, Encoding encoding);

  void start(Job job);
  void advance();  // call it after a start() that no message or finished job led to
  void cancel(const Value& id);
  void send(Parcel parcel);
  void send(std::string_view bytes) { send(Parcel(bytes)); }
  void refuse(const Value& id, const std::exception& error) { send(encoding_.failure(id, error)); }

  // Whether the client has much left to read. Hold back what it can do without.
  bool isCongested() const;

  // Reads no more, and ends once all that was started is answered.
  void stopReading() { stoppedReading_ = true; }

  Loop& loop() const { return loop_; }

 private:
  struct Call;
  struct Lane {
    std::deque<std::shared_ptr<Call>> waiting;
    std::vector<std::shared_ptr<Call>> running;
  };

  virtual void feed(std::string_view bytes) = 0;
  virtual bool handleNextMessage() = 0;  // false when more input is needed
  virtual void handleEndOfInput() = 0;

  void onInput(std::string_view bytes) override;
  void onEndOfInput() override;
  void onWritten() override { advance(); }
  void onBroken() override { end(); }

  size_t unreadMemory() const override { return ended_ ? 0 : channel_.unwrittenMemory(); }
  MemoryGuard::Clock::time_point lastRead() const override { return channel_.writingSince(); }
  void disconnect() override { end(); }

  Lane& laneOf(const Job& job) { return lanes_[static_cast<size_t>(job.priority)]; }
  bool hasRoom() const;
  void run(const std::shared_ptr<Call>& call);
  void returned(const std::shared_ptr<Call>& call);
  void complete(Call& call);
  void end();

  Loop& loop_;
  Channel channel_;
  Encoding encoding_;
  std::function<void()> onEnd_;
  std::array<Lane, 2> lanes_;  // by priority
  size_t openCalls_ = 0;
  size_t heldBytes_ = 0;
  bool inputEnded_ = false;
  bool stoppedReading_ = false;
  bool ended_ = false;
};

// Roughly the memory that a value takes.
size_t memoryBytesOf(const Value& value);

}  // namespace irnav

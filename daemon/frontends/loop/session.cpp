#include "frontends/loop/session.h"

#include <algorithm>

#include "support/error.h"
#include "support/limits.h"
#include "support/memory.h"

namespace irnav {
namespace {

constexpr std::array<size_t, 2> kWorkersPerClient = {6, 2};  // by priority
constexpr size_t kUnreadBytes = 8 * limits::kMiB;
constexpr size_t kHeldBytes = 4 * limits::kMiB;

}  // namespace

struct Session::Call {
  Call(Job job, Task::ProgressListener listener)
      : job(std::move(job)), task(this->job.priority, std::move(listener)) {}

  Job job;
  Task task;
  std::string reply;
  bool succeeded = false;

  void perform(const Encoding& encoding) {
    try {
      if (task.cancelled()) throw Cancelled();
      const Value result = job.work(task);
      if (!job.id.isNull()) reply = encoding.result(job.id, result);
      succeeded = true;
    } catch (const std::exception& error) {
      fail(encoding, error);
    }
  }

  void fail(const Encoding& encoding, const std::exception& error) {
    if (!job.id.isNull()) reply = encoding.failure(job.id, error);
  }
};

Session::Session(Loop& loop, Channel::Ends ends, Encoding encoding)
    : loop_(loop), channel_(std::move(ends), *this), encoding_(encoding) {}

Session::~Session() {
  for (const Lane& lane : lanes_) {
    for (const auto& call : lane.running) call->task.cancel();
  }
}

void Session::open(std::function<void()> onEnd) {
  onEnd_ = std::move(onEnd);
  advance();
}

void Session::onInput(std::string_view bytes) {
  feed(bytes);
  advance();
}

void Session::onEndOfInput() {
  inputEnded_ = true;
  advance();
}

bool Session::isCongested() const { return channel_.unwrittenBytes() > kUnreadBytes; }

bool Session::hasRoom() const {
  return openCalls_ < limits::kRequestsInFlight && heldBytes_ < kHeldBytes && !isCongested();
}

void Session::advance() {
  while (!stoppedReading_ && hasRoom()) {
    if (handleNextMessage()) continue;
    if (inputEnded_) {
      stopReading();
      handleEndOfInput();
    }
    break;
  }
  for (size_t priority = 0; priority < lanes_.size(); ++priority) {
    Lane& lane = lanes_[priority];
    while (!ended_ && !isCongested() && !lane.waiting.empty() &&
           lane.running.size() < kWorkersPerClient[priority]) {
      const std::shared_ptr<Call> call = std::move(lane.waiting.front());
      lane.waiting.pop_front();
      run(call);
    }
  }
  channel_.setReading(!stoppedReading_ && !inputEnded_ && hasRoom());
  if (stoppedReading_ && openCalls_ == 0 && channel_.unwrittenBytes() == 0) end();
}

void Session::start(Job job) {
  Task::ProgressListener listener;
  if (job.progress) {
    listener = loop_.relay([self = weak_from_this(), progress = job.progress](const auto&... report) {
      if (const auto session = self.lock(); session && !session->isCongested()) progress(report...);
    });
  }
  ++openCalls_;
  heldBytes_ += job.heldBytes;
  auto call = std::make_shared<Call>(std::move(job), std::move(listener));
  laneOf(call->job).waiting.push_back(call);
}

void Session::run(const std::shared_ptr<Call>& call) {
  try {
    loop_.submit(call->job.priority, [&loop = loop_, self = weak_from_this(), encoding = encoding_, call] {
      call->perform(encoding);
      // A result takes ten times the room of its reply, and only this thread would use that again.
      if (call->reply.size() > limits::kMiB) returnFreeMemory();
      loop.post([self, call] {
        const auto session = self.lock();
        if (!session) return;
        std::erase(session->laneOf(call->job).running, call);
        session->complete(*call);
        session->advance();
      });
    });
    laneOf(call->job).running.push_back(call);
  } catch (const Error& error) {
    call->fail(encoding_, error);
    complete(*call);
  }
}

void Session::complete(Call& call) {
  --openCalls_;
  heldBytes_ -= call.job.heldBytes;
  if (call.job.finish) call.job.finish(call.succeeded);
  send(std::move(call.reply));
}

void Session::cancel(const Value& id) {
  if (id.isNull()) return;
  for (Lane& lane : lanes_) {
    for (const auto& call : lane.running) {
      if (call->job.id == id) call->task.cancel();
    }
    for (auto& call : std::exchange(lane.waiting, {})) {
      if (call->job.id == id) {
        call->fail(encoding_, Cancelled());
        complete(*call);
      } else {
        lane.waiting.push_back(std::move(call));
      }
    }
  }
}

void Session::send(std::string bytes) {
  if (!ended_ && !bytes.empty()) channel_.write(std::move(bytes));
}

void Session::end() {
  if (std::exchange(ended_, true)) return;
  stopReading();
  channel_.setReading(false);
  loop_.post(onEnd_);
}

size_t memoryBytesOf(const Value& value) {
  size_t bytes = sizeof(Value) + value.string().size();
  for (const Value& item : value.items()) bytes += memoryBytesOf(item);
  for (const auto& [key, member] : value.members()) bytes += key.size() + memoryBytesOf(member);
  return bytes;
}

}  // namespace irnav

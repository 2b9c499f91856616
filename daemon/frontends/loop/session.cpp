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

struct Session::Call : MemoryGuard::Work, std::enable_shared_from_this<Call> {
  Call(Session& owner, Job job, Task::ProgressListener listener)
      : session(owner.weak_from_this()),
        guard(owner.loop_.memoryGuard()),
        job(std::move(job)),
        listener(std::move(listener)),
        task(std::make_unique<Task>(this->job.priority, this->listener)) {}

  std::weak_ptr<Session> session;
  MemoryGuard& guard;
  Job job;
  Task::ProgressListener listener;
  std::unique_ptr<Task> task;
  Parcel reply;
  bool succeeded = false;
  bool isInterrupted = false;  // by the guard
  bool isWithdrawn = false;    // by the client

  void perform(const Encoding& encoding) {
    try {
      if (task->cancelled()) throw Cancelled();
      const Writable result = job.work(*task);
      if (!job.id.isNull()) reply = encoding.result(job.id, result);
      succeeded = true;
    } catch (const std::exception& error) {
      fail(encoding, error);
    }
  }

  void fail(const Encoding& encoding, const std::exception& error) {
    if (!job.id.isNull()) reply = Parcel(encoding.failure(job.id, error));
  }

  void withdraw() {
    isWithdrawn = true;
    task->cancel();
    guard.stopPostponing(*this);
  }

  void interrupt() override {
    isInterrupted = true;
    task->cancel();
  }

  void startAgain() override {
    const auto owner = session.lock();
    if (!owner) return guard.finished(*this);
    isInterrupted = false;
    if (!isWithdrawn) task = std::make_unique<Task>(job.priority, listener);
    owner->run(shared_from_this());
  }
};

Session::Session(Loop& loop, Channel::Ends ends, Encoding encoding)
    : loop_(loop), channel_(std::move(ends), *this), encoding_(encoding) {
  loop_.memoryGuard().add(*this);
}

Session::~Session() {
  loop_.memoryGuard().remove(*this);
  for (const Lane& lane : lanes_) {
    for (const auto& call : lane.running) call->withdraw();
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
      lane.running.push_back(call);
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
  auto call = std::make_shared<Call>(*this, std::move(job), std::move(listener));
  laneOf(call->job).waiting.push_back(call);
}

void Session::run(const std::shared_ptr<Call>& call) {
  const auto report = [&loop = loop_, call] {
    loop.post([call] {
      const auto session = call->session.lock();
      session ? session->returned(call) : call->guard.finished(*call);
    });
  };
  call->guard.started(call);
  try {
    loop_.submit(call->job.priority, [encoding = encoding_, call, report] {
      call->perform(encoding);
      // Only this thread would use again what a long result or a request that was cut off has freed.
      if (call->reply.size() > limits::kMiB || call->task->cancelled()) returnFreeMemory();
      report();
    });
  } catch (const Error& error) {
    call->fail(encoding_, error);
    report();
  }
}

void Session::returned(const std::shared_ptr<Call>& call) {
  if (call->isInterrupted && !call->isWithdrawn) {
    call->reply = {};
    call->succeeded = false;
    return call->guard.postpone(call);
  }
  call->guard.finished(*call);
  std::erase(laneOf(call->job).running, call);
  complete(*call);
  advance();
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
      if (call->job.id == id) call->withdraw();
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

void Session::send(Parcel parcel) {
  if (ended_ || parcel.empty()) return;
  channel_.write(std::move(parcel));
  if (channel_.unwrittenBytes() > 0) loop_.memoryGuard().watch();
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

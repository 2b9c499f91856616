#include "frontends/rpc/connection.h"

#include <fmt/format.h>

#include <cerrno>

#include "protocol/method.h"
#include "support/error.h"
#include "support/paths.h"
#include "support/text.h"

namespace irnav::rpc {
namespace {

constexpr std::chrono::milliseconds kCongestionRetry{200};

std::string pathArgument(const Message& request) {
  const std::string& path = request.body["path"].string();
  if (path.empty() || contains(path, {"\0", 1}) || request.body.size() != 1) {
    throw BadRequest(fmt::format("{} takes one argument, `path`: a dump or a folder", request.method));
  }
  return absolutePath(path);
}

}  // namespace

Connection::Connection(Loop& loop, Channel::Ends ends, Workspace& workspace, FolderWatches& watches)
    : Session(loop, std::move(ends), {packResult, encodeFailure}),
      workspace_(workspace),
      watches_(watches),
      changesTimer_(loop, [this] { sendChanges(); }) {}

bool Connection::handleNextMessage() {
  std::optional<Message> message = decoder_.next();
  if (!message) return false;
  // Stray text reads as one value a byte, and deserves one complaint.
  const bool isJunk = message->kind == Message::Kind::Invalid && message->id.isNull();
  if (std::exchange(isInJunk_, isJunk) && isJunk) return true;
  switch (message->kind) {
    case Message::Kind::Request:
      handleRequest(std::move(*message));
      break;
    case Message::Kind::Notification:
      if (message->method == "cancel") cancel(message->body["id"]);
      break;
    case Message::Kind::Reply:  // the daemon asks nothing
      break;
    case Message::Kind::Fatal:
      failure_ = message->error;
      stopReading();
      [[fallthrough]];
    case Message::Kind::Invalid:
      refuse(message->id, BadRequest(message->error));
      break;
  }
  return true;
}

void Connection::handleEndOfInput() {
  if (decoder_.isMidMessage()) failure_ = "the input ended in the middle of a message";
}

void Connection::handleRequest(Message request) {
  const Value id = request.id;
  try {
    if (request.method == "subscribe") {
      subscribe(id, pathArgument(request));
    } else if (request.method == "unsubscribe") {
      const std::string path = pathArgument(request);
      subscriptions_.erase(path);
      send(encodeResult(id, Value::map({{"path", path}})));
    } else {
      callMethod(std::move(request));
    }
  } catch (const Error& error) {
    refuse(id, error);
  }
}

void Connection::callMethod(Message request) {
  const Method& method = findMethod(request.method);
  auto warnings = std::make_shared<std::vector<std::string>>();
  Job job = {.id = request.id, .priority = method.priority, .heldBytes = memoryBytesOf(request.body)};
  job.work = [&workspace = workspace_, &method, warnings,
              arguments = std::move(request.body)](const Task& task) {
    Answer answer = call(workspace, method, arguments, task);
    *warnings = std::move(answer.warnings);
    return std::move(answer.write);
  };
  job.progress = [this, id = request.id](const std::string& what, size_t done, size_t total) {
    sendProgress(Value::map({{"id", id}}), what, done, total);
  };
  job.finish = [this, id = request.id, warnings](bool /*succeeded*/) {
    if (subscriptions_.empty()) return;
    for (const std::string& warning : *warnings) {
      send(encodeNotification("warning", Value::map({{"id", id}, {"message", warning}})));
    }
  };
  start(std::move(job));
}

void Connection::subscribe(const Value& id, const std::string& path) {
  if (!subscriptions_.contains(path) && subscriptions_.size() >= limits::kSubscriptions) {
    throw BadRequest(fmt::format("a client can subscribe to at most {} paths", limits::kSubscriptions));
  }
  subscriptions_.try_emplace(path);
  auto seen = std::make_shared<FolderWatch::Look>();
  Job job = {.id = id, .heldBytes = path.size()};
  job.work = [&workspace = workspace_, path, seen](const Task& /*task*/) {
    if (!stampOf(path)) throwFileError(path, errno);
    *seen = FolderWatch::lookAt(workspace, path);
    return writable(Value::map({{"path", path}}));
  };
  job.finish = [this, path, seen](bool succeeded) {
    const auto found = subscriptions_.find(path);
    if (found == subscriptions_.end() || found->second.watch) return;
    if (succeeded) {
      addSubscription(path, *seen);
    } else {
      subscriptions_.erase(found);
    }
  };
  start(std::move(job));
}

void Connection::addSubscription(const std::string& path, const FolderWatch::Look& seen) {
  Subscription& subscription = subscriptions_[path];
  subscription.listener = std::make_shared<FolderWatch::Listener>();
  subscription.listener->changed = [this, &subscription] {
    subscription.owesChange = true;
    sendChanges();
  };
  subscription.listener->progress = [this, path](const std::string& what, size_t done, size_t total) {
    sendProgress(Value::map({{"path", path}}), what, done, total);
  };
  subscription.watch = watches_.of(path);
  subscription.watch->add(subscription.listener, seen);
}

void Connection::sendChanges() {
  if (isCongested()) {
    changesTimer_.start(kCongestionRetry);
    return;
  }
  for (auto& [path, subscription] : subscriptions_) {
    if (!std::exchange(subscription.owesChange, false)) continue;
    send(encodeNotification("changed", Value::map({{"path", path}})));
  }
}

void Connection::sendProgress(Value subject, const std::string& what, size_t done, size_t total) {
  if (subscriptions_.empty() || isCongested()) return;
  send(encodeNotification("progress", subject.set("what", what).set("done", done).set("total", total)));
}

}  // namespace irnav::rpc

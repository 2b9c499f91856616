#include "frontends/lsp/connection.h"

#include <fmt/format.h>

#include <chrono>

#include "frontends/lsp/uri.h"
#include "support/json.h"
#include "support/text.h"

namespace irnav::lsp {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::chrono::milliseconds kProgressDelay{300};  // a bar for quicker work only flickers

Value answerOrTell(const Feature& feature, Context& context, const Value& parameters) {
  try {
    context.task.checkpoint();
    const Task::Running running(context.task.priority());
    return feature.answer(context, parameters);
  } catch (const Cancelled&) {
    throw;
  } catch (const BadRequest&) {
    throw;
  } catch (const Error& error) {
    if (feature.asker == Feature::Asker::Automatic) return {};
    // Most editors only log a failed request.
    if (feature.asker == Feature::Asker::Person) context.tell(Severity::Error, error.what());
    throw;
  }
}

// VS Code makes [text](command:…) in a message a link that runs the command.
std::string withoutLinks(std::string text) {
  for (size_t at = text.find("]("); at != std::string::npos; at = text.find("](", at)) text.insert(++at, " ");
  return text;
}

}  // namespace

Connection::Connection(Loop& loop, Channel::Ends ends, Workspace& workspace, ReportFolder& reports)
    : Session(loop, std::move(ends), {packResult, encodeFailure}),
      workspace_(workspace),
      reports_(reports),
      progress_(std::bind_front(&Connection::notify, this), std::bind_front(&Connection::ask, this)) {}

bool Connection::handleNextMessage() {
  std::optional<Message> message = decoder_.next();
  if (!message) return false;
  switch (message->kind) {
    case Message::Kind::Request:
      handleRequest(std::move(*message));
      break;
    case Message::Kind::Notification:
      handleNotification(*message);
      break;
    case Message::Kind::Reply:
      handleReply(*message);
      break;
    case Message::Kind::Fatal:
      failure_ = message->error;
      stopReading();
      [[fallthrough]];
    case Message::Kind::Invalid:
      refuse(message->id, ProtocolError(message->code, message->error));
      break;
  }
  return true;
}

void Connection::handleEndOfInput() {
  if (decoder_.isMidMessage()) failure_ = "the input ended in the middle of a message";
}

void Connection::handleRequest(Message request) {
  const auto reject = [&](ErrorCode code, const std::string& why) {
    refuse(request.id, ProtocolError(code, why));
  };
  if (isShutDown_) {
    reject(ErrorCode::InvalidRequest, "the server is shut down");
  } else if (request.method == "initialize" && editor_) {
    reject(ErrorCode::InvalidRequest, "the server is initialized already");
  } else if (request.method == "initialize") {
    editor_ = std::make_shared<const Editor>(editorFrom(request.body));
    send(encodeResult(request.id, initializeResult(*editor_)));
  } else if (!editor_) {
    reject(ErrorCode::NotInitialized, "the first request must be initialize");
  } else if (request.method == "shutdown") {
    isShutDown_ = true;
    folders_.clear();
    send(encodeResult(request.id, {}));
  } else if (const Feature* feature = findFeature(request.method)) {
    answer(*feature, std::move(request));
  } else {
    reject(ErrorCode::MethodNotFound, fmt::format("unknown method '{}'", shortened(request.method, 60)));
  }
}

void Connection::handleNotification(const Message& notification) {
  if (notification.method == "exit") {
    exitedWithoutShutdown_ = !isShutDown_;
    stopReading();
  } else if (notification.method == "$/cancelRequest") {
    cancel(notification.body["id"]);
  } else if (notification.method == "window/workDoneProgress/cancel") {
    cancel(progress_.requestOf(notification.body["token"]));
  } else if (editor_ && !isShutDown_) {
    synchronise(notification);
  }
}

void Connection::handleReply(const Message& reply) {
  if (const auto awaited = awaitedReplies_.extract(reply.id.integer())) {
    awaited.mapped()(reply.error.empty() && reply.body["success"] != Value(false));
  }
}

void Connection::answer(const Feature& feature, Message request) {
  auto outbox = std::make_shared<Outbox>(Outbox{.isQuiet = feature.asker == Feature::Asker::Automatic});
  const ProgressBars::Subject subject = {toJson(request.id), request.id, request.body["workDoneToken"]};
  Job job = {.id = request.id, .heldBytes = memoryBytesOf(request.body)};
  job.work = [&workspace = workspace_, &reports = reports_, &feature, editor = editor_, outbox,
              parameters = std::move(request.body)](const Task& task) {
    *outbox = {.isQuiet = outbox->isQuiet};  // This may be a second start.
    Context context(workspace, reports, *editor, task, *outbox);
    Value result = answerOrTell(feature, context, parameters);
    return context.longResult ? std::move(context.longResult) : writable(std::move(result));
  };
  if (editor_->showsProgress || !subject.token.isNull()) {
    job.progress = [this, subject, dueAt = Clock::now() + kProgressDelay](const auto&... report) {
      if (!subject.token.isNull() || Clock::now() >= dueAt) progress_.report(subject, report...);
    };
  }
  job.finish = [this, work = subject.work, outbox](bool /*succeeded*/) {
    progress_.end(work);
    if (!outbox->isQuiet) deliver(*outbox);
    if (outbox->pending) workOutSources(*outbox->pending);
  };
  start(std::move(job));
}

void Connection::deliver(const Outbox& outbox) {
  for (const std::string& warning : outbox.warnings) {
    if (warningsShown_.size() == limits::kProblemsPerFile) warningsShown_.clear();
    if (warningsShown_.insert(warning).second) show(Severity::Warning, {warning});
  }
  for (const auto& [severity, message] : outbox.messages) show(severity, {message});
  if (!outbox.shown) return;
  const auto showAsMessage = [this, lines = outbox.shown->lines] { show(Severity::Information, lines); };
  if (!editor_->showsDocuments) {
    showAsMessage();
    return;
  }
  ask("window/showDocument",
      Value::map({{"uri", outbox.shown->uri}, {"takeFocus", true}, {"selection", outbox.shown->selection}}),
      [showAsMessage](bool wasShown) {
        if (!wasShown) showAsMessage();
      });
}

void Connection::notify(std::string_view method, const Value& parameters) {
  send(encodeNotification(method, parameters));
}

void Connection::ask(std::string_view method, const Value& parameters, std::function<void(bool)> onReply) {
  if (awaitedReplies_.size() == limits::kRequestsInFlight) awaitedReplies_.erase(awaitedReplies_.begin());
  awaitedReplies_[++lastRequest_] = std::move(onReply);
  send(encodeRequest(lastRequest_, method, parameters));
}

void Connection::show(Severity severity, std::vector<std::string> lines) {
  for (std::string& line : lines) line = withoutLinks(printable(line));
  notify("window/showMessage",
         Value::map({{"type", static_cast<int>(severity)}, {"message", "irnav: " + join(lines, "\n")}}));
}

}  // namespace irnav::lsp

// The editor at the other end: the protocol's life cycle, its open documents, and the requests in both
// directions. What a request means is in features.h.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <set>
#include <string>

#include "frontends/loop/folder_watch.h"
#include "frontends/loop/session.h"
#include "frontends/lsp/codec.h"
#include "frontends/lsp/features.h"
#include "frontends/lsp/progress_bars.h"

namespace irnav::lsp {

class Connection : public Session {
 public:
  Connection(Loop& loop, Channel::Ends ends, Workspace& workspace, ReportFolder& reports);

  // Why its input could not be read to the end, or "".
  const std::string& failure() const { return failure_; }
  bool exitedWithoutShutdown() const { return exitedWithoutShutdown_; }

 private:
  struct WatchedFolder {
    std::shared_ptr<FolderWatch> watch;
    std::shared_ptr<FolderWatch::Listener> listener;
  };

  void feed(std::string_view bytes) override { decoder_.feed(bytes); }
  bool handleNextMessage() override;
  void handleEndOfInput() override;

  // connection.cpp
  void handleRequest(Message request);
  void handleNotification(const Message& notification);
  void handleReply(const Message& reply);
  void answer(const Feature& feature, Message request);
  void deliver(const Outbox& outbox);
  void notify(std::string_view method, const Value& parameters);
  void ask(std::string_view method, const Value& parameters, std::function<void(bool succeeded)> onReply);
  void show(Severity severity, std::vector<std::string> lines);

  // connection_documents.cpp
  void synchronise(const Message& notification);
  void setBuffer(const std::string& path, std::shared_ptr<Buffer> buffer);
  void close(const std::string& path, const std::string& uri);
  void watchFolderOf(const std::string& path);
  void workOutSources(const Place& row);
  void diagnose(const std::string& path);

  Workspace& workspace_;
  ReportFolder& reports_;
  Decoder decoder_;
  ProgressBars progress_;
  std::shared_ptr<const Editor> editor_;  // null until `initialize`
  std::map<std::string, WatchedFolder> folders_;
  std::map<std::string, bool> diagnosing_;   // by path: whether to do it again afterwards
  std::set<std::string> workingOutSources_;  // by path
  std::map<int64_t, std::function<void(bool)>> awaitedReplies_;
  std::set<std::string> warningsShown_;
  int64_t lastRequest_ = 0;
  std::string failure_;
  bool isShutDown_ = false;
  bool exitedWithoutShutdown_ = false;
};

}  // namespace irnav::lsp

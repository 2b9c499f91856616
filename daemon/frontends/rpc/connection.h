// One msgpack-RPC client. Methods come from the table in protocol/; only subscriptions live here, since they
// belong to a connection.
#pragma once

#include <map>
#include <memory>
#include <string>

#include "frontends/loop/folder_watch.h"
#include "frontends/loop/session.h"
#include "frontends/rpc/codec.h"
#include "workspace/workspace.h"

namespace irnav::rpc {

class Connection : public Session {
 public:
  Connection(Loop& loop, Channel::Ends ends, Workspace& workspace, FolderWatches& watches);

  // Why its input could not be read to the end, or "".
  const std::string& failure() const { return failure_; }

 private:
  struct Subscription {
    std::shared_ptr<FolderWatch> watch;
    std::shared_ptr<FolderWatch::Listener> listener;
    bool owesChange = false;  // held back while the client was not reading
  };

  void feed(std::string_view bytes) override { decoder_.feed(bytes); }
  bool handleNextMessage() override;
  void handleEndOfInput() override;

  void handleRequest(Message request);
  void callMethod(Message request);
  void subscribe(const Value& id, const std::string& path);
  void addSubscription(const std::string& path, const FolderWatch::Look& seen);
  void sendChanges();
  void sendProgress(Value subject, const std::string& what, size_t done, size_t total);

  Workspace& workspace_;
  FolderWatches& watches_;
  Decoder decoder_;
  std::map<std::string, Subscription> subscriptions_;
  Timer changesTimer_;
  std::string failure_;
  bool isInJunk_ = false;
};

}  // namespace irnav::rpc

#include "frontends/rpc/server.h"

#include <fmt/format.h>
#include <sys/resource.h>

#include <list>

#include "frontends/loop/standard_streams.h"
#include "frontends/rpc/connection.h"
#include "frontends/rpc/socket.h"
#include "support/error.h"

namespace irnav::rpc {
namespace {

class SocketServer {
 public:
  SocketServer(Workspace& workspace, const std::string& path, std::chrono::milliseconds idleTimeout)
      : workspace_(workspace), idleTimeout_(idleTimeout), file_(path) {
    listener_ = openPipe(loop_, file_.takeListener());
    listener_->data = this;
    const auto onClient = [](uv_stream_t* stream, int status) {
      if (status == 0) static_cast<SocketServer*>(stream->data)->accept();
    };
    checkStatus(uv_listen(streamOf(listener_), SOMAXCONN, onClient), "listen");
  }

  void run() {
    leaveIfIdle();
    loop_.run();
  }

 private:
  static uv_stream_t* streamOf(const Handle<uv_pipe_t>& pipe) {
    return reinterpret_cast<uv_stream_t*>(pipe.get());
  }

  static void turnAway(const Handle<uv_pipe_t>& client, const std::string& reason) {
    std::string bytes = encodeFailure({}, Error(reason));
    const uv_buf_t buffer = uv_buf_init(bytes.data(), static_cast<unsigned>(bytes.size()));
    uv_try_write(streamOf(client), &buffer, 1);
  }

  void accept() {
    Handle<uv_pipe_t> client = loop_.open(nullptr, uv_pipe_init, 0);
    if (uv_accept(streamOf(listener_), streamOf(client)) != 0) return;
    int socket = -1;
    uv_fileno(reinterpret_cast<uv_handle_t*>(client.get()), &socket);
    if (!isPeerThisUser(socket)) {
      turnAway(client, "this daemon belongs to another user");
    } else if (clients_.size() >= limits::kClients) {
      turnAway(client, fmt::format("the daemon serves at most {} clients at once", limits::kClients));
    } else {
      serve(std::move(client));
    }
  }

  void serve(Handle<uv_pipe_t> client) {
    idleTimer_.stop();
    clients_.push_front(
        std::make_shared<Connection>(loop_, Channel::Ends{std::move(client)}, workspace_, watches_));
    clients_.front()->open([this, entry = clients_.begin()] {
      clients_.erase(entry);
      leaveIfIdle();
    });
  }

  void leaveIfIdle() {
    if (clients_.empty() && idleTimeout_.count() > 0) idleTimer_.start(idleTimeout_);
  }

  Workspace& workspace_;
  std::chrono::milliseconds idleTimeout_;
  Loop loop_{workspace_.memoryLimit()};
  FolderWatches watches_{loop_, workspace_};
  Timer idleTimer_{loop_, [this] { loop_.stop(); }};
  std::list<std::shared_ptr<Connection>> clients_;
  Handle<uv_pipe_t> listener_;
  SocketFile file_;  // last, so that it is gone before anything waits for a worker
};

// Clients must not use up the descriptors that reading dumps needs.
void raiseDescriptorLimit() {
  rlimit limit = {};
  if (getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
}

}  // namespace

void serveStandardStreams(Workspace& workspace) {
  StandardStreams streams;
  Loop loop(workspace.memoryLimit());
  FolderWatches watches(loop, workspace);
  const auto connection = std::make_shared<Connection>(loop, streams.open(loop), workspace, watches);
  connection->open([&loop] { loop.stop(); });
  loop.run();
  if (!connection->failure().empty()) throw Error(connection->failure());
}

void serveSocket(Workspace& workspace, const std::string& path, std::chrono::milliseconds idleTimeout) {
  reserveStandardStreams();
  raiseDescriptorLimit();
  SocketServer(workspace, path, idleTimeout).run();
}

}  // namespace irnav::rpc

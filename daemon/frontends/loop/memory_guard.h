// The workspace keeps its indexes within the memory limit. This sees to the rest, which grows with the number
// of clients: what running requests hold, and replies that nobody reads.
//
// While the process is over its limit, only one long request goes on. The others are cancelled, which frees
// all that they hold, and start again one at a time. Merely pausing them could deadlock, since a paused
// request may be reading a stage that the running one waits for.
#pragma once

#include <chrono>
#include <functional>
#include <list>
#include <memory>
#include <vector>

#include "frontends/loop/loop.h"

namespace irnav {

// Use it on the loop's thread only.
class MemoryGuard {
 public:
  using Clock = std::chrono::steady_clock;

  class Work {
   public:
    virtual ~Work() = default;
    virtual void interrupt() = 0;  // It must soon end, with finished() or postpone().
    virtual void startAgain() = 0;
  };

  class Client {
   public:
    virtual ~Client() = default;
    virtual size_t unreadMemory() const = 0;
    virtual Clock::time_point lastRead() const = 0;
    virtual void disconnect() = 0;
  };

  MemoryGuard(Loop& loop, size_t limit);

  void started(std::shared_ptr<Work> work);
  void finished(const Work& work);
  void postpone(std::shared_ptr<Work> work);
  void stopPostponing(const Work& work);  // starts it now, if it waits

  void add(Client& client) { clients_.push_back(&client); }
  void remove(Client& client) { std::erase(clients_, &client); }
  void watch();  // Call it when a client has been left something to read.

 private:
  struct Running {
    std::shared_ptr<Work> work;
    Clock::time_point since;
  };

  void look();
  void thinOutWork();
  bool dropStalledClients();  // gives whether too much is still unread
  void resumeNext();

  size_t limit_;
  Timer timer_;
  bool isWatching_ = false;
  std::list<Running> running_;  // the oldest first
  std::list<std::shared_ptr<Work>> postponed_;
  const Work* favoured_ = nullptr;  // the one that goes on
  std::vector<Client*> clients_;
};

}  // namespace irnav

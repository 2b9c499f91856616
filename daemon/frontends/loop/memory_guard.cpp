#include "frontends/loop/memory_guard.h"

#include <algorithm>
#include <utility>

#include "support/limits.h"
#include "support/memory.h"

namespace irnav {
namespace {

constexpr std::chrono::milliseconds kLookInterval{20};
// Quick questions hold little, and an editor waits for them.
constexpr std::chrono::milliseconds kQuickRequest{100};
constexpr std::chrono::seconds kStall{2};

}  // namespace

MemoryGuard::MemoryGuard(Loop& loop, size_t limit) : limit_(limit), timer_(loop, [this] { look(); }) {}

void MemoryGuard::started(std::shared_ptr<Work> work) {
  running_.push_back({std::move(work), Clock::now()});
  if (running_.size() > 1) watch();
}

void MemoryGuard::finished(const Work& work) {
  std::erase_if(running_, [&](const Running& each) { return each.work.get() == &work; });
  if (favoured_ == &work) favoured_ = nullptr;
  resumeNext();
}

void MemoryGuard::postpone(std::shared_ptr<Work> work) {
  postponed_.push_back(std::move(work));
  finished(*postponed_.back());
}

void MemoryGuard::stopPostponing(const Work& work) {
  const auto found = std::ranges::find(postponed_, &work, [](const auto& each) { return each.get(); });
  if (found == postponed_.end()) return;
  const std::shared_ptr<Work> waiting = std::move(*found);
  postponed_.erase(found);
  waiting->startAgain();
}

void MemoryGuard::resumeNext() {
  if (favoured_ != nullptr || postponed_.empty()) return;
  favoured_ = postponed_.front().get();
  stopPostponing(*favoured_);
}

void MemoryGuard::watch() {
  if (!std::exchange(isWatching_, true)) timer_.start(kLookInterval);
}

void MemoryGuard::look() {
  isWatching_ = false;
  if (running_.size() > 1) thinOutWork();
  if (dropStalledClients() || running_.size() > 1) watch();
}

void MemoryGuard::thinOutWork() {
  const size_t resident = residentBytes();
  if (resident <= limits::kSharedWorkBytes || resident - limits::kSharedWorkBytes <= limit_) return;
  for (const auto& [work, since] : running_) {
    if (Clock::now() - since < kQuickRequest) break;
    if (favoured_ == nullptr) favoured_ = work.get();
    if (favoured_ != work.get()) work->interrupt();
  }
}

bool MemoryGuard::dropStalledClients() {
  size_t unread = 0;
  std::vector<Client*> stalled;
  for (Client* client : clients_) {
    unread += client->unreadMemory();
    if (client->unreadMemory() > 0 && Clock::now() - client->lastRead() > kStall) stalled.push_back(client);
  }
  // One client alone is bounded by not being read from.
  if (clients_.size() < 2) return false;
  std::ranges::sort(stalled, std::greater(), &Client::unreadMemory);
  for (Client* client : stalled) {
    if (unread <= limits::kUnreadReplyBytes) break;
    unread -= client->unreadMemory();
    client->disconnect();
  }
  return unread > limits::kUnreadReplyBytes;
}

}  // namespace irnav

// The editor's open documents: their diagnostics, and the folders that are kept indexed for them.
#include <algorithm>

#include "frontends/lsp/connection.h"
#include "frontends/lsp/uri.h"

namespace irnav::lsp {
namespace {

std::optional<Fingerprint> fingerprintIn(const Message& notification, const Value& holder) {
  if (holder.has("range") || !holder["text"].isString()) return std::nullopt;
  return notification.text ? *notification.text : fingerprintOf(holder["text"].string());
}

}  // namespace

void Connection::synchronise(const Message& notification) {
  const Value& document = notification.body["textDocument"];
  const std::string& uri = document["uri"].string();
  const std::optional<std::string> path = pathOf(uri);
  if (!path || isReport(*path)) return;
  if (notification.method == "textDocument/didOpen") {
    // A client that knows that answers come from the disk may spare itself the text.
    std::optional<Fingerprint> fingerprint = fingerprintIn(notification, document);
    if (fingerprint && fingerprint->lines == 0) fingerprint.reset();
    setBuffer(*path, std::make_shared<Buffer>(uri, fingerprint, false));
  } else if (notification.method == "textDocument/didChange") {
    const Value::List& changes = notification.body["contentChanges"].items();
    if (!changes.empty())
      setBuffer(*path, std::make_shared<Buffer>(uri, fingerprintIn(notification, changes.back()), true));
  } else if (notification.method == "textDocument/didSave") {
    setBuffer(*path, std::make_shared<Buffer>(uri, std::nullopt, false));
  } else if (notification.method == "textDocument/didClose") {
    close(*path, uri);
  }
}

void Connection::setBuffer(const std::string& path, std::shared_ptr<Buffer> buffer) {
  if (editor_->buffers.size() >= limits::kOpenDocuments && !editor_->buffers.contains(path)) return;
  auto editor = std::make_shared<Editor>(*editor_);
  editor->buffers[path] = std::move(buffer);
  editor_ = std::move(editor);
  diagnose(path);
  watchFolderOf(path);
}

void Connection::close(const std::string& path, const std::string& uri) {
  auto editor = std::make_shared<Editor>(*editor_);
  if (editor->buffers.erase(path) == 0) return;
  editor_ = std::move(editor);
  notify("textDocument/publishDiagnostics", Value::map({{"uri", uri}, {"diagnostics", Value::list()}}));
  const std::string folder(parentPath(path));
  if (std::ranges::none_of(editor_->buffers,
                           [&](const auto& open) { return parentPath(open.first) == folder; })) {
    folders_.erase(folder);
    progress_.end(folder);
  }
}

// The watch is on the file, which stands for the stages that belong with it. On the folder, it would crawl a
// home that holds one stray dump.
void Connection::watchFolderOf(const std::string& path) {
  const std::string folder(parentPath(path));
  if (folders_.size() >= limits::kSubscriptions || !folders_.try_emplace(folder).second) return;
  auto seen = std::make_shared<FolderWatch::Look>();
  Job job = {.heldBytes = path.size()};
  job.work = [&workspace = workspace_, path, seen](const Task& task) {
    *seen = FolderWatch::lookAt(workspace, path);
    // The open file first, or indexing would scan it beside the first question. A failure is reported there.
    workspace.open(path, INT32_MAX, task);
    return writable({});
  };
  job.finish = [this, path, folder, seen](bool /*succeeded*/) {
    const auto found = folders_.find(folder);
    if (found == folders_.end() || found->second.watch) return;
    auto& [watch, listener] = found->second;
    listener = std::make_shared<FolderWatch::Listener>();
    listener->changed = [this, folder] {
      for (const auto& [open, buffer] : editor_->buffers) {
        if (parentPath(open) == folder) diagnose(open);
      }
      advance();
    };
    listener->progress = [this, folder](const std::string& what, size_t done, size_t total) {
      if (editor_->showsProgress && !isCongested()) progress_.report({folder}, what, done, total);
      if (done == total) progress_.end(folder);
    };
    watch = std::make_shared<FolderWatch>(loop(), workspace_, path);
    watch->add(listener, *seen);
  };
  start(std::move(job));
}

void Connection::workOutSources(const Place& row) {
  if (!workingOutSources_.insert(row.path).second) return;
  auto isAtHand = std::make_shared<bool>(false);
  Job job = {.heldBytes = row.path.size()};
  job.work = [&workspace = workspace_, row, isAtHand](const Task& task) {
    workspace.open(row.path, row.line, task).provenance();
    // If it did not fit into memory, asking the editor to refresh would only start this again.
    *isAtHand = workspace.open(row.path, row.line, task).hasProvenanceAtHand();
    return writable({});
  };
  job.finish = [this, path = row.path, isAtHand](bool /*succeeded*/) {
    workingOutSources_.erase(path);
    if (*isAtHand && editor_->refreshesHints) ask("workspace/inlayHint/refresh", {}, [](bool /*done*/) {});
  };
  start(std::move(job));
}

// One at a time for each file, so that the last to be published is the newest.
void Connection::diagnose(const std::string& path) {
  if (const auto [entry, isNew] = diagnosing_.try_emplace(path, false); !isNew) {
    entry->second = true;
    return;
  }
  auto found = std::make_shared<Value>(Value::list());
  Job job = {.heldBytes = path.size()};
  job.work = [&workspace = workspace_, &reports = reports_, editor = editor_, path, found](const Task& task) {
    Outbox outbox = {.isQuiet = true};
    Context context(workspace, reports, *editor, task, outbox);
    *found = diagnostics(context, path);
    return writable({});
  };
  job.finish = [this, path, found](bool /*succeeded*/) {
    const bool isOutdated = diagnosing_.extract(path).mapped();
    const auto open = editor_->buffers.find(path);
    if (open == editor_->buffers.end()) return;
    if (isOutdated) {
      diagnose(path);
    } else {
      notify("textDocument/publishDiagnostics",
             Value::map({{"uri", open->second->uri()}, {"diagnostics", *found}}));
    }
  };
  start(std::move(job));
}

}  // namespace irnav::lsp

#include "frontends/setup/installation.h"

#include <fmt/format.h>
#include <unistd.h>

#include <map>
#include <optional>

#include "frontends/setup/disk.h"
#include "support/error.h"
#include "support/hash.h"
#include "support/json.h"
#include "support/paths.h"

namespace irnav {
namespace {

struct ReceiptEntry {
  std::string fingerprint;  // of what irnav wrote
  std::string backup = {};  // This is what to add to the name for the copy of what it replaced, if any.
  bool isLink = false;
};

using Receipt = std::map<std::string, ReceiptEntry>;

std::string fingerprintOf(std::string_view content) { return fmt::format("{:016x}", hashOf(content)); }

Receipt readReceipt(const std::string& path) {
  const auto damaged = [&] { return Error(path + " is damaged: delete it, and run irnav setup again"); };
  Value entries;
  try {
    entries = parseJson(readIfPresent(path).value_or("{}"));
  } catch (const BadRequest&) {
    throw damaged();
  }
  Receipt receipt;
  for (const auto& [name, entry] : entries.members()) {
    const std::string& backup = entry["backup"].string();
    if (!isInside(absolutePath(joinPath(parentPath(path), name)), parentPath(path)) ||
        backup.find('/') != std::string::npos) {
      throw damaged();
    }
    receipt[name] = {entry["fingerprint"].string(), backup, entry["link"].flag()};
  }
  return receipt;
}

std::string receiptText(const Receipt& receipt) {
  Value entries = Value::map();
  for (const auto& [name, entry] : receipt) {
    entries.set(
        name,
        Value::map({{"fingerprint", entry.fingerprint}, {"backup", entry.backup}, {"link", entry.isLink}}));
  }
  return toJson(entries) + "\n";
}

// The changes to one folder are all worked out before the first is made, so a refusal changes nothing.
class FolderEdit {
 public:
  explicit FolderEdit(const Installation& installation)
      : installation_(installation),
        folder_(absolutePath(installation.folder)),
        old_(readReceipt(pathOf(installation.receipt))) {}

  void put(const InstalledFile& file) {
    const std::string path = pathOf(file.name);
    const auto current = read(path, file.isLink);
    const auto known = old_.extract(file.name);
    ReceiptEntry& entry = new_[file.name];
    entry = {fingerprintOf(file.content), known ? known.mapped().backup : "", file.isLink};
    if (current == file.content) {
      // The old fingerprint goes on showing that the user has edited the file since its backup was made.
      if (known && file.name == installation_.sharedFile) entry = known.mapped();
      changes_.push_back({"unchanged", file.name});
      return;
    }
    FileChange change = {current ? "updated" : "created", file.name};
    const bool isOurs = current && known && known.mapped().fingerprint == fingerprintOf(*current);
    if (current && !isOurs && !file.isLink) {
      entry.backup = freeBackup(path, *current);
      writes_.emplace_back([path, copy = path + entry.backup] { copyWithPermissions(path, copy); });
      change.remark = fmt::format("the old one is {}{}", fileName(path), entry.backup);
    }
    writes_.emplace_back(
        [path, &file] { file.isLink ? replaceLink(path, file.content) : replaceFile(path, file.content); });
    changes_.push_back(change);
  }

  // Takes out each file of the old receipt that was not put again.
  void removeTheRest() {
    for (const auto& [name, entry] : old_) takeOut(name, entry);
  }

  std::vector<FileChange> finish(bool dryRun) const {
    if (dryRun || changes_.empty()) return changes_;
    for (const auto& write : writes_) write();
    const std::string receipt = pathOf(installation_.receipt);
    if (new_.empty()) {
      removeWithEmptyFolders(receipt);
    } else if (const std::string text = receiptText(new_); readIfPresent(receipt) != text) {
      replaceFile(receipt, text);
    }
    return changes_;
  }

 private:
  std::string pathOf(std::string_view name) const { return joinPath(folder_, name); }

  static std::optional<std::string> read(const std::string& path, bool isLink) {
    if (!isLink) return readIfPresent(path);
    auto target = readLinkIfPresent(path);
    if (!target && stampOf(path)) throw Error(path + " is in the way of a link; nothing was changed");
    return target;
  }

  // Gives an ending that is still free, or whose file holds this content already.
  static std::string freeBackup(const std::string& path, const std::string& content) {
    for (int number = 1;; ++number) {
      std::string ending = fmt::format(".~{}~", number);
      if (readIfPresent(path + ending).value_or(content) == content) return ending;
    }
  }

  void removeWithEmptyFolders(const std::string& path) const {
    removeFile(path);
    std::string folder(parentPath(path));
    while ((folder == folder_ || isInside(folder, folder_)) && rmdir(folder.c_str()) == 0)
      folder = std::string(parentPath(folder));
  }

  void takeOut(const std::string& name, const ReceiptEntry& entry) {
    const std::string path = pathOf(name);
    const auto current = read(path, entry.isLink);
    if (!current) return;
    const bool isShared = name == installation_.sharedFile;
    const bool isEdited = fingerprintOf(*current) != entry.fingerprint;
    if (isEdited && !isShared) {
      changes_.push_back({"kept", name, "you have changed it"});
      return;
    }
    const auto backup = entry.backup.empty() || isEdited ? std::nullopt : readIfPresent(path + entry.backup);
    std::string rest = backup.value_or(isShared ? *current : "");
    if (isShared) rest = installation_.withoutOurPart(rest);
    if (!backup && rest.empty()) {
      writes_.emplace_back([this, path] { removeWithEmptyFolders(path); });
      changes_.push_back({"removed", name});
      return;
    }
    writes_.emplace_back([path, rest] { replaceFile(path, rest); });
    if (backup) writes_.emplace_back([copy = path + entry.backup] { removeFile(copy); });
    changes_.push_back({"restored", name, backup ? "" : "your own changes stay"});
  }

  const Installation& installation_;
  std::string folder_;
  Receipt old_;
  Receipt new_;
  std::vector<std::function<void()>> writes_;
  std::vector<FileChange> changes_;
};

}  // namespace

std::vector<FileChange> install(const Installation& installation, bool dryRun) {
  FolderEdit edit(installation);
  for (const InstalledFile& file : installation.files) edit.put(file);
  edit.removeTheRest();
  return edit.finish(dryRun);
}

std::vector<FileChange> uninstall(const Installation& installation, bool dryRun) {
  FolderEdit edit(installation);
  edit.removeTheRest();
  return edit.finish(dryRun);
}

}  // namespace irnav

// The protocol has no way to show a page of text, so an answer goes into a file for the editor to open.
// Beside each is a hidden file that says where its lines lead, which any irnav process can read.
#pragma once

#include <cstdint>
#include <deque>
#include <mutex>
#include <string>
#include <string_view>

#include "support/task.h"
#include "text/page.h"

namespace irnav::lsp {

// Private to the user, made at first use, and removed with its reports. Safe to use from many threads.
class ReportFolder {
 public:
  ReportFolder() = default;
  ReportFolder(const ReportFolder&) = delete;
  ReportFolder& operator=(const ReportFolder&) = delete;
  ~ReportFolder();

  // Returns the report's path. With `follows`, each line leads to the node at that place as it is in the
  // line's own stage.
  std::string write(std::string_view title, const Page& page, const Place& follows = {});

 private:
  void removeOldest();

  std::mutex mutex_;
  std::string path_;
  std::deque<std::string> reports_;
  size_t written_ = 0;
};

bool isReport(std::string_view path);

struct ReportTarget {
  Place place;
  Place follows;
};
ReportTarget reportTarget(const std::string& report, uint32_t line, const Task& task);

}  // namespace irnav::lsp

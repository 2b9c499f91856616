// The node that each name stands for at this point of a scan. Paged, so that one %999999 costs little.
#pragma once

#include <vector>

#include "model/node.h"

namespace irnav {

class NodesByName {
 public:
  NodeId operator[](AtomId name) const {
    const size_t page = name / kPage;
    return page < pages_.size() && !pages_[page].empty() ? pages_[page][name % kPage] : kNone;
  }

  void set(AtomId name, NodeId node) {
    const size_t page = name / kPage;
    if (page >= pages_.size()) pages_.resize(page + 1);
    if (pages_[page].empty()) pages_[page].assign(kPage, kNone);
    pages_[page][name % kPage] = node;
  }

 private:
  static constexpr size_t kPage = 1024;
  std::vector<std::vector<NodeId>> pages_;
};

}  // namespace irnav

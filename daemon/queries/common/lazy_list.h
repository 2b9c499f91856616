// A long list whose items are made when they are read, so that each can be written out and forgotten. Text
// that shows the first few pays only for those.
#pragma once

#include <cstddef>
#include <functional>
#include <utility>
#include <vector>

namespace irnav {

// Unlike the rest of an answer it holds on to stages, so read it while the request's Task lives, on one
// thread at a time. Reading in order is quickest. It throws an Error if a file has been rewritten meanwhile.
template <typename Item>
class LazyList {
 public:
  struct Iterator {
    using value_type = Item;
    using difference_type = std::ptrdiff_t;
    const LazyList* list = nullptr;
    size_t index = 0;

    Item operator*() const { return (*list)[index]; }
    Iterator& operator++() { return *this = {list, index + 1}; }
    Iterator operator++(int) { return {list, index++}; }
    bool operator==(const Iterator&) const = default;
  };

  LazyList() = default;
  LazyList(size_t size, size_t omitted, std::function<Item(size_t)> make)
      : omitted(omitted), size_(size), make_(std::move(make)) {}

  size_t omitted = 0;  // as in a Listing

  size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  Item operator[](size_t index) const { return make_(index); }
  Iterator begin() const { return {this, 0}; }
  Iterator end() const { return {this, size_}; }

  std::vector<Item> slice(size_t first, size_t count) const {
    std::vector<Item> items;
    items.reserve(count);
    for (size_t index = first; index < first + count; ++index) items.push_back(make_(index));
    return items;
  }

 private:
  size_t size_ = 0;
  std::function<Item(size_t)> make_;
};

}  // namespace irnav

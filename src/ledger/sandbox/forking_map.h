// A map that is copied in constant time, so that a ledger of any size is cheap to fork.
//
// It is a tree that branches on the bits of a key's hash. No node changes once it is made: setting
// a key makes new nodes on the way to it, and shares all the others. So copies never see each
// other's changes, and different threads can use them with no lock.
#pragma once

#include <array>
#include <bit>
#include <memory>
#include <utility>

#include "base/bytes.h"

namespace soroprof {

template <typename Value>
class ForkingMap {
 public:
  // Null for a key that is not set. It is valid until that key is set again.
  [[nodiscard]] const Value* find(ByteView key) const {
    std::size_t path = std::hash<ByteView>()(key);
    for (const Node* node = root_.get(); node != nullptr; path = std::rotr(path, branch_bits)) {
      if (node->item->first == key) return &node->item->second;
      node = node->children[path % branches].get();
    }
    return nullptr;
  }

  void set(Bytes key, Value value) {
    const std::size_t path = std::hash<ByteView>()(key);
    root_ = with(root_.get(), std::make_shared<const Item>(std::move(key), std::move(value)), path);
  }

 private:
  static constexpr int branch_bits = 2;
  static constexpr std::size_t branches = 1U << branch_bits;

  using Item = std::pair<Bytes, Value>;
  struct Node {
    std::shared_ptr<const Item> item;
    std::array<std::shared_ptr<const Node>, branches> children;
  };

  static std::shared_ptr<const Node> with(const Node* old, std::shared_ptr<const Item> item,
                                          std::size_t path) {
    Node node = old != nullptr ? *old : Node();
    if (old == nullptr || old->item->first == item->first) {
      node.item = std::move(item);
    } else {
      auto& child = node.children[path % branches];
      child = with(child.get(), std::move(item), std::rotr(path, branch_bits));
    }
    return std::make_shared<const Node>(std::move(node));
  }

  std::shared_ptr<const Node> root_;
};

}  // namespace soroprof

// A string or a vector whose copies all refer to one set of items. Every call holds its contracts'
// code and the network's prices, and a workload holds thousands of calls.
#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <type_traits>

namespace soroprof {

// It converts to and from `Items`, and behaves as a value: changing one copy changes no other.
template <typename Items>
class Shared {
 public:
  Shared() = default;
  Shared(Items items)
      : items_(items.empty() ? nullptr : std::make_shared<const Items>(std::move(items))) {}

  const Items& operator*() const { return items_ ? *items_ : none; }
  const Items* operator->() const { return &**this; }
  operator const Items&() const { return **this; }
  operator std::string_view() const requires std::is_same_v<Items, std::string> { return **this; }

  [[nodiscard]] bool empty() const { return (**this).empty(); }
  [[nodiscard]] std::size_t size() const { return (**this).size(); }
  [[nodiscard]] const auto& at(std::size_t index) const { return (**this).at(index); }
  const auto& operator[](std::size_t index) const { return (**this)[index]; }

  // Gives this one items of its own to change. Finish with them before it is copied again.
  Items& edit() {
    const auto own = std::make_shared<Items>(**this);
    items_ = own;
    return *own;
  }

  bool operator==(const Shared& other) const { return **this == *other; }
  bool operator==(const Items& other) const { return **this == other; }

 private:
  static inline const Items none;

  std::shared_ptr<const Items> items_;
};

}  // namespace soroprof

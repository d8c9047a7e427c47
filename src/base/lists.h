// Making and growing vectors, which C++20's ranges cannot do.
#pragma once

#include <algorithm>
#include <functional>
#include <map>
#include <vector>

namespace soroprof {

// A vector of `make(item)` for each item. Give `Result` to convert each of them to that type.
template <typename Result = void, typename Make>
auto mapped(auto&& items, const Make& make) {
  using Made = std::decay_t<decltype(std::invoke(make, *std::begin(items)))>;
  std::vector<std::conditional_t<std::is_void_v<Result>, Made, Result>> results;
  if constexpr (requires { items.size(); }) results.reserve(items.size());
  for (auto&& item : items) results.emplace_back(std::invoke(make, item));
  return results;
}

void append(auto& items, const auto& more) { items.insert(items.end(), more.begin(), more.end()); }

void add_once(auto& items, const auto& item) {
  if (std::ranges::count(items, item) == 0) items.push_back(item);
}

// Keeps each distinct item once, and numbers them in the order in which they came.
template <typename Item>
struct Interner {
  std::size_t operator()(const Item& item) {
    const auto [place, added] = indices.try_emplace(item, items.size());
    if (added) items.push_back(item);
    return place->second;
  }

  std::vector<Item> items;
  std::map<Item, std::size_t> indices;
};

}  // namespace soroprof

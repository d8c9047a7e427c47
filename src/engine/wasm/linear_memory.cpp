#include "engine/wasm/linear_memory.h"

#include <algorithm>
#include <new>

#include "engine/wasm/module.h"

namespace soroprof::wasm {
namespace {

// Each contract on the call stack has a memory, and Rust's start at 17 pages.
constexpr std::size_t max_spares = 4;
constexpr std::size_t max_spare_size = 40 * page_size;

}  // namespace

std::vector<LinearMemory::Space>& LinearMemory::spares() {
  thread_local std::vector<Space> cleared;
  return cleared;
}

LinearMemory::LinearMemory() {
  // So that the destructor never allocates.
  spares().reserve(max_spares);
  if (spares().empty()) return;
  space_ = std::move(spares().back());
  spares().pop_back();
}

LinearMemory::~LinearMemory() {
  if (!space_.bytes || space_.capacity() > max_spare_size || spares().size() == max_spares) return;
  for (std::size_t chunk = 0; chunk < space_.written.size(); ++chunk) {
    if (space_.written[chunk] == 0) continue;
    std::memset(space_.bytes.get() + chunk * chunk_size, 0, chunk_size);
    space_.written[chunk] = 0;
  }
  spares().push_back(std::move(space_));
}

std::span<char> LinearMemory::writable(std::uint64_t address, std::uint64_t size) {
  if (size == 0) return {};
  const std::size_t first = address / chunk_size;
  const std::size_t last = (address + size - 1) / chunk_size;
  std::ranges::fill(std::span(space_.written).subspan(first, last - first + 1), 1);
  return {space_.bytes.get() + address, size};
}

void LinearMemory::grow(std::uint32_t pages) {
  const std::size_t size = size_ + pages * page_size;
  if (size > space_.capacity()) {
    const std::size_t capacity = std::max(size, 2 * size_);
    decltype(space_.bytes) larger(static_cast<char*>(std::calloc(capacity, 1)), &std::free);
    if (!larger) throw std::bad_alloc();
    std::ranges::copy(bytes(), larger.get());
    space_.written.resize(capacity / chunk_size);
    space_.bytes = std::move(larger);
  }
  size_ = size;
}

}  // namespace soroprof::wasm

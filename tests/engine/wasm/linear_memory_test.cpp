#include "engine/wasm/linear_memory.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "engine/wasm/module.h"

namespace soroprof::test {
namespace {

// The model is a plain vector. Addresses lie around the multiples of 4,096, where clearing can
// miss.
TEST(LinearMemory, NothingThatOneGuestWroteIsSeenByTheNext) {
  for (std::uint32_t guest = 0; guest < 300; ++guest) {
    std::mt19937 random(guest);
    wasm::LinearMemory memory;
    std::vector<char> model;
    for (int step = 0; step < 6; ++step) {
      if (step % 3 == 0) {
        const auto pages = static_cast<std::uint32_t>(1 + random() % 2);
        memory.grow(pages);
        model.resize(model.size() + pages * wasm::page_size);
      }
      const std::size_t boundary = 4096 * (1 + random() % (model.size() / 4096));
      const std::size_t address = boundary - random() % 10;
      const bool in_bulk = random() % 2 == 0;
      const std::size_t size = in_bulk ? random() % 9000 : 8;
      const bool fits = address + size <= model.size();
      ASSERT_EQ(in_bulk ? memory.holds(address, size)
                        : wasm::LinearMemory::Access(memory).store(address, UINT64_MAX),
                fits);
      if (fits && in_bulk) std::ranges::fill(memory.writable(address, size), '\xff');
      if (fits) std::ranges::fill(std::span(model).subspan(address, size), '\xff');
    }
    ASSERT_TRUE(std::ranges::equal(memory.bytes(), model)) << "guest " << guest;
  }
}

}  // namespace
}  // namespace soroprof::test

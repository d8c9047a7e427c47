// A guest's memory. A typical contract asks for a megabyte and writes to a few kilobytes of it. So
// the allocation is kept for the next contract, and only the parts that were written are cleared.
#pragma once

#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <span>
#include <vector>

namespace soroprof::wasm {

class LinearMemory {
  static constexpr std::size_t chunk_size = 4096;

 public:
  // A view that is small enough for the interpreter to keep in registers. Growth invalidates it.
  class Access {
   public:
    explicit Access(LinearMemory& memory)
        : bytes_(memory.space_.bytes.get(), memory.size_), written_(memory.space_.written.data()) {}

    [[nodiscard]] std::size_t size() const { return bytes_.size(); }

    // These two return false, having done nothing, when out of bounds.
    template <typename Value>
    bool load(std::uint64_t address, Value& value) const {
      if (address + sizeof value > size()) [[unlikely]]
        return false;
      std::memcpy(&value, bytes_.data() + address, sizeof value);
      return true;
    }

    template <typename Value>
    bool store(std::uint64_t address, Value value) {
      if (address + sizeof value > size()) [[unlikely]]
        return false;
      std::memcpy(bytes_.data() + address, &value, sizeof value);
      written_[address / chunk_size] = 1;
      written_[(address + sizeof value - 1) / chunk_size] = 1;
      return true;
    }

   private:
    std::span<char> bytes_;
    std::uint8_t* written_;
  };

  LinearMemory();
  ~LinearMemory();
  LinearMemory(const LinearMemory&) = delete;
  LinearMemory& operator=(const LinearMemory&) = delete;

  [[nodiscard]] std::span<const char> bytes() const { return {space_.bytes.get(), size_}; }
  [[nodiscard]] bool holds(std::uint64_t address, std::uint64_t size) const {
    return address + size <= size_;
  }
  // The range must be within the memory.
  std::span<char> writable(std::uint64_t address, std::uint64_t size);
  void grow(std::uint32_t pages);

 private:
  struct Space {
    // From calloc, which leaves the pages that a contract never touches unmapped.
    std::unique_ptr<char, decltype(&std::free)> bytes{nullptr, &std::free};
    std::vector<std::uint8_t> written;  // By chunk.

    [[nodiscard]] std::size_t capacity() const { return written.size() * chunk_size; }
  };

  static std::vector<Space>& spares();

  Space space_;
  std::size_t size_ = 0;
};

}  // namespace soroprof::wasm

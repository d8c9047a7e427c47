// The one bounds-checked reader that all untrusted bytes pass through. It throws Malformed.
#pragma once

#include <cstdint>

#include "base/bytes.h"
#include "base/error.h"

namespace soroprof {

class ByteReader {
 public:
  explicit ByteReader(ByteView bytes, std::size_t position = 0)
      : bytes_(bytes), position_(position) {}

  [[nodiscard]] bool done() const { return position_ >= bytes_.size(); }
  [[nodiscard]] std::size_t position() const { return position_; }
  [[nodiscard]] ByteView rest() const { return done() ? ByteView() : bytes_.substr(position_); }

  std::uint8_t byte() {
    if (done()) [[unlikely]]
      end_too_early();
    return static_cast<std::uint8_t>(bytes_[position_++]);
  }

  ByteView take(std::uint64_t size) {
    const ByteView taken = rest().substr(0, size);
    if (taken.size() != size) [[unlikely]]
      end_too_early();
    position_ += size;
    return taken;
  }

  std::uint32_t big_endian32() {
    std::uint32_t number = 0;
    for (int i = 0; i < 4; ++i) number = number << 8 | byte();
    return number;
  }

  std::uint64_t leb128() {
    std::uint64_t number = byte();
    if (number < 0x80) [[likely]]
      return number;
    number &= 0x7f;
    for (unsigned shift = 7; shift < 64; shift += 7) {
      const std::uint64_t next = byte();
      number |= (next & 0x7f) << shift;
      if (next < 0x80) return number;
    }
    throw Malformed("a number is too long");
  }

  std::uint32_t leb128_32() {
    const std::uint64_t number = leb128();
    if (number > UINT32_MAX) throw Malformed("a number is too large");
    return static_cast<std::uint32_t>(number);
  }

  std::int64_t signed_leb128() {
    const std::size_t start = position_;
    const std::uint64_t number = leb128();
    const std::size_t bits = 7 * (position_ - start);
    if (bits >= 64) return static_cast<std::int64_t>(number);
    return static_cast<std::int64_t>(number << (64 - bits)) >> (64 - bits);
  }

  // Bytes preceded by their length.
  ByteView sized() { return take(leb128()); }

  // The length of a list whose items take at least a byte each.
  std::uint32_t count() {
    const std::uint32_t items = leb128_32();
    if (items > rest().size()) throw Malformed("a list is longer than its bytes");
    return items;
  }

 private:
  // Out of line, so that the reads stay small enough to be inlined.
  [[noreturn, gnu::noinline]] static void end_too_early() { throw Malformed("it ends too early"); }

  ByteView bytes_;
  std::size_t position_;
};

}  // namespace soroprof

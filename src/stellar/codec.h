// Reads and writes XDR (RFC 4506) from one description of each structure, so that the two cannot
// drift apart. A structure takes part through `void layout(Codec& io, Structure& it)`.
#pragma once

#include <concepts>
#include <cstdint>
#include <vector>

#include "base/byte_reader.h"

namespace soroprof::xdr {

// A Codec either reads or writes, and one that writes never changes what it is given. It throws
// Malformed.
class Codec {
 public:
  Codec() = default;
  explicit Codec(ByteView input) : is_reading_(true), reader_(input) {}

  [[nodiscard]] bool is_reading() const { return is_reading_; }
  [[nodiscard]] bool is_at_end() const { return reader_.done(); }
  Bytes written() && { return std::move(output_); }

  static void require(bool is_valid) {
    if (!is_valid) throw Malformed("it is not valid XDR");
  }

  // Integers, bools, lists and structures, in order.
  void operator()(auto&... parts) { (part(parts), ...); }

  // Returns the word that it read, or else writes `number` and returns that.
  std::uint32_t word(std::uint32_t number) {
    if (is_reading_) return reader_.big_endian32();
    output_ += big_endian32(number);
    return number;
  }

  // A word that has only one valid value, such as the version of an extension point.
  void constant(auto value) {
    require(word(static_cast<std::uint32_t>(value)) == static_cast<std::uint32_t>(value));
  }

  // An enum or a bool, whose values go from 0 to `last`.
  template <typename Enum>
  Enum choice(Enum& value, Enum last) {
    const std::uint32_t number = word(static_cast<std::uint32_t>(value));
    require(number <= static_cast<std::uint32_t>(last));
    if (is_reading_) value = static_cast<Enum>(number);
    return value;
  }

  // The flag before an optional part.
  bool has(bool is_present) { return choice(is_present, true); }

  void fixed(Bytes& bytes, std::size_t size) {
    const std::size_t padding = -size % 4;
    if (is_reading_) {
      bytes = reader_.take(size);
      require(reader_.take(padding).find_first_not_of('\0') == ByteView::npos);
    } else {
      require(bytes.size() == size);
      output_.append(bytes).append(padding, '\0');
    }
  }

  // Bytes that follow their length.
  void sized(Bytes& bytes, std::size_t longest = UINT32_MAX) {
    const std::size_t size = word(static_cast<std::uint32_t>(bytes.size()));
    require(size <= longest);
    fixed(bytes, size);
  }

  void rest(Bytes& bytes) { fixed(bytes, is_reading_ ? reader_.rest().size() : bytes.size()); }

  // A structure that is checked as it is read, and kept as its XDR.
  template <typename Structure>
  void encoded(Bytes& bytes) {
    if (!is_reading_) return rest(bytes);
    const ByteView start = reader_.rest();
    Structure checked;
    part(checked);
    bytes = start.substr(0, start.size() - reader_.rest().size());
  }

 private:
  // Deeper than the host lets a value be, and shallow enough for all that recurses over one.
  static constexpr std::size_t max_depth = 500;

  void part(bool& flag) { choice(flag, true); }

  template <std::integral Number>
  void part(Number& number) {
    const auto bits = static_cast<std::uint64_t>(number);
    const std::uint64_t high =
        sizeof(Number) == 8 ? word(static_cast<std::uint32_t>(bits >> 32)) : 0;
    const std::uint64_t low = word(static_cast<std::uint32_t>(bits));
    if (is_reading_) number = static_cast<Number>(high << 32 | low);
  }

  // The list grows as its items are read, so a false length cannot take much memory.
  template <typename Item>
  void part(std::vector<Item>& items) {
    const std::uint32_t count = word(static_cast<std::uint32_t>(items.size()));
    for (std::uint32_t i = 0; i < count; ++i) part(is_reading_ ? items.emplace_back() : items[i]);
  }

  template <typename Structure>
  void part(Structure& structure) {
    if (++depth_ > max_depth) throw Malformed("it is nested too deeply");
    layout(*this, structure);
    --depth_;
  }

  bool is_reading_ = false;
  ByteReader reader_{ByteView()};
  Bytes output_;
  std::size_t depth_ = 0;
};

}  // namespace soroprof::xdr

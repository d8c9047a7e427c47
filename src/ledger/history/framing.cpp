#include "ledger/history/framing.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/byte_reader.h"
#include "base/compression.h"
#include "base/crypto.h"
#include "base/files.h"
#include "base/text.h"
#include "engine/host/host_files.h"

namespace soroprof {
namespace {

constexpr std::uint32_t last_fragment = 0x8000'0000;
constexpr std::size_t batch_header_size = 12;

// The text is either one base64 value, which may be wrapped, or one value on each line.
std::optional<Bytes> from_base64_lines(const std::string& text) {
  if (auto whole = from_base64(text)) return whole;
  Bytes bytes;
  for (std::size_t start = 0; start < text.size();) {
    const std::size_t padding = std::min(text.find('=', start), text.size());
    const std::size_t end = std::min(text.find_first_not_of("=\r\n", padding), text.size());
    const auto part = from_base64(std::string_view(text).substr(start, end - start));
    if (!part) return std::nullopt;
    bytes += *part;
    start = end;
  }
  return bytes;
}

// A batch opens with its first and last ledger numbers, and then the length of its list.
std::optional<std::uint32_t> batch_size(ByteView bytes) {
  if (bytes.size() < batch_header_size) return std::nullopt;
  ByteReader reader(bytes);
  const std::uint32_t first = reader.big_endian32();
  const std::uint32_t last = reader.big_endian32();
  const std::uint32_t count = reader.big_endian32();
  if (first == 0 || last < first || count != last - first + 1) return std::nullopt;
  return count;
}

bool is_record_marked(ByteView bytes) { return !bytes.empty() && raw(bytes)[0] >= 0x80; }

// The protocol of the first ledger, if the bytes start like one. Only its header has to be there.
std::optional<std::uint32_t> first_protocol_in(ByteView bytes) {
  constexpr std::uint32_t far_future_protocol = 90;
  std::size_t start = batch_size(bytes) ? batch_header_size : 0;
  if (is_record_marked(bytes)) start = 4;
  try {
    ByteReader reader(bytes, start);
    const std::uint32_t version = reader.big_endian32();
    const std::uint32_t extension = version == 0 ? 0 : reader.big_endian32();
    reader.take((extension == 1 ? 12 : 0) + hash_size);
    const std::uint32_t protocol = reader.big_endian32();
    const bool fits =
        version < 10 && extension <= 1 && protocol > 0 && protocol < far_future_protocol;
    return fits ? std::optional(protocol) : std::nullopt;
  } catch (const Malformed&) {
    return std::nullopt;
  }
}

}  // namespace

Bytes unpacked(Bytes file) {
  Bytes bytes = decompressed(std::move(file));
  if (looks_like_ledgers(bytes)) return bytes;
  const std::string text = as_utf8(bytes);
  if (auto decoded = from_base64_lines(text)) return decompressed(std::move(*decoded));
  // Base64 that was cut in the middle of a group is still a ledger file, and a broken one.
  constexpr std::size_t sample = 128;
  const auto start = from_base64(
      replaced(replaced(text.substr(0, 2 * sample), "\r", ""), "\n", "").substr(0, sample));
  if (start && looks_like_ledgers(*start))
    throw Malformed("its base64 is damaged or ends too early");
  return bytes;
}

bool looks_like_ledgers(ByteView bytes) { return first_protocol_in(bytes).has_value(); }

void for_each_ledger(ByteView bytes,
                     const std::function<std::size_t(std::size_t, ByteView)>& read) {
  ByteReader reader(bytes);
  std::uint32_t expected = 0;  // Of the open batch.
  for (std::size_t number = 1; !reader.done() || expected > 0; ++number) {
    try {
      if (const auto batch = batch_size(reader.rest()); batch && expected == 0) {
        expected = *batch;
        reader.take(batch_header_size);
      }
      ByteView record = reader.rest();
      const bool marked = is_record_marked(record);
      if (marked) {
        const std::uint32_t size = reader.big_endian32() & ~last_fragment;
        record = ByteReader(reader.rest()).take(size);
      }
      const std::size_t size = read(reader.position(), record);
      if (marked && size != record.size()) throw Malformed("its record is too long");
      reader.take(size);
      if (expected > 0) --expected;
    } catch (const Malformed& failure) {
      // If it failed to decode because its protocol is newer than ours, say that instead.
      const std::uint32_t protocol = first_protocol_in(reader.rest()).value_or(0);
      if (protocol > host_pins().back().protocol) require_host(protocol);
      throw Malformed(fmt::format("its ledger number {}, at byte {}, is cut or damaged ({})",
                                  number, grouped(reader.position()), failure.what()));
    }
  }
}

}  // namespace soroprof

#include "monitor/store/packing.h"

#include <algorithm>
#include <new>

#include "base/crypto.h"

namespace soroprof {

StoredId id_of(ByteView contents) {
  const Bytes hash = sha256(contents);
  ByteReader reader(hash);
  const std::uint64_t high = reader.big_endian32();
  return std::max<StoredId>(1, static_cast<StoredId>((high << 32 | reader.big_endian32()) >> 1));
}

}  // namespace soroprof

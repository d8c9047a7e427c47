#include "monitor/store/packing.h"

#include <zstd.h>

#include <algorithm>
#include <memory>
#include <new>

#include "base/crypto.h"
#include "base/files.h"

namespace soroprof {

StoredId id_of(ByteView contents) {
  const Bytes hash = sha256(contents);
  ByteReader reader(hash);
  const std::uint64_t high = reader.big_endian32();
  return std::max<StoredId>(1, static_cast<StoredId>((high << 32 | reader.big_endian32()) >> 1));
}

// Values are small and many, so each thread keeps its contexts.
Bytes compress(ByteView bytes) {
  thread_local const std::unique_ptr<ZSTD_CCtx, std::size_t (*)(ZSTD_CCtx*)> context(
      ZSTD_createCCtx(), ZSTD_freeCCtx);
  Bytes packed(ZSTD_compressBound(bytes.size()), '\0');
  const std::size_t size = ZSTD_compressCCtx(context.get(), packed.data(), packed.size(),
                                             bytes.data(), bytes.size(), ZSTD_CLEVEL_DEFAULT);
  if (ZSTD_isError(size) != 0) throw std::bad_alloc();
  packed.resize(size);
  return packed;
}

Bytes decompress(ByteView bytes) {
  thread_local const std::unique_ptr<ZSTD_DCtx, std::size_t (*)(ZSTD_DCtx*)> context(
      ZSTD_createDCtx(), ZSTD_freeDCtx);
  constexpr const char* damaged = "a stored value is damaged";
  const auto size = ZSTD_getFrameContentSize(bytes.data(), bytes.size());
  if (size > max_file_size) throw Malformed(damaged);
  Bytes whole(size, '\0');
  if (ZSTD_decompressDCtx(context.get(), whole.data(), size, bytes.data(), bytes.size()) != size)
    throw Malformed(damaged);
  return whole;
}

}  // namespace soroprof

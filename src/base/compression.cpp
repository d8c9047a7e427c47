#include "base/compression.h"

#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>

#include <algorithm>
#include <memory>
#include <new>

#include "base/error.h"
#include "base/files.h"

namespace soroprof {
namespace {

constexpr int gzip_window = 15 + 16;
constexpr std::size_t block_size = 1 << 16;
constexpr std::size_t usual_ratio = 8;

void append_within_limit(Bytes& whole, const Bytes& block, std::size_t size) {
  if (whole.size() + size > max_file_size) throw Malformed("it unpacks to more than 2 GiB");
  whole.append(block, 0, size);
}

// Ledgers shrink about sixfold. A small file that would fill the memory is stopped early.
void check_ratio(std::size_t packed, std::size_t unpacked) {
  constexpr std::size_t always_allowed = std::size_t{100} << 20;
  constexpr std::size_t max_ratio = 100;
  if (unpacked > always_allowed && unpacked / max_ratio > packed) {
    throw Malformed(
        "it unpacks to more than 100 MiB and 100 times its size, so it must be unpacked first");
  }
}

Bytes gunzip(ByteView packed) {
  z_stream stream{};
  if (inflateInit2(&stream, gzip_window) != Z_OK) throw std::bad_alloc();
  const std::unique_ptr<z_stream, int (*)(z_stream*)> closer(&stream, inflateEnd);
  stream.next_in = raw(packed);
  stream.avail_in = static_cast<uInt>(packed.size());
  Bytes whole;
  whole.reserve(std::min(usual_ratio * packed.size(), max_file_size));
  Bytes block(block_size, '\0');
  while (true) {
    stream.next_out = writable(block);
    stream.avail_out = block_size;
    const int status = inflate(&stream, Z_NO_FLUSH);
    if (status == Z_BUF_ERROR) throw Malformed("its gzip data ends too early");
    if (status != Z_OK && status != Z_STREAM_END) throw Malformed("its gzip data is damaged");
    check_ratio(packed.size() - stream.avail_in, whole.size());
    append_within_limit(whole, block, block_size - stream.avail_out);
    if (status != Z_STREAM_END) continue;
    if (stream.avail_in == 0) return whole;
    inflateReset(&stream);  // Files joined by `cat` are one valid file.
  }
}

Bytes unzstd_with(ByteView packed, void (*check)(std::size_t, std::size_t)) {
  thread_local const std::unique_ptr<ZSTD_DCtx, std::size_t (*)(ZSTD_DCtx*)> context(
      ZSTD_createDCtx(), ZSTD_freeDCtx);
  ZSTD_DCtx_reset(context.get(), ZSTD_reset_session_only);
  ZSTD_inBuffer input{packed.data(), packed.size(), 0};
  Bytes whole;
  thread_local Bytes block(block_size, '\0');
  while (true) {
    ZSTD_outBuffer output{block.data(), block.size(), 0};
    const std::size_t pending = ZSTD_decompressStream(context.get(), &output, &input);
    if (ZSTD_isError(pending) != 0) throw Malformed("its zstd data is damaged");
    check(input.pos, whole.size());
    append_within_limit(whole, block, output.pos);
    if (input.pos < input.size) continue;
    if (pending == 0) return whole;
    if (output.pos < output.size) throw Malformed("its zstd data ends too early");
  }
}

}  // namespace

Bytes gzip(ByteView bytes) {
  z_stream stream{};
  if (deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, gzip_window, 8,
                   Z_DEFAULT_STRATEGY) != Z_OK) {
    throw std::bad_alloc();
  }
  Bytes packed(deflateBound(&stream, bytes.size()), '\0');
  stream.next_in = raw(bytes);
  stream.avail_in = static_cast<uInt>(bytes.size());
  stream.next_out = writable(packed);
  stream.avail_out = static_cast<uInt>(packed.size());
  deflate(&stream, Z_FINISH);
  packed.resize(stream.total_out);
  deflateEnd(&stream);
  return packed;
}

Bytes decompressed(Bytes bytes) {
  if (bytes.starts_with("\x1f\x8b")) return gunzip(bytes);
  if (bytes.starts_with("\x28\xb5\x2f\xfd")) return unzstd_with(bytes, check_ratio);
  return bytes;
}

// The store packs many small values, so each thread reuses one context.
Bytes zstd(ByteView bytes, int level) {
  thread_local const std::unique_ptr<ZSTD_CCtx, std::size_t (*)(ZSTD_CCtx*)> context(
      ZSTD_createCCtx(), ZSTD_freeCCtx);
  Bytes packed(ZSTD_compressBound(bytes.size()), '\0');
  const std::size_t size = ZSTD_compressCCtx(context.get(), packed.data(), packed.size(),
                                             bytes.data(), bytes.size(), level);
  if (ZSTD_isError(size) != 0) throw std::bad_alloc();
  // A copy, so that a caller who keeps it does not keep the spare room too.
  return packed.substr(0, size);
}

Bytes unzstd(ByteView packed) {
  return unzstd_with(packed, [](std::size_t, std::size_t) {});
}

}  // namespace soroprof

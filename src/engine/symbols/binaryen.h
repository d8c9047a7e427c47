// Binaryen's wasm-opt, in the version that stellar-cli has built in.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/disk_cache.h"
#include "base/process.h"

namespace soroprof {

// Source maps, as Binaryen reads and writes them: from positions in a Wasm file to "lines".
using SourceMap = std::map<std::uint32_t, std::uint32_t>;

class Binaryen {
 public:
  // What `stellar contract build` passes.
  static std::vector<std::string> stellar_options();

  Bytes optimize(ByteView wasm, const std::vector<std::string>& options);
  // The command line that starts wasm-opt. The first call installs it, if it is missing.
  const std::vector<std::string>& command();

 private:
  std::vector<std::string> command_;
};

// One run of wasm-opt, which starts at once, so that another can go on beside it. What it makes is
// cached, so the same run is not made twice.
class BinaryenRun {
 public:
  // If `map` is given, wasm-opt updates it. The code then differs a little from that of a plain
  // run.
  BinaryenRun(Binaryen& binaryen, ByteView wasm, const std::vector<std::string>& options,
              const SourceMap* map = nullptr);

  Bytes finish();
  // The updated source map. Call `finish` first.
  [[nodiscard]] SourceMap map() const;

 private:
  DiskCache cache_;
  std::string name_;  // In the cache.
  std::optional<Bytes> wasm_;
  std::optional<Bytes> map_;
  ScratchFolder scratch_;
  std::optional<Process> process_;
};

}  // namespace soroprof

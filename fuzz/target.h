// What every fuzz target shares. Refusing the input is fine; any other exception is a finding.
#pragma once

#include <cstddef>
#include <cstdint>

#include "base/error.h"
#include "base/files.h"

namespace soroprof {

// Each target defines this.
void fuzz(ByteView input);

// For a parser that takes a path.
inline Path as_file(ByteView input) {
  static const ScratchFolder folder;
  write_file(folder / "input", input);
  return folder / "input";
}

}  // namespace soroprof

// NOLINTNEXTLINE(misc-definitions-in-headers): each program includes this once.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  try {
    soroprof::fuzz({reinterpret_cast<const char*>(data), size});
  } catch (const soroprof::Error&) {
    return 0;
  } catch (const soroprof::Malformed&) {
    return 0;
  }
  return 0;
}

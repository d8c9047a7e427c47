// A guest's view of the host's objects, rebuilt from the log.
#pragma once

#include <vector>

#include "engine/host/log_reader.h"
#include "engine/replay/callees.h"
#include "engine/wasm/instance.h"

namespace soroprof {

// Each object that a frame is given takes the next slot of its table, and the guest sees the slot.
class GuestObjects {
 public:
  Word to_guest(Word word);
  // A word that names no slot is returned unchanged, as the host logs it.
  [[nodiscard]] Word to_host(Word word) const;

  // Does to the guest's memory what a successful call with those arguments did.
  // Returns false if the log does not allow it.
  bool write_memory(const MemoryWrite& write, const std::vector<Word>& arguments,
                    const LogReader& log, wasm::Instance& instance);

 private:
  bool write_values(const std::vector<Word>& values, std::uint32_t to, wasm::Instance& instance);

  std::vector<Word> table_;
};

}  // namespace soroprof

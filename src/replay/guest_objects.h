// A guest's view of the host's objects, rebuilt from the log.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "host/log_reader.h"
#include "wasm/instance.h"

namespace soroprof {

// Each object that a frame is given takes the next slot of its table, and the guest sees the slot.
class GuestObjects {
 public:
  Word to_guest(Word word);
  // A word that names no slot is returned unchanged, as the host logs it.
  [[nodiscard]] Word to_host(Word word) const;

  // Does to the guest's memory what a successful call of that `…_to_linear_memory` did.
  // Returns false if the log does not allow it.
  bool write_memory(std::string_view function, const std::vector<Word>& arguments,
                    const LogReader& log, wasm::Instance& instance);

 private:
  bool write_values(const std::vector<Word>& values, std::uint32_t to, wasm::Instance& instance);

  std::vector<Word> table_;
};

}  // namespace soroprof

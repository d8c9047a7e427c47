// A guest's view of the host's objects, rebuilt from the log.
#pragma once

#include <vector>

#include "engine/host/log_reader.h"
#include "engine/replay/callees.h"
#include "engine/wasm/instance.h"

namespace soroprof {

// The log has the host's own handles, but a guest never sees those. Each frame has a table, to
// which the host appends every object that it hands to the guest, and the guest sees the position
// in that table. This mirrors `absolute_to_relative` and `relative_to_absolute` in host_object.rs.
class GuestObjects {
 public:
  Word to_guest(Word word);
  // A word that names no slot is returned unchanged, as the host logs it.
  [[nodiscard]] Word to_host(Word word) const;

  // Repeats what a successful `*_copy_to_linear_memory` or `*_unpack_to_linear_memory` of host.rs
  // wrote to the guest's memory. Returns false if the log lacks the object, or it does not fit.
  bool write_memory(const MemoryWrite& write, const std::vector<Word>& arguments,
                    const LogReader& log, wasm::Instance& instance);

 private:
  bool write_values(const std::vector<Word>& values, std::uint32_t to, wasm::Instance& instance);

  std::vector<Word> table_;
};

}  // namespace soroprof

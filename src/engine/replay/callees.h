// What a replay must know of each host function in a log, worked out once from the host's
// description of it.
#pragma once

#include <deque>
#include <optional>

#include "engine/host/host_info.h"
#include "engine/host/log_reader.h"
#include "model/frame.h"

namespace soroprof {

Category category_of(std::string_view host_function, const HostInfo& host);

// Describes a host function that copies the object in its first argument to the guest's memory. The
// numbers are the positions of its other arguments.
struct MemoryWrite {
  std::size_t destination = 0;
  std::size_t length = 0;
  bool of_values = false;  // If not, it copies bytes, from the offset in its second argument.
  std::optional<std::size_t> keys;  // For a map.
};

struct Callee {
  std::string_view name;
  const HostFunction* function = nullptr;  // Null for one of the host's helpers for its own use.
  Category category = Category::objects;
  std::optional<std::size_t> storage;  // The argument that says which storage its key is in.
  bool extends_contract = false;
  bool has_logged_value = false;         // Its first argument is a key or a contract.
  std::optional<std::size_t> wasm;       // The argument that it uploads.
  std::optional<std::size_t> wasm_hash;  // The argument that it deploys.
  bool emits_event = false;
  std::optional<MemoryWrite> memory_write;
};

class Callees {
 public:
  Callees(const LogReader& log, const HostInfo& host) : log_(log), host_(host) {}

  // The step must be a call or a return.
  const Callee& of(const Step& step) {
    while (step.number >= known_.size()) add_next();
    return known_[step.number];
  }

 private:
  void add_next();

  const LogReader& log_;
  const HostInfo& host_;
  std::deque<Callee> known_;
};

}  // namespace soroprof

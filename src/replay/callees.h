// What a replay must know of each host function in a log, worked out once from its name.
#pragma once

#include <deque>

#include "host/log_reader.h"
#include "profile/frame.h"

namespace soroprof {

Category category_of(std::string_view host_function, const HostInfo& host);

struct Callee {
  std::string_view name;
  const HostFunction* function = nullptr;  // Null for one of the host's helpers for its own use.
  Category category = Category::objects;
  bool takes_data_key = false;
  bool extends_contract = false;
  bool has_logged_value = false;  // Its first argument is a key or a contract.
  bool uploads = false;
  bool creates_contract = false;
  bool emits_event = false;
  bool writes_memory = false;
};

class Callees {
 public:
  Callees(const LogReader& log, const HostInfo& host) : log_(log), host_(host) {}

  // Of a call or a return.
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

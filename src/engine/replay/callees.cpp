#include "engine/replay/callees.h"

namespace soroprof {
namespace {

std::optional<MemoryWrite> memory_write_of(const HostFunction& function) {
  const auto values = function.parameter_named("vals_pos");
  const auto destination = values ? values : function.parameter_named("lm_pos");
  const auto length = function.parameter_named("len");
  if (!destination || !length || function.result != "Void" ||
      !function.parameters.front().type.ends_with("Object"))
    return std::nullopt;
  return MemoryWrite{*destination, *length, values.has_value(),
                     function.parameter_named("keys_pos")};
}

}  // namespace

Category category_of(std::string_view host_function, const HostInfo& host) {
  // The host's helpers for its own use are in no group, and all work on objects.
  const HostFunction* function = host.named(host_function);
  const std::string_view group = function != nullptr ? function->group : std::string_view();
  if (host_function == "contract_event" || host_function.starts_with("log_")) {
    return Category::events;
  }
  if (host_function.find("auth") != std::string_view::npos) return Category::auth;
  if (group == "call" || (host_function.starts_with("create_") &&
                          host_function.find("contract") != std::string_view::npos)) {
    return Category::calls;
  }
  if (group == "ledger") return Category::storage;
  if (group == "crypto" || group == "prng") return Category::crypto;
  if (group == "context" && host_function != "obj_cmp") return Category::context;
  return Category::objects;
}

void Callees::add_next() {
  const std::string_view name = log_.function_name(static_cast<std::uint32_t>(known_.size()));
  Callee& callee = known_.emplace_back(Callee{name, host_.named(name), category_of(name, host_)});
  if (callee.function == nullptr) return;
  const HostFunction& function = *callee.function;
  const bool is_of_ledger = function.group == "ledger";
  callee.storage = function.parameter_of_type("StorageType");
  callee.extends_contract = !callee.storage && function.parameter_named("extend_to");
  callee.has_logged_value =
      callee.storage || (is_of_ledger && function.parameter_named("contract") == 0);
  callee.wasm = function.parameter_named("wasm");
  callee.wasm_hash = function.parameter_named("wasm_hash");
  // The description does not say which functions publish an event.
  callee.emits_event = name == "contract_event" || name.starts_with("update_current_contract_");
  callee.memory_write = memory_write_of(function);
}

}  // namespace soroprof

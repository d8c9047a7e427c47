#include "replay/callees.h"

namespace soroprof {
namespace {

bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

}  // namespace

Category category_of(std::string_view host_function, const HostInfo& host) {
  // The host's helpers for its own use are in no group, and all work on objects.
  const HostFunction* function = host.named(host_function);
  const std::string_view group = function != nullptr ? function->group : std::string_view();
  if (host_function == "contract_event" || host_function.starts_with("log_")) {
    return Category::events;
  }
  if (contains(host_function, "auth")) return Category::auth;
  if (group == "call" ||
      (host_function.starts_with("create_") && contains(host_function, "contract"))) {
    return Category::calls;
  }
  if (group == "ledger") return Category::storage;
  if (group == "crypto" || group == "prng") return Category::crypto;
  if (group == "context" && host_function != "obj_cmp") return Category::context;
  return Category::objects;
}

void Callees::add_next() {
  const std::string_view name = log_.function_name(static_cast<std::uint32_t>(known_.size()));
  const bool takes_data_key = contains(name, "_contract_data");
  known_.push_back(
      {.name = name,
       .function = host_.named(name),
       .category = category_of(name, host_),
       .takes_data_key = takes_data_key,
       .extends_contract = name.starts_with("extend_") && !takes_data_key,
       .has_logged_value = takes_data_key || name.starts_with("extend_contract_"),
       .uploads = name == "upload_wasm",
       .creates_contract = name.starts_with("create_contract"),
       .emits_event = name == "contract_event" || name.starts_with("update_current_contract_"),
       .writes_memory = name.ends_with("_to_linear_memory")});
}

}  // namespace soroprof

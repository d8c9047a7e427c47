#include "model/frame.h"

namespace soroprof {
namespace {

Category category_of_phase(Phase phase) {
  using enum Phase;
  switch (phase) {
    case set_up_storage:
    case load_entry:
    case encode_results:
    case decode_code:
    case decode_instance:
    case entry_fees: return Category::entries;
    case decode_auth: return Category::auth;
    case upload_wasm:
    case create_contract: return Category::calls;
    case instantiate_vm:
    case vm_step: return Category::vm;
    case linear_memory: return Category::linear_memory;
    case save_instance:
    case read_fee:
    case write_fee:
    case rent: return Category::storage;
    case unattributed:
    case not_replayed:
    case over_declared:
    case unused_resource:
    case rounding: return Category::unknown;
    case event_fee:
    case result_fee: return Category::events;
    default: return Category::setup;
  }
}

}  // namespace

Frame Frame::of_phase(Phase phase, std::string contract, std::string name) {
  return {std::move(name), FrameKind::phase, phase, category_of_phase(phase), std::move(contract)};
}

StorageAccess Frame::access() const {
  if (kind != FrameKind::host || key.empty()) return StorageAccess::none;
  if (name == "has_contract_data") return StorageAccess::has;
  if (name == "get_contract_data") return StorageAccess::get;
  if (name == "put_contract_data") return StorageAccess::put;
  return name == "del_contract_data" ? StorageAccess::del : StorageAccess::extend;
}

std::string Frame::bare_name() const {
  std::size_t start = 0;
  int depth = 0;
  for (std::size_t i = 0; i + 2 < name.size(); ++i) {
    if (name[i] == '<') ++depth;
    if (name[i] == '>') --depth;
    if (depth == 0 && name.compare(i, 2, "::") == 0 && name[i + 2] != '<') start = i + 2;
  }
  return name.substr(start);
}

}  // namespace soroprof

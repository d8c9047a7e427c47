#include "model/frame.h"

namespace soroprof {

Frame Frame::of_phase(Phase phase, std::string contract, std::string name) {
  using enum Phase;
  const auto is = [&](auto... phases) { return ((phase == phases) || ...); };
  Category category = Category::setup;
  if (is(set_up_storage, load_entry, encode_results, decode_code, decode_instance, entry_fees))
    category = Category::entries;
  if (is(decode_auth)) category = Category::auth;
  if (is(upload_wasm, create_contract)) category = Category::calls;
  if (is(instantiate_vm, vm_step)) category = Category::vm;
  if (is(linear_memory)) category = Category::linear_memory;
  if (is(save_instance, read_fee, write_fee, rent)) category = Category::storage;
  if (is(unattributed, not_replayed, folded_paths, over_declared, unused_resource, rounding))
    category = Category::unknown;
  if (is(event_fee, result_fee)) category = Category::events;
  return {std::move(name), FrameKind::phase, phase, category, std::move(contract)};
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

#include "model/labels.h"

#include <fmt/format.h>

#include "base/text.h"

namespace soroprof {

ContractLabels label_contracts(const std::set<std::string>& addresses, const ContractNames& names) {
  ContractLabels labels;
  std::map<ContractLabel, std::size_t> counts;
  for (const std::string& address : addresses) {
    const auto known = names.find(address);
    const std::string name = known != names.end() ? printable(known->second) : abbreviated(address);
    labels[address] = {name};
    ++counts[{name}];
    ++counts[{name, abbreviated(address)}];
  }
  for (auto& [address, label] : labels) {
    if (counts[label] > 1) label.qualifier = abbreviated(address);
    // An address can be made to have the same ends as another.
    if (counts[label] > 1) label.qualifier = address;
  }
  return labels;
}

ContractLabel Labels::contract_label(const std::string& address) const {
  const auto found = contracts.find(address);
  return found != contracts.end() ? found->second : ContractLabel{abbreviated(address)};
}

std::string Labels::key(const StorageKey& key) const {
  const auto found = keys.find(key);
  return found != keys.end() ? found->second : key.text;
}

std::string Labels::title(const StorageKey& key) const {
  return this->key(key) + (key.contract.empty() ? "" : " of " + contract(key.contract));
}

std::string Labels::key(const Frame& frame) const {
  return frame.key.contract == frame.contract ? key(frame.key) : title(frame.key);
}

std::string Labels::key_frame(const Frame& frame) const {
  return frame.access() == StorageAccess::none ? "" : "[" + key(frame) + "]";
}

std::string Labels::name(const Frame& frame) const {
  if (frame.kind == FrameKind::contract)
    return contract(frame.contract) + "::" + frame.name + (frame.stands_in ? " (stand-in)" : "");
  if (frame.is_nameless()) return fmt::format("wasm_func[{}]", frame.function);
  if (frame.phase == Phase::other || frame.phase == Phase::vm_step) return frame.name;
  if (frame.phase == Phase::load_entry) return title(frame.key);
  const std::string subject = frame.key.empty() ? frame.name : title(frame.key);
  return phase_names.at(static_cast<std::size_t>(frame.phase)) +
         (subject.empty() ? "" : " " + subject);
}

std::string Labels::title(const Frame& frame) const {
  if (frame.kind == FrameKind::contract && upgraded.contains(frame.contract) && !frame.wasm.empty())
    return fmt::format("{} (Wasm {})", name(frame), frame.wasm.substr(0, 8));
  return name(frame) + (frame.wraps.empty() ? "" : " (" + frame.wraps + ")");
}

std::string Labels::place(const SourceFile& file, std::uint32_t line) const {
  const auto found = files.find(file);
  return (found != files.end() ? found->second : file.path) +
         (line == 0 ? "" : fmt::format(":{}", line));
}

}  // namespace soroprof

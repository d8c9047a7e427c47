// Which hosts are linked in, and what each one offers.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "host/settings.h"

namespace soroprof {

// The first cost types, which have these numbers in every protocol.
enum class CostType : std::uint16_t {
  wasm_insn_exec = 0,
  mem_alloc = 1,
  dispatch_host_function = 4,
  visit_object = 5,
  val_deser = 7,
  vm_instantiation = 11,
  vm_cached_instantiation = 12,
  first_parse_wasm = 23,
  instantiate_wasm_functions = 34,
  last_instantiate_wasm = 42,
};

// From here on the memory figure is a peak, and entries are decoded when they are first used.
inline constexpr std::uint32_t first_protocol_with_peak_memory = 28;

struct HostFunction {
  std::string import_module;
  std::string import_name;
  std::string group;
  std::string name;
  // Whether each is a tagged value, which may be an object, and not a plain number.
  std::vector<bool> tagged_parameters;
  bool tagged_result = false;
};

struct HostInfo {
  std::string version;
  std::vector<HostFunction> functions;
  std::vector<std::string> cost_types;
  std::vector<Price> default_cpu_prices;
  std::vector<Price> default_memory_prices;

  [[nodiscard]] const HostFunction* imported(std::string_view module, std::string_view name) const;
  [[nodiscard]] const HostFunction* named(std::string_view name) const;
};

const std::vector<std::uint32_t>& host_protocols();
bool has_host(std::uint32_t protocol);
// Throws Error when there is no such host.
const HostInfo& host_info(std::uint32_t protocol);

// Gives `settings` a price for just the cost types of `protocol`, taking those that it lacks from
// the host's defaults. Returns their names.
std::vector<std::string> fit_prices(Settings& settings, std::uint32_t protocol);

}  // namespace soroprof

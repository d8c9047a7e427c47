#include "engine/host/host_info.h"

#include <algorithm>
#include <mutex>

#include "engine/host/host_module.h"

namespace soroprof {
namespace {

bool is_tagged(std::string_view type) {
  return type != "u64" && type != "i64" && type != "StorageType" && type != "ContractTtlExtension";
}

HostInfo read_info(std::uint32_t protocol) {
  const ffi::HostInfo& flat = HostModule::of(protocol).info();
  HostInfo info;
  for (const ffi::HostFunction& row : flat.functions) {
    HostFunction& function = info.functions.emplace_back();
    function.import_module = copy(row.import_module);
    function.import_name = copy(row.import_name);
    function.group = copy(row.group);
    function.name = copy(row.name);
    for (const auto& [name, type] : row.parameters)
      function.parameters.push_back({copy(name), copy(type), is_tagged(view(type))});
    function.result = copy(row.result);
    function.tagged_result = is_tagged(view(row.result));
    info.by_name.emplace(function.name, info.functions.size() - 1);
    info.by_import.emplace(function.import_module + "." + function.import_name,
                           info.functions.size() - 1);
  }
  for (const ffi::CostType& type : flat.cost_types) {
    info.cost_types.emplace_back(view(type.name));
    info.default_cpu_prices.push_back({type.default_cpu.constant, type.default_cpu.linear});
    info.default_memory_prices.push_back(
        {type.default_memory.constant, type.default_memory.linear});
  }
  return info;
}

void fit(std::vector<Price>& prices, const std::vector<Price>& defaults) {
  while (prices.size() < defaults.size()) prices.push_back(defaults[prices.size()]);
  prices.resize(defaults.size());
}

std::optional<std::size_t> position_in(const std::vector<HostParameter>& parameters,
                                       std::string_view wanted, std::string HostParameter::*part) {
  const auto found = std::ranges::find(parameters, wanted, part);
  if (found == parameters.end()) return std::nullopt;
  return static_cast<std::size_t>(found - parameters.begin());
}

}  // namespace

std::optional<std::size_t> HostFunction::parameter_named(std::string_view wanted) const {
  return position_in(parameters, wanted, &HostParameter::name);
}

std::optional<std::size_t> HostFunction::parameter_of_type(std::string_view wanted) const {
  return position_in(parameters, wanted, &HostParameter::type);
}

const HostFunction* HostInfo::imported(std::string_view module, std::string_view name) const {
  const auto found = by_import.find(std::string(module).append(".").append(name));
  return found == by_import.end() ? nullptr : &functions[found->second];
}

const HostFunction* HostInfo::named(std::string_view name) const {
  const auto found = by_name.find(name);
  return found == by_name.end() ? nullptr : &functions[found->second];
}

const HostInfo& host_info(std::uint32_t protocol) {
  static std::mutex mutex;
  static std::map<std::uint32_t, HostInfo> known;
  const std::scoped_lock lock(mutex);
  const auto found = known.find(protocol);
  return (found != known.end() ? found : known.emplace(protocol, read_info(protocol)).first)
      ->second;
}

std::vector<std::string> fit_prices(Settings& settings, std::uint32_t protocol) {
  const HostInfo& host = host_info(protocol);
  const auto priced = static_cast<std::ptrdiff_t>(std::min(
      {settings.cpu_prices.size(), settings.memory_prices.size(), host.cost_types.size()}));
  fit(settings.cpu_prices.edit(), host.default_cpu_prices);
  fit(settings.memory_prices.edit(), host.default_memory_prices);
  return {host.cost_types.begin() + priced, host.cost_types.end()};
}

}  // namespace soroprof

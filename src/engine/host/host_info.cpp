#include "engine/host/host_info.h"

#include <algorithm>

#include "engine/host/host_module.h"

namespace soroprof {
namespace {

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

const HostInfo& host_info(std::uint32_t protocol) { return HostModule::of(protocol).info; }

std::vector<std::string> fit_prices(Settings& settings, std::uint32_t protocol) {
  const HostInfo& host = host_info(protocol);
  const auto priced = static_cast<std::ptrdiff_t>(std::min(
      {settings.cpu_prices.size(), settings.memory_prices.size(), host.cost_types.size()}));
  fit(settings.cpu_prices.edit(), host.default_cpu_prices);
  fit(settings.memory_prices.edit(), host.default_memory_prices);
  return {host.cost_types.begin() + priced, host.cost_types.end()};
}

}  // namespace soroprof

#include "host/host_info.h"

#include <bridge/hosts.h>
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <mutex>

#include "host/bridge.h"

namespace soroprof {
namespace {

bool is_tagged(const rust::String& type) {
  return type != "u64" && type != "i64" && type != "StorageType" && type != "ContractTtlExtension";
}

HostInfo read_info(std::uint32_t protocol) {
  const bridge::HostInfo flat = bridged([&] { return bridge::host_info(protocol); });
  HostInfo info;
  info.version = std::string(flat.version);
  for (const bridge::HostFunction& row : flat.functions) {
    HostFunction& function = info.functions.emplace_back();
    function.import_module = std::string(row.import_module);
    function.import_name = std::string(row.import_name);
    function.group = std::string(row.group);
    function.name = std::string(row.name);
    for (const rust::String& type : row.parameters)
      function.tagged_parameters.push_back(is_tagged(type));
    function.tagged_result = is_tagged(row.result);
    info.by_name.emplace(function.name, info.functions.size() - 1);
    info.by_import.emplace(function.import_module + "." + function.import_name,
                           info.functions.size() - 1);
  }
  for (const bridge::CostType& type : flat.cost_types) {
    info.cost_types.emplace_back(type.name);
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

}  // namespace

const HostFunction* HostInfo::imported(std::string_view module, std::string_view name) const {
  const auto found = by_import.find(std::string(module).append(".").append(name));
  return found == by_import.end() ? nullptr : &functions[found->second];
}

const HostFunction* HostInfo::named(std::string_view name) const {
  const auto found = by_name.find(name);
  return found == by_name.end() ? nullptr : &functions[found->second];
}

const std::vector<std::uint32_t>& host_protocols() {
  static const auto protocols = [] {
    const auto linked = bridge::protocols();
    return std::vector<std::uint32_t>(linked.begin(), linked.end());
  }();
  return protocols;
}

bool has_host(std::uint32_t protocol) { return std::ranges::count(host_protocols(), protocol) > 0; }

const HostInfo& host_info(std::uint32_t protocol) {
  if (!has_host(protocol)) {
    throw Error(fmt::format("there is no host for protocol {}", protocol),
                fmt::format("This build has the hosts of protocols {}. A later protocol needs a "
                            "newer soroprof; those before 23 are not supported.",
                            fmt::join(host_protocols(), ", ")));
  }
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
  fit(settings.cpu_prices, host.default_cpu_prices);
  fit(settings.memory_prices, host.default_memory_prices);
  return {host.cost_types.begin() + priced, host.cost_types.end()};
}

}  // namespace soroprof

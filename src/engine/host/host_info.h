// What each host offers: its functions and its cost types.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "engine/host/settings.h"

namespace soroprof {

// A parameter of a host function, as the host describes it.
struct HostParameter {
  std::string name;
  std::string type;
  bool tagged = false;  // It is a tagged value, which may be an object, and not a plain number.
};

struct HostFunction {
  std::string import_module;
  std::string import_name;
  std::string group;
  std::string name;
  std::vector<HostParameter> parameters;
  std::string result;
  bool tagged_result = false;

  [[nodiscard]] std::optional<std::size_t> parameter_named(std::string_view wanted) const;
  [[nodiscard]] std::optional<std::size_t> parameter_of_type(std::string_view wanted) const;
};

struct HostInfo {
  std::vector<HostFunction> functions;
  std::vector<std::string> cost_types;
  std::vector<Price> default_cpu_prices;
  std::vector<Price> default_memory_prices;

  // Positions in `functions`. An import is its module and its name, with a dot between.
  std::map<std::string, std::size_t, std::less<>> by_name;
  std::map<std::string, std::size_t, std::less<>> by_import;

  [[nodiscard]] const HostFunction* imported(std::string_view module, std::string_view name) const;
  [[nodiscard]] const HostFunction* named(std::string_view name) const;
};

// Throws Error when there is no such host.
const HostInfo& host_info(std::uint32_t protocol);

// Gives `settings` a price for just the cost types of `protocol`, taking those that it lacks from
// the host's defaults. Returns their names.
std::vector<std::string> fit_prices(Settings& settings, std::uint32_t protocol);

}  // namespace soroprof

#include "engine/host/host_module.h"

#include <dlfcn.h>
#include <fmt/format.h>

#include <map>
#include <mutex>

#include "base/error.h"
#include "engine/host/host_files.h"

namespace soroprof {
namespace {

bool is_tagged(std::string_view type) {
  return type != "u64" && type != "i64" && type != "StorageType" && type != "ContractTtlExtension";
}

HostInfo read_info(const ffi::HostInfo& flat) {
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
    info.default_cpu_prices.push_back(type.default_cpu);
    info.default_memory_prices.push_back(type.default_memory);
  }
  return info;
}

HostModule load_module(std::uint32_t protocol) {
  const Path file = host_file(HostMode::enforcing, protocol);
  const auto unusable = [&](std::string_view reason) {
    return SystemError(
        fmt::format("the host of protocol {} cannot be used: {}", protocol, reason),
        "Install soroprof again, whole. In a checkout, delete " + file.string() + ".");
  };
  // It is never unloaded, since its threads' caches of parsed Wasm outlive any call.
  void* library = ::dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) throw unusable(::dlerror());
  const auto find = [&]<typename Function>(Function*& function, const char* name) {
    function = reinterpret_cast<Function*>(::dlsym(library, name));
    if (function == nullptr) throw unusable(::dlerror());
  };
  // A module of another release would read our structs wrongly.
  std::uint32_t (*interface)() = nullptr;
  find(interface, "soroprof_interface");
  if (interface() != ffi::interface_version) throw unusable("it is from another soroprof");
  ModuleFunction<ffi::HostInfo> describe;
  HostModule host;
  find(describe.address, "soroprof_describe");
  find(host.invoke.address, "soroprof_invoke");
  find(host.code_entry.address, "soroprof_code_entry");
  find(host.rent_size.address, "soroprof_rent_size");
  find(host.resource_fee.address, "soroprof_resource_fee");
  find(host.rent_fee.address, "soroprof_rent_fee");

  const auto flat = describe();
  const std::string_view pinned = require_host(protocol).version;
  if (view(flat->version) != pinned)
    throw unusable(fmt::format("it is version {}, and not {}", view(flat->version), pinned));
  host.info = read_info(*flat);
  return host;
}

}  // namespace

const HostModule& HostModule::of(std::uint32_t protocol) {
  static std::mutex mutex;
  static std::map<std::uint32_t, HostModule> loaded;
  const std::scoped_lock lock(mutex);
  if (const auto found = loaded.find(protocol); found != loaded.end()) return found->second;
  return loaded.emplace(protocol, load_module(protocol)).first->second;
}

}  // namespace soroprof

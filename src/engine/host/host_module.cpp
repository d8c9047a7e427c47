#include "engine/host/host_module.h"

#include <dlfcn.h>
#include <fmt/format.h>

#include <map>
#include <mutex>

#include "base/error.h"
#include "engine/host/host_files.h"

namespace soroprof {
namespace {

template <typename Value>
std::shared_ptr<const Value> value_of(ffi::Reply<Value>* reply) {
  const std::shared_ptr<ffi::Reply<Value>> owner(reply, reply->release);
  if (reply->failure.size > 0) throw Malformed(copy(reply->failure));
  return {owner, &reply->value};
}

}  // namespace

HostModule::HostModule(std::uint32_t protocol) {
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
  ffi::Reply<ffi::HostInfo>* (*describe)() = nullptr;
  find(describe, "soroprof_describe");
  find(invoke_, "soroprof_invoke");
  find(code_entry_, "soroprof_code_entry");
  find(rent_size_, "soroprof_rent_size");
  find(resource_fee_, "soroprof_resource_fee");
  find(rent_fee_, "soroprof_rent_fee");
  info_ = value_of(describe());
  const std::string_view pinned = require_host(protocol).version;
  if (view(info_->version) != pinned)
    throw unusable(fmt::format("it is version {}, and not {}", view(info_->version), pinned));
}

const HostModule& HostModule::of(std::uint32_t protocol) {
  static std::mutex mutex;
  static std::map<std::uint32_t, HostModule> loaded;
  const std::scoped_lock lock(mutex);
  if (const auto found = loaded.find(protocol); found != loaded.end()) return found->second;
  return loaded.emplace(protocol, HostModule(protocol)).first->second;
}

std::shared_ptr<const ffi::HostOutput> HostModule::invoke(const ffi::HostInput& input) const {
  return value_of(invoke_(&input));
}

Bytes HostModule::code_entry(ByteView wasm, ByteView hash, bool refined) const {
  return copy(*value_of(code_entry_(ffi::lend(wasm), ffi::lend(hash), refined)));
}

std::uint32_t HostModule::rent_size(ByteView entry, const std::vector<ffi::Price>& cpu_prices,
                                    const std::vector<ffi::Price>& memory_prices) const {
  return *value_of(rent_size_(ffi::lend(entry), ffi::lend(cpu_prices), ffi::lend(memory_prices)));
}

ffi::ResourceFee HostModule::resource_fee(const ffi::FeeResources& resources,
                                          const ffi::FeeRates& rates) const {
  return *value_of(resource_fee_(&resources, &rates));
}

std::int64_t HostModule::rent_fee(const std::vector<ffi::RentChange>& changes,
                                  const ffi::FeeRates& rates, std::uint32_t ledger) const {
  return *value_of(rent_fee_(ffi::lend(changes), &rates, ledger));
}

}  // namespace soroprof

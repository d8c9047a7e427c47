// The enforcing host of one protocol, which is loaded when it is first needed.
#pragma once

#include <memory>

#include "base/error.h"
#include "engine/host/host_info.h"
#include "engine/host/module_abi.h"

namespace soroprof {

// A function that a module exports. It throws Malformed with the module's reason for refusing its
// input. The result keeps the module's reply alive.
template <typename Value, typename... Arguments>
struct ModuleFunction {
  std::shared_ptr<const Value> operator()(Arguments... arguments) const {
    ffi::Reply<Value>* reply = address(arguments...);
    const std::shared_ptr<ffi::Reply<Value>> owner(reply, reply->release);
    if (reply->failure.size > 0) throw Malformed(copy(reply->failure));
    return {owner, &reply->value};
  }

  ffi::Reply<Value>* (*address)(Arguments...) = nullptr;
};

// bridge/hosts/src/lib.rs defines each of these functions, with `soroprof_` before its name.
struct HostModule {
  // Throws Error when there is no such host, and SystemError when its file cannot be loaded.
  static const HostModule& of(std::uint32_t protocol);

  HostInfo info;
  ModuleFunction<ffi::HostOutput, const ffi::HostInput*> invoke;
  ModuleFunction<ffi::ByteList, ffi::ByteSlice, ffi::ByteSlice, bool> code_entry;
  ModuleFunction<std::uint32_t, ffi::ByteSlice, ffi::Slice<Price>, ffi::Slice<Price>> rent_size;
  ModuleFunction<ffi::ResourceFee, const ffi::FeeResources*, const ffi::FeeRates*> resource_fee;
  ModuleFunction<std::int64_t, ffi::Slice<ffi::RentChange>, const ffi::FeeRates*, std::uint32_t>
      rent_fee;
};

}  // namespace soroprof

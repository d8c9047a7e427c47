// The enforcing host of one protocol, which is loaded when it is first needed.
#pragma once

#include <memory>

#include "engine/host/module_abi.h"

namespace soroprof {

// Each function throws Malformed with the module's reason for refusing its input.
class HostModule {
 public:
  // Throws Error when there is no such host, and SystemError when its file cannot be loaded.
  static const HostModule& of(std::uint32_t protocol);

  [[nodiscard]] const ffi::HostInfo& info() const { return *info_; }
  [[nodiscard]] std::shared_ptr<const ffi::HostOutput> invoke(const ffi::HostInput& input) const;
  [[nodiscard]] Bytes code_entry(ByteView wasm, ByteView hash, bool refined) const;
  [[nodiscard]] std::uint32_t rent_size(ByteView entry, const std::vector<ffi::Price>& cpu_prices,
                                        const std::vector<ffi::Price>& memory_prices) const;
  [[nodiscard]] ffi::ResourceFee resource_fee(const ffi::FeeResources& resources,
                                              const ffi::FeeRates& rates) const;
  [[nodiscard]] std::int64_t rent_fee(const std::vector<ffi::RentChange>& changes,
                                      const ffi::FeeRates& rates, std::uint32_t ledger) const;

 private:
  explicit HostModule(std::uint32_t protocol);

  std::shared_ptr<const ffi::HostInfo> info_;
  ffi::Reply<ffi::HostOutput>* (*invoke_)(const ffi::HostInput*) = nullptr;
  ffi::Reply<ffi::ByteList>* (*code_entry_)(ffi::ByteSlice, ffi::ByteSlice, bool) = nullptr;
  ffi::Reply<std::uint32_t>* (*rent_size_)(ffi::ByteSlice, ffi::Slice<ffi::Price>,
                                           ffi::Slice<ffi::Price>) = nullptr;
  ffi::Reply<ffi::ResourceFee>* (*resource_fee_)(const ffi::FeeResources*,
                                                 const ffi::FeeRates*) = nullptr;
  ffi::Reply<std::int64_t>* (*rent_fee_)(ffi::Slice<ffi::RentChange>, const ffi::FeeRates*,
                                         std::uint32_t) = nullptr;
};

}  // namespace soroprof

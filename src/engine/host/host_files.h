// Which hosts this soroprof has, and where their files are.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "base/files.h"

namespace soroprof {

// The protocol of a local call, unless a flag or a scenario chooses another.
inline constexpr std::uint32_t default_protocol = 29;

struct HostPin {
  std::uint32_t protocol = 0;
  std::string_view version;  // Of soroban-env-host.
};

// Oldest first.
std::span<const HostPin> host_pins();
bool has_host(std::uint32_t protocol);
// Throws Error when there is no such host.
const HostPin& require_host(std::uint32_t protocol);

enum class HostMode : std::uint8_t {
  enforcing,  // A module that runs a call as a validator does.
  recording,  // A program that finds a call's footprint and auth, and measures nothing.
};

// In a checkout this builds the file if it is not there yet, which can take minutes.
Path host_file(HostMode mode, std::uint32_t protocol);

}  // namespace soroprof

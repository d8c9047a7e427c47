#include "monitor/store/lease.h"

#include <fmt/format.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>

#include "base/text.h"

namespace soroprof {
namespace {

std::string machine_prefix() {
  std::array<char, 256> name{};
  ::gethostname(name.data(), name.size() - 1);
  return printable(name.data()) + ":";
}

// The lease of a worker that has died on this machine can be taken at once. If this is wrong, some
// work is merely done twice.
bool is_known_dead(std::string_view worker) {
  const std::string prefix = machine_prefix();
  if (!worker.starts_with(prefix)) return false;
  const auto process = parse_unsigned(worker.substr(prefix.size()));
  return process && ::kill(static_cast<pid_t>(*process), 0) != 0 && errno == ESRCH;
}

}  // namespace

std::string this_worker() { return fmt::format("{}{}", machine_prefix(), ::getpid()); }

bool may_take(std::string_view worker, std::string_view holder, std::uint64_t lease_end,
              std::uint64_t now) {
  return lease_end < now || holder == worker || is_known_dead(holder);
}

}  // namespace soroprof

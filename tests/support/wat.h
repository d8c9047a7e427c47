// Contracts written as Wasm text, and run on the official host.
#pragma once

#include <string>
#include <vector>

#include "engine/profiler/profiler.h"
#include "ledger/sandbox/sandbox.h"

namespace soroprof::test {

// The section by which a module tells the host which protocol it was made for.
Bytes environment_section();
Bytes contract_from_wat(const std::string& text);
// The same, with a spec that has these functions, each with no argument.
Bytes contract_with_spec(const std::vector<std::string>& functions, const std::string& text);
// The import of a host function, as `$name`.
std::string import_of(const std::string& name, std::uint32_t protocol = default_protocol);

std::vector<std::uint32_t> host_protocols();

Bytes u32_value(std::uint32_t number);

// An empty ledger with mainnet's settings.
class Bench {
 public:
  explicit Bench(std::uint32_t protocol = default_protocol);

  std::string deploy(const Bytes& wasm, const std::string& name = "contract");
  Invocation call(const std::string& contract, const std::string& function,
                  const std::vector<Bytes>& arguments = {});
  Sandbox& sandbox() { return sandbox_; }

 private:
  Sandbox sandbox_;
};

Profile profile_of(const Invocation& invocation, const ReplayOptions& options = {});
// The own cost of all frames of that phase.
Cost own_cost(const Profile& profile, Phase phase);

}  // namespace soroprof::test

#include "support/wat.h"

#include <fmt/format.h>

#include "base/process.h"
#include "engine/host/host_files.h"
#include "engine/host/host_info.h"
#include "engine/wasm/edit.h"

namespace soroprof::test {
namespace {

Sandbox sandbox_for(std::uint32_t protocol) {
  const LedgerView view = snapshot_view({protocol});
  return {view.ledger, view.settings};
}

}  // namespace

Bytes environment_section() { return wasm::protocol_section(23); }

Bytes contract_from_wat(const std::string& text) {
  const ScratchFolder folder;
  write_file(folder / "in.wat", text);
  if (run_program({{"wat2wasm", folder / "in.wat", "-o", folder / "out.wasm"}}).code != 0)
    throw std::invalid_argument("wat2wasm refuses " + text);
  return read_file(folder / "out.wasm") + environment_section();
}

Bytes contract_with_spec(const std::vector<std::string>& functions, const std::string& text) {
  // An ScSpecEntry of a function: its kind, an empty doc, its name, no inputs and no outputs.
  Bytes spec;
  for (const std::string& name : functions) {
    spec += big_endian64(0) + big_endian32(static_cast<std::uint32_t>(name.size())) + name +
            Bytes((4 - name.size() % 4) % 4, '\0') + big_endian64(0);
  }
  return contract_from_wat(text) + wasm::custom_section("contractspecv0", spec);
}

std::string import_of(const std::string& name, std::uint32_t protocol) {
  const HostFunction& function = *host_info(protocol).named(name);
  std::string parameters;
  for (std::size_t i = 0; i < function.parameters.size(); ++i) parameters += " i64";
  return fmt::format(R"((import "{}" "{}" (func ${} (param{}) (result i64))))",
                     function.import_module, function.import_name, name, parameters);
}

std::vector<std::uint32_t> host_protocols() {
  std::vector<std::uint32_t> protocols;
  for (const HostPin& host : host_pins()) protocols.push_back(host.protocol);
  return protocols;
}

Bytes u32_value(std::uint32_t number) { return big_endian32(3) + big_endian32(number); }

Bench::Bench(std::uint32_t protocol) : sandbox_(sandbox_for(protocol)) {}

std::string Bench::deploy(const Bytes& wasm, const std::string& name) {
  sandbox_.deploy(sandbox_.prepare_deployment(name, sandbox_.upload(wasm, name), {}).invocation,
                  name);
  return sandbox_.address_for(name);
}

Invocation Bench::call(const std::string& contract, const std::string& function,
                       const std::vector<Bytes>& arguments) {
  return sandbox_
      .prepare(invoke_function(contract, function, arguments), sandbox_.ledger().account("source"))
      .invocation;
}

Profile profile_of(const Invocation& invocation, const ReplayOptions& options) {
  return soroprof::profile_of(Profiler(options).profile({.invocation = invocation}));
}

Cost own_cost(const Profile& profile, Phase phase) {
  Cost cost;
  for (const Node& node : profile.tree.nodes()) {
    if (profile.tree[node.frame].phase == phase) cost += node.self;
  }
  return cost;
}

}  // namespace soroprof::test

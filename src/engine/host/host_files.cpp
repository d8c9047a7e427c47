#include "engine/host/host_files.h"

#include <fmt/format.h>
#include <host_pins.h>

#include <algorithm>
#include <vector>

#include "base/error.h"
#include "base/lists.h"
#include "base/process.h"

namespace soroprof {
namespace {

constexpr HostPin pins[] = {SOROPROF_HOST_PINS};

// A build keeps its hosts beside the program, with a script that builds more. A package has them
// all, and no script.
Path hosts_folder() {
  const Path programs = this_program().parent_path();
  const Path built = programs / "hosts";
  return std::filesystem::exists(built / "build") ? built : programs.parent_path() / "lib/soroprof";
}

}  // namespace

std::span<const HostPin> host_pins() { return pins; }

bool has_host(std::uint32_t protocol) {
  return std::ranges::count(pins, protocol, &HostPin::protocol) > 0;
}

const HostPin& require_host(std::uint32_t protocol) {
  if (has_host(protocol)) return *std::ranges::find(pins, protocol, &HostPin::protocol);
  const std::vector<std::uint32_t> protocols = mapped(pins, &HostPin::protocol);
  throw Error(fmt::format("there is no host for protocol {}", protocol),
              fmt::format("This build has the hosts of protocols {}. A later protocol needs a "
                          "newer soroprof; those before 23 are not supported.",
                          fmt::join(protocols, ", ")));
}

Path host_file(HostMode mode, std::uint32_t protocol) {
  require_host(protocol);
  const bool enforcing = mode == HostMode::enforcing;
  const std::string name = enforcing ? "enforcing" : "recording";
  const Path folder = hosts_folder();
  Path file = folder / fmt::format("{}-{}{}", name, protocol, enforcing ? ".so" : "");
  if (std::filesystem::exists(file)) return file;
  const std::string what = fmt::format("the {} host of protocol {}", name, protocol);
  if (!std::filesystem::exists(folder / "build")) {
    throw SystemError(what + " is not at " + file.string(),
                      "Install soroprof again, whole: its lib folder must stay beside its bin "
                      "folder. To have it somewhere else, link to the program.");
  }
  if (run_program({{folder / "build", name, std::to_string(protocol)}}).code != 0) {
    throw SystemError(what + " could not be built",
                      "The cause is above. `./run` installs what the build needs.");
  }
  return file;
}

}  // namespace soroprof

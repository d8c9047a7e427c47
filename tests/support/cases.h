// The inputs in tests/cases.
#pragma once

#include "support/checkout.h"
#include "support/cli.h"

namespace soroprof::test {

// Where the states have the contract `lab`.
inline constexpr const char* lab_address =
    "CBUKY4CO37KJ7HRNXB76I37HLEXXPFS6BF5I2P5W3QHEETZQ4LO4GBEL";

inline Path case_file(const char* name) { return source_folder() / "tests/cases" / name; }

inline Path desk_file(const std::string& name) { return case_file("desk") / name; }

// The report of a command, whose words after `--` are `call`.
inline Json report_of(const Cli& cli, const Words& command, const Words& call = {}) {
  return cli.ok(command + Words{"--json"} + (call.empty() ? call : Words{"--"} + call)).json();
}

// The report of one of the desk's envelopes on one of its states.
inline Json simulated_on_desk(const Cli& cli, const std::string& envelope, const std::string& state,
                              const Words& more = {}) {
  return report_of(cli, Words{"simulate", desk_file(envelope), "--state", desk_file(state)} + more);
}

inline std::string notes_of(const Json& report) { return to_text(report["notes"]); }

}  // namespace soroprof::test

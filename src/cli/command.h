// What a command is, apart from the library that parses its arguments.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace soroprof {

enum class ExitCode : std::uint8_t { done, check_failed, bad_input, system_failed };

enum class Takes : std::uint8_t {
  nothing,
  one,
  one_each_time,  // The option can be repeated.
  many,           // Several values after it.
};

struct Option {
  std::string names;  // "-o,--output"; a name with no dash is a positional argument.
  std::string value;  // What help calls its value.
  std::string help;
  Takes takes = value.empty() ? Takes::nothing : Takes::one;
};
using Options = std::vector<Option>;

Options operator+(Options first, const Options& second);

// The choices for an option's help.
template <typename Named>
std::string names_in(std::span<const Named> all) {
  std::string names;
  for (const Named& each : all) names.append(names.empty() ? "" : ", ").append(each.name);
  return names;
}

// An option of Erst's that has no meaning here.
struct Refusal {
  std::string name;
  std::string remedy;
};

// Values by the option's last name.
struct Arguments {
  std::map<std::string, std::vector<std::string>> values;
  std::optional<std::vector<std::string>> after_dashes;

  [[nodiscard]] bool has(const std::string& name) const { return values.contains(name); }
  [[nodiscard]] std::vector<std::string> all(const std::string& name) const;
  [[nodiscard]] std::optional<std::string> text(const std::string& name) const;
  // Takes 1,000 and 1_000 too.
  [[nodiscard]] std::optional<std::uint64_t> number(const std::string& name,
                                                    std::uint64_t least = 0,
                                                    std::uint64_t most = UINT64_MAX) const;
  [[nodiscard]] std::optional<std::uint32_t> ledger_number(const std::string& name) const;
};

struct Command {
  std::string name;
  std::string summary;
  std::string example;
  Options options;
  std::function<ExitCode(const Arguments&)> run;
  std::vector<Refusal> refusals;
  bool takes_call = false;  // What follows `--` is a contract's function and its arguments.
};

// Each command's file defines one of these, which puts it in the program. Help lists them by rank.
struct Registration {
  Registration(int rank, Command (*make)()) noexcept;
};
std::vector<Command> registered_commands();

// Parses `words`, which leave out the program's name, and runs the command or prints the help.
ExitCode run_command_line(const std::vector<Command>& commands, std::vector<std::string> words,
                          const std::function<std::string()>& version);

}  // namespace soroprof

// What a command is, apart from the library that parses its arguments.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "base/error.h"
#include "base/json_fwd.h"
#include "base/task.h"
#include "cli/options.h"
#include "formats/text/document.h"

namespace soroprof {

enum class ExitCode : std::uint8_t { done, check_failed, bad_input, system_failed };

inline ExitCode exit_code(bool passed) { return passed ? ExitCode::done : ExitCode::check_failed; }

// A command's result, on standard output.
void print(const Document& report, bool as_markdown = false);
void print_json(const Json& report);

// Lines for standard error. They may quote a contract or a file, so they are made printable here.
void print_message(MessageKind kind, std::string_view line, bool with_details = false);
void report_error(const Error& error);

// An option of Erst's that has no meaning here.
struct Refusal {
  std::string name;
  std::string remedy;
};

std::vector<Refusal> erst_refusals();

// What a command is for. Help gives each topic a heading, in this order.
enum class Topic : std::uint8_t { profiling, traces, improving, monitoring, setup };

// Its constructor binds its options to a request, and `run` makes that request and prints the
// result.
struct Command {
  Command(const char* its_name, const char* its_summary, const char* its_example)
      : name(its_name), summary(its_summary), example(its_example) {}
  Command(const Command&) = delete;
  Command& operator=(const Command&) = delete;
  virtual ~Command() = default;

  virtual ExitCode run() = 0;

  std::string name;
  std::string summary;
  std::string example;
  Topic topic{};
  Options options;
  std::vector<Refusal> refusals;
  // Set if what follows `--` is a contract's function and its arguments.
  std::optional<std::vector<std::string>>* after_dashes = nullptr;
  bool is_verbose = false;
  const Task task{
      [this](MessageKind kind, std::string_view line) { print_message(kind, line, is_verbose); }};
};
using Commands = std::vector<std::reference_wrapper<Command>>;

// Each command's file calls this once, which puts it in the program. Help lists the commands of a
// topic by rank.
bool register_command(Topic topic, int rank, Command& (*make)()) noexcept;
template <typename Kind>
bool register_command(Topic topic, int rank) noexcept {
  return register_command(topic, rank, []() -> Command& {
    static Kind command;
    return command;
  });
}
Commands registered_commands();

// Parses `words`, which leave out the program's name, and runs the command or prints the help.
ExitCode run_command_line(const Commands& commands, std::vector<std::string> words,
                          const std::function<std::string()>& version);

}  // namespace soroprof

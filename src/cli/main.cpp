#include <fmt/format.h>
#include <soroprof_version.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>

#include "base/allocation.h"
#include "cli/command.h"
#include "engine/host/host_files.h"

namespace soroprof {
namespace {

constexpr const char* our_fault =
    "This is a fault in soroprof. Please report it, with the command that you ran.";

// It allocates nothing, and so a signal handler may call it.
void report_out_of_memory() {
  constexpr std::string_view message =
      "error: out of memory\n  Give fewer or smaller files, or use a larger machine.\n";
  [[maybe_unused]] const ssize_t written = ::write(STDERR_FILENO, message.data(), message.size());
}

// Rust aborts when an allocation fails, and so does C++ inside a destructor. Any other abort goes
// on when this returns.
extern "C" void exit_if_out_of_memory(int /*signal*/) {
  if (allocation_failed == 0) return;
  report_out_of_memory();
  ::_exit(static_cast<int>(ExitCode::system_failed));
}

std::string version() {
  std::string text = "soroprof " SOROPROF_VERSION "\n";
  for (const HostPin& host : host_pins())
    text += fmt::format("protocol {}: soroban-env-host {}\n", host.protocol, host.version);
  return text;
}

ExitCode run_and_report(std::vector<std::string> words) {
  try {
    return run_command_line(registered_commands(), std::move(words), version);
  } catch (const SystemError& error) {
    report_error(error);
  } catch (const Error& error) {
    report_error(error);
    return ExitCode::bad_input;
  } catch (const Malformed& error) {
    report_error({fmt::format("some of the input does not decode: {}", error.what()),
                  "Check that the files given are whole and unedited."});
    return ExitCode::bad_input;
  } catch (const std::bad_alloc&) {
    report_out_of_memory();
  } catch (const std::filesystem::filesystem_error& error) {
    report_error({error.what(), "Check that the path exists and that you may use it."});
  } catch (const std::exception& error) {
    report_error({error.what(), our_fault});
  }
  return ExitCode::system_failed;
}

}  // namespace
}  // namespace soroprof

int main(int argc, char** argv) {
  // Past a file size limit, a write then fails and is cleaned up after, as on a full disk.
  static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));
  static_cast<void>(std::signal(SIGABRT, soroprof::exit_if_out_of_memory));
  return static_cast<int>(soroprof::run_and_report({argv + 1, argv + argc}));
}

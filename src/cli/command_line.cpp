// The one file that includes CLI11, which is slow to compile.
#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "base/files.h"
#include "base/lists.h"
#include "base/text.h"
#include "cli/command.h"
#include "cli/help.h"

namespace soroprof {
namespace {

void declare(CLI::App& app, const Option& option) {
  if (option.takes == Takes::nothing) {
    app.add_flag(option.names);
    return;
  }
  CLI::Option* added = app.add_option(option.names)->type_name(option.value);
  if (option.takes == Takes::many) {
    added->expected(1, -1)->allow_extra_args();
  } else if (!option.is_positional()) {
    added->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
  }
}

void refuse_foreign_options(const Command& command, const std::vector<std::string>& words) {
  for (const std::string& word : words) {
    const auto refusal =
        std::ranges::find(command.refusals, word.substr(0, word.find('=')), &Refusal::name);
    if (refusal == command.refusals.end()) continue;
    throw Error(fmt::format("{} has no meaning for `soroprof {}`", refusal->name, command.name),
                refusal->remedy);
  }
}

const Option* option_named(const Command& command, const std::string& word) {
  const auto found = std::ranges::find_if(command.options.all(), [&](const Option& option) {
    return std::ranges::count(split(option.names, ','), word) > 0;
  });
  return found == command.options.all().end() ? nullptr : &*found;
}

// The word after `before` is the name of `candidate`. This says whether `before` is an option that
// takes a value, in which case that word is the value and not a command.
bool takes_next_word(const Commands& commands, const Command& candidate,
                     const std::string& before) {
  if (!before.starts_with('-')) return false;
  if (const Option* own = option_named(candidate, before)) return own->takes != Takes::nothing;
  return std::ranges::any_of(commands, [&](const Command& command) {
    const Option* option = option_named(command, before);
    return option != nullptr && option->takes != Takes::nothing;
  });
}

// As with Erst, options may come before the command's name. Moves that name to the front.
Command* find_command(const Commands& commands, std::vector<std::string>& words) {
  for (auto word = words.begin(); word != words.end() && *word != "--"; ++word) {
    const auto command = std::ranges::find(commands, *word, &Command::name);
    if (command != commands.end() &&
        (word == words.begin() || !takes_next_word(commands, *command, *(word - 1)))) {
      std::rotate(words.begin(), word, word + 1);
      return &command->get();
    }
    if (word == words.begin() && !word->starts_with('-')) break;
  }
  return nullptr;
}

Error unknown_command(const Commands& commands, const std::string& word) {
  const std::vector<std::string> names = mapped(commands, &Command::name);
  return {word.starts_with('-') ? "no command was given"
                                : fmt::format("there is no command '{}'", word),
          "The commands are " + joined(names, ", ") + ". `soroprof --help` describes them."};
}

}  // namespace

ExitCode run_command_line(const Commands& commands, std::vector<std::string> words,
                          const std::function<std::string()>& version) {
  if (words.empty() || words[0] == "help") {
    words.erase(words.begin(), words.begin() + (words.empty() ? 0 : 1));
    words.emplace_back("--help");
  }
  Command* command = find_command(commands, words);
  if (command == nullptr) {
    const bool asks_version = words[0] == "--version" || words[0] == "-V";
    if (!asks_version && words[0] != "--help" && words[0] != "-h")
      throw unknown_command(commands, words[0]);
    write_file("-", asks_version ? version() : help_of(commands));
    return ExitCode::done;
  }

  if (const auto dashes = std::ranges::find(words, "--");
      command->after_dashes != nullptr && dashes != words.end()) {
    command->after_dashes->emplace(dashes + 1, words.end());
    words.erase(dashes, words.end());
  }
  refuse_foreign_options(*command, words);
  CLI::App app;
  for (const Option& option : command->options.all()) declare(app, option);
  try {
    // CLI11 takes the words last first, and without the command's name.
    words.erase(words.begin());
    std::ranges::reverse(words);
    app.parse(words);
  } catch (const CLI::CallForHelp&) {
    write_file("-", help_of(*command));
    return ExitCode::done;
  } catch (const CLI::ParseError& failure) {
    throw Error(failure.what(),
                fmt::format("`soroprof {} --help` lists what it takes.", command->name));
  }
  command->options.take(
      [&](const Option& option) { return app.get_option(option.name())->results(); });
  const TaskScope scope(command->task);
  return command->run();
}

}  // namespace soroprof

// The man page and the shells' completions, made from the commands themselves.
#include <fmt/format.h>

#include <map>
#include <utility>

#include "base/error.h"
#include "base/files.h"
#include "base/text.h"
#include "cli/command.h"
#include "cli/help.h"

namespace soroprof {
namespace {

std::vector<std::string> flags_of(const Command& command) {
  std::vector<std::string> flags{"--help"};
  for (const Option& option : command.options.all()) {
    for (const std::string& name : split(option.names, ',')) {
      if (name.starts_with("--")) flags.push_back(name);
    }
  }
  return flags;
}

std::string for_bash(const Commands& commands) {
  std::string names;
  std::string cases;
  for (const Command& command : commands) {
    names += command.name + " ";
    cases += fmt::format("      {}) words='{}' ;;\n", command.name, joined(flags_of(command), " "));
  }
  return fmt::format(R"(_soroprof() {{
  local typed=${{COMP_WORDS[COMP_CWORD]}} words=
  if ((COMP_CWORD == 1)); then
    words='{}--help --version'
  elif [[ $typed == -* ]]; then
    case ${{COMP_WORDS[1]}} in
{}    esac
  fi
  COMPREPLY=($(compgen -W "$words" -- "$typed"))
}}
complete -o default -F _soroprof soroprof stellar-profile
)",
                     names, cases);
}

std::string for_zsh(const Commands& commands) {
  std::string names;
  std::string cases;
  for (const Command& command : commands) {
    names += " " + command.name;
    cases +=
        fmt::format("    {}) compadd -- {} ;;\n", command.name, joined(flags_of(command), " "));
  }
  return fmt::format(R"(#compdef soroprof stellar-profile
if ((CURRENT == 2)); then
  compadd --{}
elif [[ $PREFIX == -* ]]; then
  case $words[2] in
{}  esac
else
  _files
fi
)",
                     names, cases);
}

std::string for_fish(const Commands& commands) {
  const auto quoted = [](const std::string& text) {
    return "'" + replaced(replaced(text, "\\", "\\\\"), "'", "\\'") + "'";
  };
  std::string text;
  for (const Command& command : commands) {
    text += fmt::format("complete -c soroprof -f -n __fish_use_subcommand -a {} -d {}\n",
                        command.name, quoted(command.summary));
    for (const Option& option : command.options.all()) {
      const std::string name = option.name();
      if (!name.starts_with("--")) continue;
      text += fmt::format(
          "complete -c soroprof -n '__fish_seen_subcommand_from {}' -l {}{} -d {}\n", command.name,
          name.substr(2), option.takes == Takes::nothing ? "" : " -r", quoted(option.help));
    }
  }
  return text;
}

// `\&` keeps a line that starts with a dot or a quote from being a request.
std::string roff(const std::string& text) {
  return "\\&" +
         replaced(replaced(replaced(replaced(text, "\\", "\\e"), "-", "\\-"), "…", "..."), "\n",
                  "\n\\&") +
         "\n";
}

std::string man_page(const Commands& commands) {
  std::string page = R"(.TH SOROPROF 1 "" soroprof
.SH NAME
soroprof \- profile Soroban smart contracts, exactly
.SH SYNOPSIS
.B soroprof
.I command
.RI [ options ]
.SH DESCRIPTION
Says which Rust line, host call and storage key spent each instruction, byte and stroop of a call.
The parts add up to exactly what the network charged.
)";
  std::optional<Topic> topic;
  for (const Command& command : commands) {
    if (std::exchange(topic, command.topic) != command.topic)
      page += ".SH " + uppercase(heading_of(command.topic)) + "\n";
    page += ".SS " + command.name + "\n" + roff(command.summary + ".");
    page += ".PP\n.nf\n" + roff(command.example) + ".fi\n";
    for (const HelpSection& section : option_sections(command)) {
      page += ".PP\n.I " + roff(section.heading + ":");
      for (const auto& [term, meaning] : section.entries)
        page += ".TP\n.B " + roff(term) + roff(meaning);
    }
  }
  return page + R"(.SH EXIT STATUS
0 if the command did its job, 1 if a check failed, 2 for bad input, and 3 if the network or the machine failed.
)";
}

struct CompletionsCommand : Command {
  std::string shell;

  CompletionsCommand()
      : Command("completions", "Print a shell's completions, or the man page",
                "source <(soroprof completions bash)") {
    options.text("shell", "bash|zsh|fish|man", "What to print", shell);
  }

  ExitCode run() override {
    const std::map<std::string, std::string (*)(const Commands&)> writers{
        {"bash", for_bash}, {"zsh", for_zsh}, {"fish", for_fish}, {"man", man_page}};
    if (!writers.contains(shell))
      throw Error(fmt::format("there are no completions for '{}'", shell),
                  "Name bash, zsh or fish; or man, for the man page.");
    write_file("-", writers.at(shell)(registered_commands()));
    return ExitCode::done;
  }
};

const bool has_completions = register_command<CompletionsCommand>(Topic::setup, 40);

}  // namespace
}  // namespace soroprof

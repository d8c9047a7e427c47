#include "cli/command.h"

#include <fmt/format.h>

#include "base/error.h"
#include "base/text.h"

namespace soroprof {

namespace {

std::multimap<int, Command (*)()>& registry() {
  static std::multimap<int, Command (*)()> by_rank;
  return by_rank;
}

}  // namespace

Registration::Registration(int rank, Command (*make)()) noexcept { registry().emplace(rank, make); }

std::vector<Command> registered_commands() {
  std::vector<Command> commands;
  for (const auto& [rank, make] : registry()) commands.push_back(make());
  return commands;
}

Options operator+(Options first, const Options& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

std::vector<std::string> Arguments::all(const std::string& name) const {
  const auto found = values.find(name);
  return found == values.end() ? std::vector<std::string>() : found->second;
}

std::optional<std::string> Arguments::text(const std::string& name) const {
  const std::vector<std::string> given = all(name);
  return given.empty() ? std::nullopt : std::optional(given.back());
}

std::optional<std::uint64_t> Arguments::number(const std::string& name, std::uint64_t least,
                                               std::uint64_t most) const {
  const auto given = text(name);
  if (!given) return std::nullopt;
  const auto parsed = parse_unsigned(replaced(replaced(*given, ",", ""), "_", ""));
  if (!parsed || *parsed < least || *parsed > most) {
    throw Error(fmt::format("{} cannot be '{}'", name, *given),
                most == UINT64_MAX
                    ? fmt::format("Give a whole number of {} or more.", least)
                    : fmt::format("Give a whole number from {} to {}.", least, grouped(most)));
  }
  return parsed;
}

std::optional<std::uint32_t> Arguments::ledger_number(const std::string& name) const {
  const auto found = number(name, 1, INT32_MAX);
  return found ? std::optional(static_cast<std::uint32_t>(*found)) : std::nullopt;
}

}  // namespace soroprof

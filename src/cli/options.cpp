#include "cli/options.h"

#include <fmt/format.h>

#include <stdexcept>

#include "base/error.h"
#include "base/output_file.h"
#include "base/text.h"

namespace soroprof {
namespace {

void refuse_if_given(const Option& option, std::string_view when, const std::string& remedy) {
  if (option.given.empty()) return;
  throw Error(fmt::format("{} has no effect {}",
                          option.is_positional() ? option.given[0] : option.name(), when),
              remedy);
}

// Whether a flag is on, given what followed its `=`.
bool is_switched_on(const Option& flag, const std::string& value) {
  if (value == "true" || value == "false") return value == "true";
  throw Error(fmt::format("{} cannot be '{}'", flag.name(), value),
              "Give it with no value, or with =true or =false.");
}

// Otherwise the first value would be dropped without a word.
void refuse_second_value(const Option& option) {
  if (std::ranges::adjacent_find(option.given, std::not_equal_to()) != option.given.end())
    throw Error(option.name() + " is given twice",
                "It takes one value. Give one of them, or run the command once for each.");
}

// How the option was given, if that takes standard output.
std::optional<std::string> claim_on_standard_output(const Option& option) {
  if (option.given.empty()) return std::nullopt;
  if (option.role == Role::format) return option.name();
  if (option.role == Role::output && option.given.back() == "-") return option.name() + " -";
  return std::nullopt;
}

void require_one_claim(const std::vector<std::string>& claims) {
  if (claims.size() < 2) return;
  throw Error(fmt::format("only one of {} and {} can have standard output", claims[0], claims[1]),
              "Write one of them to a file, or run the command once for each.");
}

}  // namespace

std::uint64_t number_in(const std::string& text, const std::string& names, std::uint64_t least,
                        std::uint64_t most) {
  const auto parsed = parse_unsigned(replaced(replaced(text, ",", ""), "_", ""));
  if (parsed && *parsed >= least && *parsed <= most) return *parsed;
  throw Error(fmt::format("{} cannot be '{}'", split(names, ',').back(), text),
              most == UINT64_MAX
                  ? fmt::format("Give a whole number of {} or more.", least)
                  : fmt::format("Give a whole number from {} to {}.", least, grouped(most)));
}

void Options::note_use(bool& field, const std::function<void()>& declare) {
  std::size_t next = all_.size();
  for (declare(); next < all_.size(); ++next) {
    all_[next].set = [&field, set = all_[next].set](const std::string& text) {
      field = true;
      set(text);
    };
  }
}

void Options::group(OptionGroup group, const std::function<void()>& declare) {
  std::size_t next = all_.size();
  for (declare(); next < all_.size(); ++next) all_[next].groups.push_back(group);
}

void Options::put_first(std::initializer_list<std::string_view> names) {
  for (const std::string_view name : names) {
    const auto option = std::ranges::find(all_, name, &Option::name);
    if (option == all_.end()) throw std::logic_error(fmt::format("there is no option {}", name));
    option->is_first = true;
  }
}

void Options::take(const std::function<std::vector<std::string>(const Option&)>& values_of) {
  std::vector<std::string> claims;
  for (Option& option : all_) {
    option.given = values_of(option);
    if (option.takes == Takes::nothing && !option.given.empty() &&
        !is_switched_on(option, option.given.back()))
      option.given.clear();
    if (option.takes == Takes::one) refuse_second_value(option);
    std::ranges::for_each(option.given, option.set);
    if (const auto claim = claim_on_standard_output(option)) claims.push_back(*claim);
  }
  require_one_claim(claims);
  check_output_files();
}

void Options::check_output_files() const {
  for (const Option& output : all_) {
    if (output.role != Role::output || output.given.empty()) continue;
    const Path file = output.given.back();
    // Standard output has its own rule. A folder, or a device such as /dev/null, can take several.
    if (file == "-" || (is_present(file) && !is_file(file))) continue;
    for (const Option& other : all_) {
      if (&other == &output || (other.role != Role::input && other.role != Role::output) ||
          std::ranges::none_of(other.given, [&](const Path& it) { return is_same_file(it, file); }))
        continue;
      throw Error(other.role == Role::input
                      ? fmt::format("{} is an input of this command, and {} would replace it",
                                    file.string(), output.name())
                      : fmt::format("{} and {} would both be written to {}", output.name(),
                                    other.name(), file.string()),
                  "Give each output a file of its own.");
    }
  }
}

bool Options::has(std::string_view name) const {
  return std::ranges::any_of(
      all_, [&](const Option& option) { return !option.given.empty() && option.name() == name; });
}

void Options::refuse(std::initializer_list<std::string_view> names, std::string_view when,
                     const std::string& remedy) const {
  for (const Option& option : all_) {
    if (std::ranges::count(names, option.name()) > 0) refuse_if_given(option, when, remedy);
  }
}

void Options::refuse(OptionGroup group, std::string_view when, const std::string& remedy) const {
  for (const Option& option : all_) {
    if (std::ranges::count(option.groups, group) > 0) refuse_if_given(option, when, remedy);
  }
}

void Options::refuse_standard_output(std::string_view name, const std::string& printed) const {
  for (const Option& option : all_) {
    const auto claim = claim_on_standard_output(option);
    if (claim && option.name() == name) require_one_claim({printed, *claim});
  }
}

}  // namespace soroprof

#include "cli/options.h"

#include <fmt/format.h>

#include "base/error.h"
#include "base/output_file.h"
#include "base/text.h"

namespace soroprof {
namespace {

void refuse_if_given(const Option& option, std::string_view when, const std::string& remedy) {
  if (option.given.empty()) return;
  throw Error(fmt::format("{} has no effect {}",
                          option.names.starts_with('-') ? option.name() : option.given[0], when),
              remedy);
}

// Whether a flag is on, given what followed its `=`.
bool is_switched_on(const Option& flag, const std::string& value) {
  if (value == "true" || value == "false") return value == "true";
  throw Error(fmt::format("{} cannot be '{}'", flag.name(), value),
              "Give it with no value, or with =true or =false.");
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

void Options::take(const std::function<std::vector<std::string>(const Option&)>& values_of) {
  for (Option& option : all_) {
    option.given = values_of(option);
    if (option.takes == Takes::nothing && !option.given.empty() &&
        !is_switched_on(option, option.given.back()))
      option.given.clear();
    std::ranges::for_each(option.given, option.set);
  }
  check_outputs();
}

void Options::check_outputs() const {
  for (const Option& output : all_) {
    if (output.role != FileRole::output || output.given.empty()) continue;
    const Path file = output.given.back();
    // Standard output, a folder and a device such as /dev/null can each take several.
    if (file == "-" || (is_present(file) && !is_file(file))) continue;
    for (const Option& other : all_) {
      if (&other == &output || other.role == FileRole::none ||
          std::ranges::none_of(other.given, [&](const Path& it) { return is_same_file(it, file); }))
        continue;
      throw Error(other.role == FileRole::input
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

}  // namespace soroprof

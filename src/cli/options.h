// Options, each bound to the field of a request that it sets, so that the compiler checks every
// use.
#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <span>
#include <string>
#include <vector>

#include "base/files.h"
#include "base/lists.h"
#include "base/text.h"

namespace soroprof {

enum class Takes : std::uint8_t {
  nothing,
  one,
  one_each_time,  // The option can be repeated.
  many,           // Several values after it.
};

// Options on one subject. Help gives each group a heading, in this order, and a command can refuse
// a whole group where it would have no effect.
enum class OptionGroup : std::uint8_t {
  calls,
  gate,
  output,
  monitoring,
  serving,
  build,
  ledger,
  simulation,
  replay,
  network_name,
  server,
};

// What an option has to do with the command's inputs and outputs.
enum class Role : std::uint8_t {
  none,
  input,   // It names a file to read.
  output,  // It names a file to write, where `-` is standard output.
  format,  // It is a flag that chooses what standard output holds.
};

struct Option {
  std::string names;  // "-o,--output"; a name with no dash is a positional argument.
  std::string value;  // What help calls its value.
  std::string help;
  // It gets each value in turn, and throws an Error for a bad one.
  std::function<void(const std::string&)> set;
  Takes takes = value.empty() ? Takes::nothing : Takes::one;
  Role role = Role::none;
  std::vector<OptionGroup> groups;  // The innermost comes first, and help lists the option there.
  bool is_first = false;            // Help lists it before the groups, even if it is in one.
  std::vector<std::string> given;   // The values on the command line.

  [[nodiscard]] std::string name() const { return split(names, ',').back(); }
  [[nodiscard]] bool is_positional() const { return !names.starts_with('-'); }
};

// Takes 1,000 and 1_000 too.
std::uint64_t number_in(const std::string& text, const std::string& names, std::uint64_t least,
                        std::uint64_t most);

// The fields must outlive it.
class Options {
 public:
  void add(Option option) { all_.push_back(std::move(option)); }

  template <typename Field, typename Value = bool>
  void flag(const char* names, const char* help, Field& field, Value value = true) {
    add({names, "", help, [&field, value](const std::string&) { field = value; }});
  }

  // A flag, such as --json, that takes standard output for one form of the report.
  void format(const char* names, const char* help, bool& field) {
    flag(names, help, field);
    all_.back().role = Role::format;
  }

  void text(const char* names, const char* value, const char* help, auto& field) {
    add({names, value, help, [&field](const std::string& text) { field = text; }});
    all_.back().role = role_of(field);
  }

  // A file that the command writes.
  void output(const char* names, const char* help, auto& field) {
    text(names, "FILE", help, field);
    all_.back().role = Role::output;
  }

  void list(const char* names, const char* value, const char* help, auto& field,
            Takes takes = Takes::one_each_time) {
    add({names, value, help, [&field](const std::string& text) { field.emplace_back(text); }, takes,
         role_of(field)});
  }

  // `most` is of the type that the field holds.
  template <typename Number = std::uint64_t>
  void number(const char* names, const char* value, const char* help, auto& field,
              std::uint64_t least = 0, Number most = std::numeric_limits<Number>::max()) {
    add({names, value, help, [=, &field](const std::string& text) {
           field = static_cast<Number>(number_in(text, names, least, most));
         }});
  }

  // Sets `field` if any of the options that `declare` adds is given.
  void note_use(bool& field, const std::function<void()>& declare);

  // Puts the options that `declare` adds in that group.
  void group(OptionGroup group, const std::function<void()>& declare);

  // Has help list these with the command's own options, as the ones that most people need.
  void put_first(std::initializer_list<std::string_view> names);

  void ledger(const char* names, const char* help, auto& field) {
    number(names, "N", help, field, 1, std::uint32_t{INT32_MAX});
  }

  [[nodiscard]] const std::vector<Option>& all() const { return all_; }

  // Sets each option's field from the values that `values_of` finds for it. Throws an Error if an
  // option that takes one value has two, if an output is the same file as an input or as another
  // output, or if two options both want standard output.
  void take(const std::function<std::vector<std::string>(const Option&)>& values_of);

  // The rest are for when the values have been taken. An option goes by the last of its names.
  [[nodiscard]] bool has(std::string_view name) const;
  // Throws "--top has no effect with --json" for the first that was given.
  void refuse(std::initializer_list<std::string_view> names, std::string_view when,
              const std::string& remedy) const;
  void refuse(OptionGroup group, std::string_view when, const std::string& remedy) const;
  // Throws an Error if that output was given `-`, although the command prints `printed` there.
  void refuse_standard_output(std::string_view name, const std::string& printed) const;

 private:
  template <typename Field>
  static Role role_of(const Field& /*field*/) {
    constexpr bool is_path = std::is_same_v<Field, Path> ||
                             std::is_same_v<Field, std::optional<Path>> ||
                             std::is_same_v<Field, std::vector<Path>>;
    return is_path ? Role::input : Role::none;
  }

  void check_output_files() const;

  std::vector<Option> all_;
};

// The choices for an option's help.
template <typename Named>
std::string names_in(std::span<const Named> all) {
  return joined(mapped<std::string>(all, &Named::name), ", ");
}

}  // namespace soroprof

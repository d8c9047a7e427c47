// The parts of the name of a test's call, such as "jar::test::fills: jar::put #2". A baseline knows
// its calls only by these names.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/text.h"

namespace soroprof {

// Which of a test's calls to one function it is. Any other name is a stem, with the number 1.
struct CallName {
  std::string stem;
  std::uint64_t number = 1;

  static CallName of(const std::string& name) {
    const std::size_t sign = name.rfind(" #");
    if (sign == std::string::npos) return {name};
    const CallName parts{name.substr(0, sign), parse_unsigned(name.substr(sign + 2)).value_or(1)};
    return parts.number > 1 && parts.name() == name ? parts : CallName{name};
  }
  [[nodiscard]] std::string name() const {
    return number == 1 ? stem : stem + " #" + std::to_string(number);
  }
  auto operator<=>(const CallName&) const = default;
};

// The title of its test. It is empty for a name that a test has given to its call as a mark.
inline std::string test_of_call(const std::string& name) {
  const std::size_t end = name.rfind(": ");
  const bool is_mark = end == std::string::npos || name.find("::", end) == std::string::npos;
  return is_mark ? "" : name.substr(0, end);
}

}  // namespace soroprof

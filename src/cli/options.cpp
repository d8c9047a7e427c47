#include "cli/options.h"

#include <fmt/format.h>

#include "base/error.h"
#include "base/text.h"

namespace soroprof {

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

}  // namespace soroprof

#include "cli/rate_options.h"

#include "base/text.h"

namespace soroprof {

void add_rate_options(Options& options, GivenRates& rates) {
  const auto add = [&](const std::string& option, const char* help, bool is_of_new_users) {
    options.add({option, "NAME=N", help,
                 [&rates, option, is_of_new_users](const std::string& given) {
                   const std::size_t equals = given.rfind('=');
                   const std::string name =
                       equals == std::string::npos ? "" : given.substr(0, equals);
                   rates.named.push_back({option, std::string(trimmed(name)),
                                          given.substr(equals + 1), is_of_new_users});
                 },
                 Takes::one_each_time});
  };
  options.group(OptionGroup::calls, [&] {
    add("--calls-per-day", "How often a call or a function is made, such as swap=1000 or claim=1/7",
        false);
    add("--new-users-per-day", "How many of those calls each come from an account never seen",
        true);
  });
}

}  // namespace soroprof

#include "stellar/function_names.h"

#include <algorithm>

#include "base/text.h"
#include "stellar/contract_spec.h"

namespace soroprof {

bool has_word(std::string_view name, std::string_view words) {
  const std::string parts = "_" + lowercase(name) + "_";
  return std::ranges::any_of(split(words, ' '), [&](const std::string& word) {
    return parts.find("_" + word) != std::string::npos;
  });
}

bool initializes(const std::string& function) {
  return function == constructor_name || function == "new" ||
         (has_word(function, "init setup constructor") && !has_word(function, "initiat is_ get"));
}

}  // namespace soroprof

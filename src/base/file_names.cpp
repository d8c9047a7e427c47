#include "base/file_names.h"

#include <fmt/format.h>

#include <cctype>

#include "base/text.h"

namespace soroprof {

std::string as_file_name(std::string_view name) {
  constexpr std::size_t longest = 150;
  std::string safe(name.substr(0, longest));
  for (char& letter : safe) {
    const bool plain = std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '-';
    if (!plain) letter = '_';
  }
  return safe;
}

std::string FileNames::unused(std::string_view name) {
  std::string file = as_file_name(name);
  // Names are compared in lower case, because some file systems ignore case.
  for (int number = 2; !used_.insert(lowercase(file)).second; ++number)
    file = fmt::format("{}-{}", as_file_name(name), number);
  return file;
}

}  // namespace soroprof

// Names for files, from words that came from a contract or a trace.
#pragma once

#include <set>
#include <string>
#include <string_view>

namespace soroprof {

// A name that is safe for a file: it cannot lead out of its folder.
std::string as_file_name(std::string_view name);

class FileNames {
 public:
  // Returns as_file_name(name), with a number after it if that name has been given out before.
  std::string unused(std::string_view name);

 private:
  std::set<std::string> used_;
};

}  // namespace soroprof

#include "base/shareable_path.h"

#include "base/text.h"

namespace soroprof {

std::string shareable_path(const Path& file) {
  std::error_code ignored;
  const Path here = std::filesystem::current_path(ignored);
  const Path relative = (here / file).lexically_normal().lexically_relative(here);
  // If the current folder is / or /home, a relative path would reveal as much as an absolute one.
  const bool is_below = !relative.empty() && *relative.begin() != ".." &&
                        (file.is_relative() || here.parent_path().has_relative_path());
  return printable((is_below ? relative : file.filename()).string());
}

}  // namespace soroprof

// Whole files in and out.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "base/bytes.h"

namespace soroprof {

using Path = std::filesystem::path;

// This is larger than any real ledger file or trace, before or after decompression.
inline constexpr std::size_t max_file_size = std::size_t{2} << 30;

// A path that cannot be examined counts as absent.
std::filesystem::file_status status_of(const Path& path);
inline bool is_present(const Path& path) { return exists(status_of(path)); }
inline bool is_folder(const Path& path) { return is_directory(status_of(path)); }
inline bool is_file(const Path& path) { return is_regular_file(status_of(path)); }

// "-" is standard input.
Bytes read_file(const Path& path);
// UTF-8 with no byte-order mark, whether it was saved as UTF-8 or as UTF-16.
std::string as_utf8(Bytes bytes);
std::string read_text(const Path& path);

// Whether this program has read that file, by any path or link.
bool was_read(const Path& path);

// Writes to an open file. Returns false if that fails, with the reason in errno.
bool write_all(int descriptor, ByteView bytes);
// Writes the file whole or not at all. An existing file keeps its permissions, and "-" is standard
// output. For a file that the user names, call write_output in base/output_file.h instead.
void write_file(const Path& path, ByteView bytes);

// Writes an executable file. One with the same text is left alone, since it may be running.
void write_script(const Path& path, ByteView text);

// Every file below `folder`, sorted by path, with numbers in names sorted by value.
// `wanted` is asked of each file's own name.
std::vector<Path> files_under(const Path& folder,
                              const std::function<bool(std::string_view)>& wanted = {});

std::optional<std::string> environment(const char* name);

// A new folder that is removed with all it holds when this goes out of scope.
class ScratchFolder {
 public:
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();
  [[nodiscard]] const Path& path() const { return path_; }
  Path operator/(const Path& name) const { return path_ / name; }

 private:
  Path path_;
};

}  // namespace soroprof

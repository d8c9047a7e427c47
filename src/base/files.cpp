#include "base/files.h"

#include <bridge/library.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <map>
#include <mutex>
#include <random>

#include "base/descriptor.h"
#include "base/error.h"
#include "base/interrupts.h"
#include "base/lists.h"

namespace soroprof {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail_to_write(const Path& path, int code) {
  const std::string name = path == "-" ? "standard output" : path.string();
  const std::string cause = fmt::format("cannot write {}: {}", name, std::strerror(code));
  if (code == ENOSPC || code == EDQUOT || code == EIO || code == EFBIG) {
    throw SystemError(cause, "Free some space, or write to another disk.");
  }
  throw Error(cause, "Name a file in a folder that exists and that you can write to.");
}

// Pads each run of digits, so that ledger-9 comes before ledger-10.
std::string sort_key(const std::string& name) {
  constexpr const char* digits = "0123456789";
  std::string key;
  for (std::size_t at = 0; at < name.size();) {
    const std::size_t start = std::min(name.find_first_of(digits, at), name.size());
    const std::size_t end = std::min(name.find_first_not_of(digits, start), name.size());
    key += fmt::format("{}{:0>20}", name.substr(at, start - at), name.substr(start, end - start));
    at = end;
  }
  return key;
}

// The pid would not do: threads share one, and so can processes in containers that share a folder.
std::string draft_name() {
  thread_local std::random_device random;
  return fmt::format(".soroprof-{:08x}{:08x}.tmp", random(), random());
}

// The files that have been read, by inode. A deleted file's inode can be reused, so each also keeps
// its path, to check that it is still the same file.
class FilesRead {
 public:
  void add(const struct stat& status, const Path& path) {
    const std::scoped_lock lock(mutex_);
    paths_[{status.st_dev, status.st_ino}] = path;
  }

  bool has(const struct stat& status) {
    const std::scoped_lock lock(mutex_);
    const auto found = paths_.find({status.st_dev, status.st_ino});
    if (found == paths_.end()) return false;
    struct stat now {};
    return found->second == "-" || (::stat(found->second.c_str(), &now) == 0 &&
                                    now.st_dev == status.st_dev && now.st_ino == status.st_ino);
  }

 private:
  std::mutex mutex_;
  std::map<std::pair<dev_t, ino_t>, std::string> paths_;
};

FilesRead& files_read() {
  static FilesRead files;
  return files;
}

// Only root can keep another user as the owner. Anyone else keeps the group, if they are in it.
bool copy_permissions(const struct stat& old, int descriptor) {
  constexpr mode_t permissions = 07777;
  const bool has_group = ::fchown(descriptor, old.st_uid, old.st_gid) == 0 ||
                         ::fchown(descriptor, static_cast<uid_t>(-1), old.st_gid) == 0;
  // Another group must not gain what the old one was allowed.
  const mode_t mode = old.st_mode & permissions & (has_group ? permissions : ~mode_t{S_IRWXG});
  // Some file systems have no modes, and refuse to set one.
  return ::fchmod(descriptor, mode) == 0 || errno == EPERM || errno == ENOTSUP;
}

}  // namespace

fs::file_status status_of(const Path& path) {
  std::error_code ignored;
  return fs::status(path, ignored);
}

Bytes read_file(const Path& path) {
  const auto fail = [&](const char* reason) {
    return Error(fmt::format("cannot read {}: {}", path.string(), reason), "Check the path.");
  };
  const Descriptor file(path == "-" ? ::dup(STDIN_FILENO)
                                    : ::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (file.get() < 0) throw fail(std::strerror(errno));
  const auto check_size = [&](std::size_t size) {
    if (size > max_file_size)
      throw Error(fmt::format("{} is larger than 2 GiB", path.string()), "Split it into parts.");
  };
  Bytes bytes;
  // A pipe has no size until it ends.
  if (struct stat status{}; ::fstat(file.get(), &status) == 0 && S_ISREG(status.st_mode)) {
    check_size(static_cast<std::size_t>(status.st_size));
    files_read().add(status, path);
    bytes.reserve(static_cast<std::size_t>(status.st_size));
  }
  std::array<char, 65536> block{};
  while (true) {
    const ssize_t size = ::read(file.get(), block.data(), block.size());
    if (size == 0) return bytes;
    if (size < 0 && errno != EINTR) throw fail(std::strerror(errno));
    if (size > 0) bytes.append(block.data(), static_cast<std::size_t>(size));
    check_size(bytes.size());
  }
}

std::string as_utf8(Bytes bytes) {
  bridge::decode_by_mark(bytes);
  return bytes;
}

std::string read_text(const Path& path) { return as_utf8(read_file(path)); }

bool was_read(const Path& path) {
  struct stat status {};
  return ::stat(path.c_str(), &status) == 0 && files_read().has(status);
}

bool write_all(int descriptor, ByteView bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) return false;
    if (written > 0) bytes.remove_prefix(static_cast<std::size_t>(written));
  }
  return true;
}

void write_file(const Path& path, ByteView bytes) {
  if (path == "-") {
    if (!write_all(STDOUT_FILENO, bytes)) fail_to_write(path, errno);
    return;
  }
  std::error_code ignored;
  if (is_present(path) && !is_file(path)) {
    // A pipe or a device cannot be replaced by renaming.
    const Descriptor stream(::open(path.c_str(), O_WRONLY | O_CLOEXEC));
    if (stream.get() < 0 || !write_all(stream.get(), bytes)) fail_to_write(path, errno);
    return;
  }
  const Path target = fs::is_symlink(path, ignored) ? fs::weakly_canonical(path, ignored) : path;
  const Path draft = target.parent_path() / draft_name();
  const HeldInterrupts interrupts;  // Ctrl-C must not leave the draft behind.
  struct stat old {};
  const bool is_there = ::stat(target.c_str(), &old) == 0;
  const Descriptor file(
      ::open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, is_there ? 0600 : 0666));
  if (file.get() < 0) fail_to_write(path, errno);
  if ((is_there && !copy_permissions(old, file.get())) || !write_all(file.get(), bytes) ||
      ::rename(draft.c_str(), target.c_str()) != 0) {
    const int code = errno;
    fs::remove(draft, ignored);
    fail_to_write(path, code);
  }
}

void write_script(const Path& path, ByteView text) {
  if (!is_file(path) || read_file(path) != text) write_file(path, text);
  std::filesystem::permissions(path, std::filesystem::perms::owner_exec,
                               std::filesystem::perm_options::add);
}

std::vector<Path> files_under(const Path& folder,
                              const std::function<bool(std::string_view)>& wanted) {
  std::vector<std::pair<std::string, Path>> found;
  std::error_code failure;
  fs::recursive_directory_iterator entry(folder, fs::directory_options::skip_permission_denied,
                                         failure);
  for (; !failure && entry != fs::recursive_directory_iterator(); entry.increment(failure)) {
    const std::string& path = entry->path().native();
    if (wanted && !wanted(std::string_view(path).substr(path.rfind('/') + 1))) continue;
    if (std::error_code ignored; entry->is_regular_file(ignored))
      found.emplace_back(sort_key(path), *entry);
  }
  if (failure) {
    throw Error(fmt::format("cannot read the folder {}: {}", folder.string(), failure.message()),
                "Check the path.");
  }
  std::ranges::sort(found);
  return mapped(found, [](const auto& item) { return item.second; });
}

std::optional<std::string> environment(const char* name) {
  const char* value = std::getenv(name);
  if (value == nullptr || *value == '\0') return std::nullopt;
  return value;
}

}  // namespace soroprof

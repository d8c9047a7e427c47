// Keeps other processes and threads out of a folder while one works in it.
#pragma once

#include <optional>

#include "base/descriptor.h"
#include "base/files.h"

namespace soroprof {

class FolderLock {
 public:
  // Creates the folder and waits for the lock, unless this thread holds it already. Throws
  // Cancelled if the task is cancelled meanwhile.
  explicit FolderLock(const Path& folder);
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;
  ~FolderLock();

 private:
  Path file_;
  std::optional<Descriptor> descriptor_;  // None if this thread had the lock already.
};

}  // namespace soroprof

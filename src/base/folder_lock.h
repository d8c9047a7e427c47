// Keeps other processes and threads out of a folder while one works in it.
#pragma once

#include "base/files.h"

namespace soroprof {

class FolderLock {
 public:
  // It makes the folder, and waits for its turn unless this thread has the lock already. It throws
  // Cancelled if the task is cancelled meanwhile.
  explicit FolderLock(const Path& folder);
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;
  ~FolderLock();

 private:
  Path file_;
  int descriptor_ = -1;
};

}  // namespace soroprof

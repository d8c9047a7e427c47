#include "base/folder_lock.h"

#include <gmock/gmock.h>

#include <future>

#include "base/task.h"

namespace soroprof::test {
namespace {

// On another thread, which gives up as soon as it is told to wait.
bool can_lock(const Path& folder) {
  const auto attempt = [&] {
    bool waits = false;
    const Task task{.report = [&](MessageKind, std::string_view) { waits = true; },
                    .is_cancelled = [&] { return waits; }};
    const TaskScope scope(task);
    try {
      const FolderLock lock(folder);
      return true;
    } catch (const Cancelled&) {
      return false;
    }
  };
  return std::async(std::launch::async, attempt).get();
}

TEST(FolderLocks, KeepOthersOutUntilTheOutermostEnds) {
  const ScratchFolder scratch;
  const Path folder = scratch / "target";
  {
    const FolderLock outer(folder);
    { const FolderLock inner(folder / "../target"); }
    EXPECT_FALSE(can_lock(folder));
    EXPECT_TRUE(can_lock(folder / "tests"));
  }
  EXPECT_TRUE(can_lock(folder));
}

}  // namespace
}  // namespace soroprof::test

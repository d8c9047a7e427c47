#include "project/files/watch.h"

#include <thread>
#include <utility>

#include "base/task.h"

namespace soroprof {

void watch_files(const std::function<SourceFiles()>& list, const std::function<void()>& run,
                 const std::function<void(const Error&)>& report) {
  SourceFiles files = list();
  const auto stamp_after_a_while = [&] {
    stop_if_cancelled();
    std::this_thread::sleep_for(std::chrono::milliseconds(150));
    return files.stamp();
  };
  const auto list_again = [&] { files = list(); };
  for (bool is_first = true;; is_first = false) {
    // This is from before the run, so that a save during it is not missed.
    SourceSnapshot start = files.snapshot();
    try {
      if (!is_first) {
        list_again();
        start = files.snapshot();
      }
      run();
    } catch (const Error& error) {
      report(error);
    }
    // The builds have now shown what they read. If this fails, the next run says why.
    refusal_of(list_again);
    Bytes stamp = files.stamp();
    const Bytes digest = files.digest();
    if (files.changed_since(start)) continue;
    tell("Watching for changes. Press Ctrl-C to stop.");
    do {
      while (stamp_after_a_while() == stamp) {
      }
      // An editor may save in steps, and Git changes many files.
      for (Bytes before; before != stamp;) before = std::exchange(stamp, stamp_after_a_while());
    } while (files.digest() == digest);
  }
}

}  // namespace soroprof

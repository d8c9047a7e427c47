#include "base/interrupts.h"

#include <gtest/gtest.h>

#include <csignal>
#include <iostream>
#include <thread>

namespace soroprof::test {
namespace {

void interrupt_nested_work() {
  {
    const HeldInterrupts outer;
    {
      const HeldInterrupts inner;
      // The system may give a signal to any thread, and not only to the one that holds it back.
      std::thread([] { static_cast<void>(std::raise(SIGTERM)); }).join();
    }
    std::cerr << (is_interrupted() ? "cleaned up" : "not told");
  }
  std::cerr << " and went on";
}

TEST(HeldInterruptsDeathTest, EndTheProgramOnlyWhenTheLastHolderIsDone) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(interrupt_nested_work(), ::testing::KilledBySignal(SIGTERM), "cleaned up$");
}

}  // namespace
}  // namespace soroprof::test

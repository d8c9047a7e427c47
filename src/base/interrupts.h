// Lets work that must clean up after itself do so before Ctrl-C ends the program.
#pragma once

namespace soroprof {

// While any of these lives, on any thread, a signal that would end the program only cancels every
// task. The signal takes effect when the last of them is destroyed.
class HeldInterrupts {
 public:
  HeldInterrupts();
  HeldInterrupts(const HeldInterrupts&) = delete;
  HeldInterrupts& operator=(const HeldInterrupts&) = delete;
  ~HeldInterrupts();
};

bool is_interrupted();

}  // namespace soroprof

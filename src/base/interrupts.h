// Lets work that must clean up after itself do so before Ctrl-C ends the program.
#pragma once

#include <csignal>
#include <map>

namespace soroprof {

// While this lives, a signal that would end the program cancels every task. When it goes, that
// signal takes effect. Only one may live at a time.
class HeldInterrupts {
 public:
  HeldInterrupts();
  HeldInterrupts(const HeldInterrupts&) = delete;
  HeldInterrupts& operator=(const HeldInterrupts&) = delete;
  ~HeldInterrupts();

 private:
  std::map<int, struct sigaction> before_;
};

bool is_interrupted();

}  // namespace soroprof

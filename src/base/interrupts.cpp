#include "base/interrupts.h"

#include <atomic>

namespace soroprof {
namespace {

std::atomic<int> held_signal = 0;

extern "C" void hold_signal(int signal) { held_signal = signal; }

}  // namespace

HeldInterrupts::HeldInterrupts() {
  struct sigaction holding {};
  holding.sa_handler = hold_signal;
  holding.sa_flags = SA_RESTART;
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE}) {
    ::sigaction(signal, nullptr, &before_[signal]);
    if (before_[signal].sa_handler != SIG_IGN) ::sigaction(signal, &holding, nullptr);
  }
}

HeldInterrupts::~HeldInterrupts() {
  for (const auto& [signal, action] : before_) ::sigaction(signal, &action, nullptr);
  if (const int signal = held_signal.exchange(0); signal != 0)
    static_cast<void>(std::raise(signal));
}

bool is_interrupted() { return held_signal != 0; }

}  // namespace soroprof

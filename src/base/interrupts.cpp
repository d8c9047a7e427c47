#include "base/interrupts.h"

#include <atomic>
#include <csignal>
#include <map>
#include <mutex>

namespace soroprof {
namespace {

std::atomic<int> held_signal = 0;

extern "C" void hold_signal(int signal) { held_signal = signal; }

struct Holders {
  std::mutex mutex;
  int count = 0;
  std::map<int, struct sigaction> before;  // The handlers that the first of them replaced.
};

Holders& holders() {
  static Holders all;
  return all;
}

}  // namespace

HeldInterrupts::HeldInterrupts() {
  auto& [mutex, count, before] = holders();
  const std::scoped_lock lock(mutex);
  if (count++ > 0) return;
  struct sigaction holding {};
  holding.sa_handler = hold_signal;
  holding.sa_flags = SA_RESTART;
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE}) {
    ::sigaction(signal, nullptr, &before[signal]);
    if (before[signal].sa_handler != SIG_IGN) ::sigaction(signal, &holding, nullptr);
  }
}

HeldInterrupts::~HeldInterrupts() {
  auto& [mutex, count, before] = holders();
  // The signal is raised under the lock, so that no other thread can start new work before it.
  const std::scoped_lock lock(mutex);
  if (--count > 0) return;
  for (const auto& [signal, action] : before) ::sigaction(signal, &action, nullptr);
  if (const int signal = held_signal.exchange(0); signal != 0)
    static_cast<void>(std::raise(signal));
}

bool is_interrupted() { return held_signal != 0; }

}  // namespace soroprof

// One contract frame's Wasm, run again in our interpreter and held against the log.
//
// The guest runs in stretches, each from its start or a host call's return to the next host call or
// its end. A stretch gets just the fuel that the host billed for it, and must use all of it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "engine/replay/callees.h"
#include "engine/replay/cost_attribution.h"
#include "engine/replay/guest_code.h"
#include "engine/replay/guest_objects.h"
#include "engine/wasm/machine.h"

namespace soroprof {

// What all the guests of one replay share.
struct GuestContext {
  CostAttribution& costs;
  LogReader& log;
  GuestCode& code;
  std::string& divergence;  // The first one.
  std::uint64_t fuel_allowed = 0;
  bool watches_memory = false;
  bool may_have_panicked = false;
};

class Guest {
 public:
  // The log is at the frame's push.
  Guest(GuestContext& context, NodeId contract);

  // The log is at a host call that this guest made. Returns where to hang it, without its frame.
  Edge run_to_call(const Callee& callee);
  // The log is at that call's return.
  void answer(const Callee& callee);
  // The log is at the first step after the guest has ended, in whatever way.
  void run_to_end();
  // Whether its last host call has not returned a value.
  [[nodiscard]] bool in_host_call() const { return unanswered_; }

 private:
  // run_to_call inlines all that it calls, since it can run a million times. The rare ways are not.
  // Empty when the replay of this guest is over, because it diverged or was cut short.
  std::optional<wasm::Stop> run(Charge& fuel);
  [[gnu::noinline]] void start();
  std::optional<wasm::Stop> run_machine(Charge& fuel);
  [[gnu::noinline]] void open_call(const wasm::CallPath& caller);
  void close_call();
  [[gnu::noinline]] bool grow_memory();
  void check_call(const Step& call, const Callee& callee);
  [[gnu::noinline]] void diverge_at_call(const Step& call, const Callee& callee);
  [[gnu::noinline]] void check_stop(wasm::Stop stop, const Callee& callee, Charge& fuel,
                                    std::uint64_t logged);
  void check_end(wasm::Stop stop);
  Failure trap();
  [[gnu::noinline]] void note_overflow(HostError error);
  [[gnu::noinline]] void diverge(const std::string& host, const std::string& replay);
  [[gnu::noinline]] void stop_replay();
  [[gnu::noinline]] void charge_unreplayed(const Charge& fuel);
  Position position();
  [[gnu::noinline]] std::string describe(wasm::Stop stop);

  GuestContext& context_;
  NodeId contract_;
  GuestSite* site_ = nullptr;
  std::optional<wasm::Machine> machine_;  // Empty once the replay of this guest is over.
  std::string function_;
  std::vector<Word> arguments_;  // Its own, and then those of its latest host call.
  bool started_ = false;
  bool unanswered_ = false;
  GuestObjects objects_;
  std::uint64_t calls_ = 0;
  std::size_t open_calls_ = 0;  // Counted only in a replay that folds paths.
};

}  // namespace soroprof

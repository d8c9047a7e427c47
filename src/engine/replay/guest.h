// Runs the Wasm of one contract frame again in our interpreter, and checks it against the log.
//
// The host bills fuel only when control comes back to it: at each host call, and when the guest
// ends (`return_fuel_to_host` in vm/fuel_refillable.rs). So the log gives the fuel of each stretch
// of code between two such points. The interpreter is given exactly that fuel, and must reach the
// same host call, with the same arguments, just as the fuel runs out. Anything else is a
// divergence.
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
  std::string& divergence;  // Describes the first divergence, if there has been one.
  std::uint64_t fuel_allowed = 0;
  bool watches_memory = false;
  bool may_have_panicked = false;
};

class Guest {
 public:
  // The log is at the frame's push.
  Guest(GuestContext& context, NodeId contract);

  // The log is at a host call that this guest made. Returns the call's parent node and call site.
  // The caller adds the frame.
  Edge run_to_call(const Callee& callee);
  // The log is at that call's return.
  void answer(const Callee& callee);
  // The log is at the first step after the guest has ended, in whatever way.
  void run_to_end();
  // Whether its last host call has not returned a value.
  [[nodiscard]] bool in_host_call() const { return unanswered_; }

 private:
  // `run_to_call` can run a million times, so it inlines all that it calls. The functions that are
  // seldom needed are marked to stay out of it.
  //
  // `run` returns nothing once this guest's replay has diverged or been cut short.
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
  // The guest's arguments at first, and later those of its last call that writes to its memory.
  std::vector<Word> arguments_;
  bool started_ = false;
  bool unanswered_ = false;
  GuestObjects objects_;
  std::uint64_t calls_ = 0;
  std::size_t open_calls_ = 0;  // Counted only in a replay that folds paths.
};

}  // namespace soroprof

#include "engine/replay/guest.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "engine/wasm/panic_path.h"
#include "engine/wasm/stack.h"

namespace soroprof {
namespace {

using wasm::Stop;

std::string call_text(std::string_view function, const std::vector<Word>& arguments) {
  return fmt::format("called {}({:#x})", function, fmt::join(arguments, ", "));
}

}  // namespace

Guest::Guest(GuestContext& context, NodeId contract) : context_(context), contract_(contract) {
  const Step& push = context.log.current();
  function_ = push.function;
  for (const Word argument : push.arguments) arguments_.push_back(objects_.to_guest(argument));
  if (context.costs.is_cut_short()) return;
  GuestProgram* program = context.code.find(push.wasm_hash);
  if (program == nullptr) {
    diverge("ran the Wasm " + to_hex(push.wasm_hash), "could not decode it");
    return;
  }
  site_ = &context.code.site(*program, contract);
}

[[gnu::flatten]] Edge Guest::run_to_call(const Callee& callee) {
  // The host logs a call before it bills the fuel that led to it, so that fuel is in the next step.
  Charge fuel = take_all(context_.log.following().charges, CostType::wasm_insn_exec);
  const std::uint64_t logged = fuel.count;
  ++calls_;
  unanswered_ = true;
  if (const auto stop = run(fuel)) {
    if (*stop != Stop::host_call || fuel.count != 0) check_stop(*stop, callee, fuel, logged);
    if (machine_) check_call(context_.log.current(), callee);
  }
  if (fuel.count != 0) charge_unreplayed(fuel);
  if (!machine_) return {contract_};
  return {position().node, {}, machine_->offset()};
}

// The interpreter stopped somewhere other than a host call, or has fuel left. That is a divergence,
// except in one case.
void Guest::check_stop(Stop stop, const Callee& callee, Charge& fuel, std::uint64_t logged) {
  Step& billed = context_.log.following();
  if (stop != Stop::host_call) {
    diverge(call_text(callee.name, context_.log.current().arguments), describe(stop));
  } else if (billed.count(CostType::dispatch_host_function) == 0 && 2 * fuel.count == logged) {
    // The host billed this fuel twice. The first charge broke the budget, so `return_fuel_to_host`
    // failed before it reset the VM's count, and `metered_func_call` in vm.rs then called it again.
    // The second half goes back among the step's charges.
    billed.charges.push_back(std::exchange(fuel, {}));
  } else {
    diverge(fmt::format("burnt {} fuel", logged), fmt::format("burnt {}", logged - fuel.count));
  }
}

void Guest::answer(const Callee& callee) {
  const Step& step = context_.log.current();
  if (!machine_ || !step.ok) return;
  unanswered_ = false;
  if (callee.memory_write && !objects_.write_memory(*callee.memory_write, arguments_, context_.log,
                                                    machine_->instance())) {
    return diverge("wrote to the guest's memory", "could not do the same");
  }
  machine_->answer(callee.function->tagged_result ? objects_.to_guest(step.result) : step.result);
}

void Guest::run_to_end() {
  Charge fuel = take_all(context_.log.current().charges, CostType::wasm_insn_exec);
  const std::uint64_t logged = fuel.count;
  // The guest does not resume after a host call that failed, or after one whose result broke the
  // budget as it was handed over. Both trap it.
  const bool resumed = logged > 0 || (!unanswered_ && !context_.costs.over_limit());
  if (const auto stop = resumed ? run(fuel) : std::nullopt) {
    if (fuel.count != 0) {
      diverge(fmt::format("burnt {} fuel", logged),
              fmt::format("burnt {} and {}", logged - fuel.count, describe(*stop)));
    } else {
      check_end(*stop);
    }
  }
  if (fuel.count != 0) charge_unreplayed(fuel);
  const Step& end = context_.log.current();
  if (machine_ && end.kind == StepKind::pop && !end.ok)
    note_overflow(HostError::from_word(end.result));
  stop_replay();
}

// Recognises a stack overflow, for which the host has no error of its own. Rust's stack grows down
// to address 0, so a frame that does not fit gets an address that has wrapped round. The guest then
// traps when it uses the frame, or a host call fails when it is given the address.
void Guest::note_overflow(HostError error) {
  const bool is_of_address =
      error == HostError{ErrorType::wasm_vm, ErrorCode::index_bounds} ||
      (unanswered_ && error == HostError{ErrorType::value, ErrorCode::arith_domain});
  GuestProgram& program = site_->program();
  const std::uint64_t size = is_of_address ? wasm::stack_size_of(program.module()) : 0;
  if (size == 0) return;
  const std::int64_t pointer = static_cast<std::int32_t>(machine_->instance().globals()[0]);
  std::uint64_t depth = pointer < 0 ? size + static_cast<std::uint64_t>(-pointer) : 0;
  // A function that calls no other uses its frame without moving the stack pointer, so the pointer
  // can look sound. Add up the frames of the open calls instead.
  if (depth == 0 && !unanswered_) {
    for (const wasm::OpenCall& call : machine_->open_calls())
      depth += wasm::frame_size(program.module(), call.path->function).value_or(0);
  }
  if (depth <= size) return;
  program.overflowing_stack = std::max(program.overflowing_stack, depth);
  context_.costs.recover();
  context_.costs.fail({position(), FailureKind::trap, Failure::stack_overflow});
}

std::optional<Stop> Guest::run(Charge& fuel) {
  if (context_.costs.is_cut_short()) stop_replay();
  try {
    if (!std::exchange(started_, true) && site_ != nullptr) start();
    return machine_ ? run_machine(fuel) : std::nullopt;
  } catch (const Malformed& failure) {
    diverge("ran it", std::string("cannot: ") + failure.what());
    return std::nullopt;
  }
}

void Guest::start() {
  const auto function = site_->program().module().exported(function_);
  if (!function) throw Malformed("there is no such export");
  machine_.emplace(site_->paths()).start(*function, arguments_);
  if (context_.may_have_panicked) machine_->note_branches();
  if (context_.costs.folds() && machine_->path().code != nullptr) {
    machine_->stop_at_calls();
    open_call(site_->paths().root());
  }
}

// Hands out the stretch's fuel in portions, so that the interpreter also stops at each sample of
// the timeline and at the limit on replayed fuel.
std::optional<Stop> Guest::run_machine(Charge& fuel) {
  CostAttribution& costs = context_.costs;
  for (std::uint64_t wanted = 0;;) {
    const std::uint64_t granted =
        std::min({fuel.count, context_.fuel_allowed, std::max(wanted, costs.fuel_until_sample())});
    machine_->set_fuel(granted);
    const wasm::CallPath& running = machine_->path();
    const Stop stop = machine_->run();
    const std::uint64_t used = granted - machine_->fuel();
    fuel.count -= used;
    fuel.cpu -= costs.burn(used);
    context_.fuel_allowed -= used;
    if (stop == Stop::entered) open_call(running);
    if (stop == Stop::left) close_call();
    if (costs.sample_due()) costs.sample(position());
    wanted = stop == Stop::needs_fuel ? machine_->wanted() : 0;
    if (stop == Stop::entered || stop == Stop::left) continue;
    if (stop == Stop::needs_pages && grow_memory()) continue;
    if (stop != Stop::needs_fuel || wanted > fuel.count) return stop;
    if (wanted > context_.fuel_allowed) {
      stop_replay();
      costs.cut_short();
      return std::nullopt;
    }
  }
}

void Guest::open_call(const wasm::CallPath& caller) {
  CostAttribution& costs = context_.costs;
  const wasm::CallPath& callee = machine_->path();
  const NodeId node = caller.is_folded() ? contract_ : site_->node_of(caller, costs.tree());
  costs.open_call(CallKey{callee.function}, {node, machine_->call_site()},
                  static_cast<std::uint32_t>(callee.code->metered.size()));
  ++open_calls_;
}

void Guest::close_call() {
  context_.costs.close_call();
  --open_calls_;
}

// The host bills growth as a MemAlloc (`memory_growing` in budget/wasmi_helper.rs), and logs no
// step for it. Returns false if the current step lacks that charge or it broke the budget: then the
// host refused the pages.
bool Guest::grow_memory() {
  CostAttribution& costs = context_.costs;
  std::vector<Charge>& charges = context_.log.current().charges;
  const Charge price = costs.price(CostType::mem_alloc, machine_->wanted() * wasm::page_size);
  const auto charged = std::ranges::find(charges, CostType::mem_alloc, &Charge::type);
  if (charged == charges.end() || charged->cpu < price.cpu) return false;
  // The host charges no memory once the CPU of the same charge has broken the limit.
  const bool completed = charged->memory >= price.memory;
  const Position at = position();
  const FrameId frame =
      costs.tree().intern({.name = "memory.grow",
                           .kind = FrameKind::host,
                           .category = Category::linear_memory,
                           .contract = costs.tree().frame_of(contract_).contract});
  costs.charge_linear_memory(
      take(charges, {price.type, 1, price.cpu, completed ? price.memory : 0}),
      costs.call({at.node, frame, at.offset}));
  if (!completed || costs.over_memory_limit()) return false;
  machine_->grant_pages();
  return true;
}

void Guest::check_call(const Step& call, const Callee& callee) {
  const HostFunction* function = site_->program().imports[machine_->import()];
  const std::span<const Word> given = machine_->arguments();
  bool same =
      function != nullptr && function == callee.function && given.size() == call.arguments.size();
  for (std::size_t i = 0; same && i < given.size(); ++i) {
    // The host logs an argument that it cannot convert just as the guest gave it (`TraceArg::Bad`
    // in vm/dispatch.rs).
    same = given[i] == call.arguments[i] ||
           (function->parameters.at(i).tagged && objects_.to_host(given[i]) == call.arguments[i]);
  }
  if (!same) return diverge_at_call(call, callee);
  if (callee.memory_write) arguments_ = call.arguments;
}

void Guest::diverge_at_call(const Step& call, const Callee& callee) {
  const HostFunction* function = site_->program().imports[machine_->import()];
  arguments_.clear();
  for (const Word argument : machine_->arguments())
    arguments_.push_back(objects_.to_host(argument));
  diverge(call_text(callee.name, call.arguments),
          call_text(function != nullptr ? function->name : "an unknown import", arguments_));
}

void Guest::check_end(Stop stop) {
  const Step& step = context_.log.current();
  const bool failed = step.kind == StepKind::pop && !step.ok;
  if (stop == Stop::returned) {
    const Word result = objects_.to_host(machine_->result());
    // A frame can fail after its guest has returned: the result may be an error value, or saving
    // the instance may fail (`with_frame` in host/frame.rs).
    if (step.kind != StepKind::pop || failed || result == step.result) return;
    return diverge(fmt::format("returned {:#x}", step.result),
                   fmt::format("returned {:#x}", result));
  }
  if (!failed || stop == Stop::host_call) {
    return diverge(failed ? "failed with " + HostError::from_word(step.result).text() : "returned",
                   describe(stop));
  }
  if (stop == Stop::trapped) context_.costs.fail(trap());
  if (stop == Stop::needs_fuel)
    context_.costs.fail({position(), FailureKind::out_of_cpu, "WasmInsnExec"});
  if (stop == Stop::needs_pages)
    context_.costs.fail({position(), FailureKind::out_of_memory, "MemAlloc"});
}

Failure Guest::trap() {
  Failure failure{position(), FailureKind::trap, std::string(machine_->trap())};
  const auto panic = failure.is_panic() ? wasm::panic_path(machine_->open_calls()) : std::nullopt;
  if (!panic || panic->path->is_folded()) return failure;
  const NodeId node = site_->node_of(*panic->path, context_.costs.tree());
  failure.branch = {{node, panic->offset},
                    {node, panic->branch == wasm::no_site ? panic->offset : panic->branch},
                    panic->is_shared,
                    panic->is_ambiguous};
  return failure;
}

void Guest::diverge(const std::string& host, const std::string& replay) {
  if (context_.divergence.empty()) {
    std::string where = Labels().name(context_.costs.tree().frame_of(contract_));
    if (machine_ && machine_->offset() != wasm::no_site) {
      where += fmt::format(", function {} at offset {:#x}", machine_->path().function,
                           machine_->offset());
    }
    context_.divergence = printable(fmt::format(
        "in {}, by host call {}, the host {} but the replay {}", where, calls_, host, replay));
  }
  stop_replay();
}

void Guest::stop_replay() {
  if (machine_) {
    machine_->abandon();
    GuestProgram& program = site_->program();
    program.lowest_stack_pointer =
        std::min(program.lowest_stack_pointer, machine_->lowest_stack_pointer());
    if (context_.watches_memory) program.note_written_pages(machine_->instance().memory().bytes());
  }
  while (open_calls_ > 0) close_call();
  machine_.reset();
  started_ = true;
}

void Guest::charge_unreplayed(const Charge& fuel) {
  CostAttribution& costs = context_.costs;
  costs.charge(fuel, costs.enter(costs.edge(contract_, Phase::unattributed)));
}

Position Guest::position() {
  if (const auto fold = context_.costs.fold()) return {*fold};
  return {site_->node_of(machine_->path(), context_.costs.tree()), machine_->offset()};
}

std::string Guest::describe(Stop stop) {
  switch (stop) {
    case Stop::returned: return "returned";
    case Stop::needs_fuel: return fmt::format("needed {} more fuel", machine_->wanted());
    case Stop::needs_pages: return fmt::format("asked for {} more pages", machine_->wanted());
    case Stop::trapped: return "trapped: " + std::string(machine_->trap());
    default: break;
  }
  const HostFunction* function = site_->program().imports[machine_->import()];
  return "called " + (function != nullptr ? function->name : "an unknown import");
}

}  // namespace soroprof

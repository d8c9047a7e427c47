// Builds the call tree from the log.
//
// The host says only what it charged between one step of the log and the next, summed by cost type.
// It does not say what the charges were for. But it always works in the same order, so a walk that
// knows the order can tell. `Walk` mirrors that order, with a function for each of the host's:
//
//   load_inputs: `invoke_host_function` in e2e_invoke.rs
//   host_function: `invoke_function_and_return_val` in host/frame.rs
//   contract, pop: `call_contract_fn` and `with_frame` in host/frame.rs
//   instantiate: `instantiate_wasmi` in vm.rs
//   guest: `invoke_function_raw` and `metered_func_call` in vm.rs
//   host_call: the macro `generate_dispatch_functions` in vm/dispatch.rs
//
// Throughout this folder, a `.rs` file is one of src/ in soroban-env-host 29.0.2.
#include "engine/replay/replay.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "engine/host/auth_stand_in.h"
#include "engine/host/call_summary.h"
#include "engine/replay/frames.h"
#include "engine/replay/guest.h"
#include "stellar/xdr.h"

namespace soroprof {
namespace {

bool builds_vm(const Charge& charge) {
  return charge.type == CostType::vm_instantiation ||
         charge.type == CostType::vm_cached_instantiation ||
         (charge.type >= CostType::first_parse_wasm &&
          charge.type <= CostType::last_instantiate_wasm);
}

// The part of the tree that the host's present work is charged to.
struct Scope {
  NodeId node;
  FrameId owner;  // The contract or the phase that its host calls belong to.
  // The code for which the host may build a VM here without pushing a frame. An upload does that to
  // validate the code (`upload_contract_wasm` in host/lifecycle.rs).
  ByteView wasm_hash;
};

class Walk {
 public:
  Walk(const Invocation& invocation, const Recording& recording, const ReplayOptions& options,
       const Symbols& symbols, Folding* folding, RawProfile& profile)
      : invocation_(invocation),
        symbols_(symbols),
        profile_(profile),
        log_(recording.log),
        costs_(profile, invocation.settings, options.path_limits.paths, folding),
        code_(invocation, path_budget(options.path_limits)),
        callees_(log_, host_info(invocation.ledger.protocol)),
        frames_(profile.tree, log_),
        spans_(profile, costs_, log_, options.spans),
        context_{costs_,
                 log_,
                 code_,
                 profile.run.divergence,
                 options.max_fuel,
                 options.thorough,
                 !recording.outcome.succeeded() && !recording.outcome.over_budget()} {}

  void run() {
    const NodeId inputs = phase(NodeId::root, Phase::load_inputs);
    load_inputs(inputs);
    if (step().kind == StepKind::push) host_function(inputs);
    while (step().kind != StepKind::finish || !step().charges.empty()) {
      if (!step().charges.empty()) costs_.charge(step().charges, encode_results());
      if (step().kind != StepKind::finish) log_.advance();
    }
    code_.add_counts(profile_, symbols_);
  }

 private:
  Step& step() { return log_.current(); }

  wasm::PathBudget path_budget(wasm::PathLimits limits) {
    if (!costs_.folds()) return {limits};
    return {.limits = limits, .keeps = [this](std::uint32_t site, std::uint32_t function) {
              return costs_.keeps(CallKey{function}, site);
            }};
  }

  // The node of a phase. A phase happens once in each call of its parent, so it has that count.
  NodeId phase(NodeId parent, Phase which) {
    const NodeId node = costs_.enter(costs_.edge(parent, which));
    if (costs_.makes_nodes()) profile_.tree[node].calls = profile_.tree[parent].calls;
    return node;
  }

  NodeId encode_results() { return phase(NodeId::root, Phase::encode_results); }

  Scope scope_of(NodeId node, ByteView wasm_hash = {}) {
    return {node, profile_.tree[node].frame, wasm_hash};
  }

  // The host takes one entry or auth entry from the bridge, and deals with it before it asks for
  // the next. So the charges of a step belong to the item that the step before it announced.
  void load_inputs(NodeId inputs) {
    const NodeId storage = phase(inputs, Phase::set_up_storage);
    for (NodeId owner = storage;; log_.advance()) {
      costs_.charge(step().charges, owner);
      switch (step().kind) {
        case StepKind::entry:
          owner = costs_.call({inputs, frames_.entry(invocation_.footprint.at(step().number))});
          break;
        case StepKind::entries_done: owner = storage; break;
        case StepKind::auth: owner = phase(inputs, Phase::decode_auth); break;
        case StepKind::begin:
        case StepKind::auth_done: owner = phase(inputs, Phase::set_up_call); break;
        // To set up auth the host makes objects, by calling its own functions. Those calls get no
        // frames, and their charges stay with the phase.
        case StepKind::call:
        case StepKind::return_: break;
        default: return;
      }
    }
  }

  // Walks the outermost frame, in which the host calls a contract, uploads code or creates a
  // contract.
  void host_function(NodeId inputs) {
    const CallSummary call = summarize_call(invocation_.function);
    if (!call.wasm.empty()) code_.add(call.wasm);
    costs_.open_frame();
    log_.advance();
    if (call.kind == HostFunctionKind::invoke_contract) {
      const Bytes wasm_hash = executable_at(invocation_, call.contract).wasm_hash;
      const Scope before = scope_of(phase(inputs, Phase::set_up_call), wasm_hash);
      while (step().kind == StepKind::call) host_call_within(before);
      if (step().kind == StepKind::push) {
        contract(before, NodeId::root);
        if (!step().charges.empty()) host_work(scope_of(encode_results()));
      }
      host_work(before);
      return pop(before.node);
    }
    const bool uploads = call.kind == HostFunctionKind::upload_wasm;
    const NodeId node = phase(NodeId::root, uploads ? Phase::upload_wasm : Phase::create_contract);
    const Bytes wasm_hash = call.tag_key.empty()
                                ? call.wasm_hash
                                : xdr::wasm_hash_in(invocation_.entry_at(call.tag_key));
    host_work(scope_of(node, wasm_hash));
    pop(node);
  }

  // Walks the host's own work, with any calls that it makes, up to the next return or pop.
  void host_work(const Scope& scope) {
    while (step().kind == StepKind::call || step().kind == StepKind::push) {
      if (step().kind == StepKind::call) {
        host_call_within(scope);
      } else {
        contract(scope, scope.node);
      }
    }
    settle(scope);
  }

  // Gives the current step's charges to the scope. If a VM is among them, it never got a frame:
  // either it only validated an upload, or building it failed.
  void settle(const Scope& scope) {
    const std::optional<NodeId> vm_without_memory =
        std::ranges::any_of(step().charges, builds_vm)
            ? instantiate(scope.node, scope.wasm_hash, false)
            : std::nullopt;
    costs_.charge(step().charges, scope.node);
    if (vm_without_memory && !costs_.over_limit() && had_no_room_for_vm(scope.wasm_hash))
      costs_.fail({{*vm_without_memory}, FailureKind::out_of_memory, "MemAlloc"});
  }

  // Walks a call that the host makes to one of its own functions, as an asset's contract does.
  void host_call_within(const Scope& scope) {
    settle(scope);
    if (host_call({scope.node}, scope)) log_.advance();
  }

  // Walks one call of a host function. Returns true, with the log at the call's return, if there is
  // one. There is none when the call failed before the function ran, while the host was billing
  // fuel or converting arguments.
  bool host_call(Edge edge, const Scope& caller) {
    const std::uint32_t function = step().number;
    const Callee& callee = callees_.of(step());
    if (costs_.folds())
      costs_.open_call(frames_.host_call_key(step(), callee), {edge.parent, edge.site});
    if (!costs_.fold()) edge.frame = frames_.host_call(step(), callee, caller.owner);
    const ByteView wasm_hash = code_named_by(step(), callee);
    last_call_ = costs_.call(edge);
    spans_.open(last_call_, step());
    const Scope scope{last_call_, caller.owner, wasm_hash.empty() ? caller.wasm_hash : wasm_hash};
    log_.advance();
    host_work(scope);
    last_call_ = scope.node;
    spans_.close(step());
    const bool returned = step().kind == StepKind::return_ && step().number == function;
    if (returned) note_outcome(scope.node);
    if (returned && step().ok && callee.emits_event) profile_.bill.events.push_back({{scope.node}});
    if (costs_.folds()) costs_.close_call();
    return returned;
  }

  // The hash of the code that a host call uploads or deploys, or nothing.
  ByteView code_named_by(const Step& call, const Callee& callee) {
    const auto position = callee.wasm ? callee.wasm : callee.wasm_hash;
    const ObjectContents* argument = position ? log_.object(call.arguments.at(*position)) : nullptr;
    if (argument == nullptr) return {};
    return callee.wasm ? code_.add(argument->bytes) : argument->bytes;
  }

  void note_outcome(NodeId node) {
    if (step().ok) {
      costs_.recover();
    } else {
      costs_.fail({.position = {node}, .error = HostError::from_word(step().result)});
    }
  }

  // Whether the frame runs the `__check_auth` that we put in place of the contract's own. That is
  // not replayed, since it is not the contract's code.
  [[nodiscard]] bool is_stand_in(const Step& push) const {
    if (push.function != check_auth_name) return false;
    const LedgerEntry* code = invocation_.find(xdr::code_key(push.wasm_hash));
    return code != nullptr && code->auth_stands_in;
  }

  // Walks one call of a contract, from its push. The host builds the VM before it pushes the frame,
  // so the charges of the push are partly the caller's and partly the callee's.
  void contract(const Scope& caller, NodeId parent) {
    const bool stands_in = is_stand_in(step());
    std::vector<Charge> of_callee;
    split_off_callee(of_callee);
    costs_.charge(step().charges, caller.node);
    step().charges = std::move(of_callee);
    if (costs_.folds()) costs_.open_call(FrameMaker::contract_key(step()), {parent});
    const NodeId node =
        costs_.call({parent, costs_.fold() ? FrameId() : frames_.contract(step(), stands_in)});
    spans_.open(node, step());
    costs_.open_frame();
    decode_entries(node);
    const std::size_t events_before = profile_.bill.events.size();
    if (std::ranges::any_of(step().charges, builds_vm)) instantiate(node, step().wasm_hash, true);
    if (step().frame == "VM" && !stands_in) {
      guest(node);
    } else {
      log_.advance();
      host_work(scope_of(node));
    }
    spans_.close(step());
    pop(node);
    if (costs_.folds()) costs_.close_call();
    if (!last_frame_succeeded_) profile_.bill.events.resize(events_before);
  }

  // From protocol 28 the host decodes an entry when it is first used (`LazyLedgerEntry` in
  // host/ledger_entry.rs). So the first call of a contract decodes its instance, and also its code
  // if that is not in the module cache. The log has one sum for both. The code's share is worked
  // out from its size, and the rest is the instance's.
  void decode_entries(NodeId contract) {
    const auto charge_decoding = [&](const Charge& charge, Phase which) {
      if (charge.count > 0) costs_.charge(charge, costs_.call(costs_.edge(contract, which)));
    };
    std::vector<Charge>& charges = step().charges;

    const auto charged = std::ranges::find(charges, CostType::val_deser, &Charge::type);
    if (charged != charges.end() && !step().wasm_hash.empty() &&
        decoded_code_.emplace(step().wasm_hash).second) {
      const LedgerEntry* code = invocation_.find(xdr::code_key(step().wasm_hash));
      const Charge price =
          costs_.price(CostType::val_deser, code == nullptr ? 0 : code->entry.size());
      if (code != nullptr && !code->cached && charged->cpu >= price.cpu)
        charge_decoding(take(charges, price), Phase::decode_code);
    }
    charge_decoding(take_all(charges, CostType::val_deser), Phase::decode_instance);
  }

  // Moves the callee's share out of the charges of a push: building its VM, and decoding its
  // entries.
  void split_off_callee(std::vector<Charge>& of_callee) {
    std::vector<Charge>& charges = step().charges;
    if (invocation_.ledger.protocol >= first_protocol_with_peak_memory) {
      of_callee.push_back(take_all(charges, CostType::val_deser));
    }
    of_callee.push_back(take_linear_memory(step().wasm_hash));
    std::ranges::copy_if(charges, std::back_inserter(of_callee), builds_vm);
    std::erase_if(charges, builds_vm);
  }

  std::uint64_t instantiations() {
    return step().count(CostType::instantiate_wasm_functions) +
           step().count(CostType::vm_cached_instantiation);
  }

  // Takes out of this step the charge for each new VM's initial memory. The host bills that as one
  // MemAlloc (`memory_growing` in budget/wasmi_helper.rs), and the log adds it to the step's other
  // allocations, so it is worked out from the module's pages. A VM that failed sooner has none.
  Charge take_linear_memory(ByteView wasm_hash) {
    const GuestProgram* guest = instantiations() == 0 ? nullptr : code_.find(wasm_hash);
    if (guest == nullptr || !guest->module().has_memory) return {CostType::mem_alloc};
    const Charge one =
        costs_.price(CostType::mem_alloc, guest->module().initial_pages * wasm::page_size);
    std::vector<Charge>& charges = step().charges;
    const auto charged = std::ranges::find(charges, CostType::mem_alloc, &Charge::type);
    if (charged == charges.end() || one.cpu == 0) return {CostType::mem_alloc};
    const std::uint64_t count = std::min(instantiations(), charged->cpu / one.cpu);
    // The host charges CPU first, and charges no memory if that breaks the limit (`charge` in
    // budget.rs).
    const std::uint64_t whole =
        std::min(count, charged->memory / std::max<std::uint64_t>(one.memory, 1));
    return take(charges, {one.type, count, count * one.cpu, whole * one.memory});
  }

  // Moves the step's charges for building VMs to an `instantiate` node under `parent`. `framed`
  // says that the last of those VMs runs the open frame, so that any earlier one was the caller's
  // work. Returns the node if no linear memory was charged, since that may be why the call failed.
  std::optional<NodeId> instantiate(NodeId parent, ByteView wasm_hash, bool framed) {
    std::vector<Charge>& charges = step().charges;
    const NodeId vm = costs_.call(costs_.edge(parent, Phase::instantiate_vm),
                                  std::max<std::uint64_t>(instantiations(), 1));
    const Charge linear = take_linear_memory(wasm_hash);
    std::ranges::sort(charges, {}, &Charge::type);
    for (const Charge& charge : charges) {
      if (!builds_vm(charge) || (charge.cpu == 0 && charge.memory == 0)) continue;
      const std::string& name = profile_.cost_types.at(index_of(charge.type));
      costs_.charge(charge, costs_.call(costs_.edge(vm, Phase::vm_step, name), charge.count));
    }
    std::erase_if(charges, builds_vm);
    for (std::uint64_t left = linear.count; left > 0; --left) {
      costs_.charge_linear_memory(
          {linear.type, 1, linear.cpu / linear.count,
           linear.memory / linear.count + (left == 1 ? linear.memory % linear.count : 0)},
          costs_.call(costs_.edge(vm, Phase::linear_memory)), framed && left > 1 ? 1 : 0);
    }
    const auto rest = std::ranges::find(charges, CostType::mem_alloc, &Charge::type);
    if (linear.count == 0 && rest != charges.end()) {
      costs_.suspect_linear_memory(parent, rest->memory);
    }
    return linear.count == 0 ? std::optional(vm) : std::nullopt;
  }

  // Whether the call failed because a new VM's memory did not fit in the budget. The totals cannot
  // show that, because `memory_growing` in budget/wasmi_helper.rs refuses the pages without
  // charging for them. The only other limit on a VM is on its table, and code that breaks that one
  // cannot be uploaded.
  bool had_no_room_for_vm(ByteView wasm_hash) {
    const bool ends = step().kind == StepKind::return_ || step().kind == StepKind::pop;
    if (!ends || step().ok || HostError::from_word(step().result) != budget_exceeded) return false;
    const GuestProgram* guest = code_.find(wasm_hash);
    return guest == nullptr || costs_.held() + guest->module().initial_pages * wasm::page_size >
                                   profile_.run.limit.memory;
  }

  // Whether the guest made this call, and not the host. The log shows both alike. But just after
  // logging a guest's call, the host bills the fuel burnt so far and then a dispatch
  // (vm/dispatch.rs), so the next step has at least one of those charges.
  bool at_guest_call() {
    return step().kind == StepKind::call &&
           (log_.following().count(CostType::dispatch_host_function) > 0 ||
            log_.following().count(CostType::wasm_insn_exec) > 0);
  }

  // Walks the frame of a Wasm contract, and runs its code in step with the log.
  void guest(NodeId contract) {
    Guest guest(context_, contract);
    log_.advance();
    const Scope scope = scope_of(contract);
    const Scope entering{phase(contract, Phase::enter_contract), scope.owner, {}};
    while (step().kind == StepKind::call && !at_guest_call()) host_call_within(entering);
    if (!at_guest_call()) {
      // The guest either ran to its end with no host call, or never started.
      if (step().count(CostType::wasm_insn_exec) > 0) guest.run_to_end();
      return host_work(entering);
    }
    // Running Wasm is charged only for fuel and for growing its memory, and `run_to_call` takes
    // both. What is left in the step was charged before the guest resumed, and so belongs to the
    // previous host call, or at first to entering the contract.
    for (NodeId before = entering.node; at_guest_call(); before = last_call_) {
      const Callee& callee = callees_.of(step());
      const Edge edge = guest.run_to_call(callee);
      costs_.charge(step().charges, before);

      if (!host_call(edge, scope)) break;
      guest.answer(callee);
      const bool returned_object = step().ok && is_object(step().result) &&
                                   callee.function != nullptr && callee.function->tagged_result;
      log_.advance();
      if (returned_object) hand_over_object();
    }
    if (step().kind == StepKind::pop && !step().ok && guest.in_host_call())
      note_outcome(last_call_);
    guest.run_to_end();
    // Before it logs the pop, the host writes back the instance storage that the guest changed
    // (`persist_instance_storage` in host/frame.rs).
    if (step().kind != StepKind::pop || !step().charges.empty()) {
      const Edge saving = costs_.edge(contract, Phase::save_instance);
      host_work({costs_.call(saving), scope.owner, {}});
    }
  }

  // The host logs a return before it hands the result to the guest. For an object it then makes two
  // more charges: it visits it (`check_obj_integrity` in host.rs), and allocates its slot
  // (`absolute_to_relative` in host_object.rs). Both belong to the call that returned.
  void hand_over_object() {
    costs_.charge(take(step().charges, costs_.price(CostType::visit_object, 0)), last_call_);
    costs_.charge(take(step().charges, costs_.price(CostType::mem_alloc, sizeof(Word))),
                  last_call_);
  }

  void pop(NodeId node) {
    // Passes over any return that no open call matches, which the host's calls to itself can log.
    while (step().kind == StepKind::return_) {
      log_.advance();
      host_work(scope_of(node));
    }
    last_frame_succeeded_ = step().kind == StepKind::pop && step().ok;
    if (step().kind == StepKind::pop) {
      note_outcome(node);
      log_.advance();
    }
    costs_.close_frame(step());
  }

  const Invocation& invocation_;
  const Symbols& symbols_;
  RawProfile& profile_;
  LogReader log_;
  CostAttribution costs_;
  GuestCode code_;
  Callees callees_;
  FrameMaker frames_;
  SpanLog spans_;
  GuestContext context_;
  NodeId last_call_ = NodeId::root;
  bool last_frame_succeeded_ = false;
  std::set<Bytes> decoded_code_;
};

// If a replay stopped early, code that was billed and not yet run may have run afterwards. So none
// of it can be called skipped.
void forget_what_was_skipped(CallTree& tree) {
  for (const NodeId id : tree.ids()) {
    tree[id].fuel.executed = tree[id].fuel.billed;
    for (InstructionCost& instruction : tree[id].code)
      instruction.fuel.executed = instruction.fuel.billed;
  }
}

RawProfile walk(const Invocation& invocation, const Recording& recording,
                const ReplayOptions& options, const Symbols& symbols, Folding* folding) {
  RawProfile profile;
  profile.run.protocol = invocation.ledger.protocol;
  profile.run.cost = {recording.outcome.cpu, recording.outcome.memory};
  profile.run.limit = invocation.budget();
  profile.cost_types = host_info(invocation.ledger.protocol).cost_types;
  profile.cpu_per_fuel =
      invocation.settings.cpu_prices.at(index_of(CostType::wasm_insn_exec)).of(0);
  profile.timeline.step = std::max<std::uint64_t>(options.sample_rate * profile.cpu_per_fuel, 1);
  if (!recording.log.empty()) Walk(invocation, recording, options, symbols, folding, profile).run();
  if (folding == nullptr && profile.tree.nodes().size() > options.path_limits.paths)
    throw wasm::TooManyPaths();
  return profile;
}

// A call with too many paths is walked twice more: once to weigh them, and once to keep the
// heaviest.
RawProfile walk_within_limits(const Invocation& invocation, const Recording& recording,
                              const ReplayOptions& options, const Symbols& symbols) {
  try {
    return walk(invocation, recording, options, symbols, nullptr);
  } catch (const wasm::TooManyPaths&) {
    Folding folding;
    walk(invocation, recording, options, symbols, &folding);
    folding.choose(options.path_limits);
    return walk(invocation, recording, options, symbols, &folding);
  }
}

}  // namespace

RawProfile replay(const Invocation& invocation, const Recording& recording,
                  const ReplayOptions& options, const Symbols& symbols) {
  RawProfile profile = walk_within_limits(invocation, recording, options, symbols);
  if (recording.outcome.succeeded()) profile.failure.reset();
  if (!profile.run.knows_what_ran()) forget_what_was_skipped(profile.tree);

  const Cost placed = profile.tree.total();
  if (placed.figures() != profile.run.cost) {
    throw std::logic_error(fmt::format("the tree holds {} and {}, but the host charged {} and {}",
                                       placed.cpu, placed.memory, profile.run.cost.cpu,
                                       profile.run.cost.memory));
  }
  return profile;
}

}  // namespace soroprof

// Walks the log. Each step carries the charges made since the step before, and the walk's place in
// the host's work says whose they are.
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

// Where the host is working.
struct Scope {
  NodeId node;
  FrameId owner;  // The contract or the phase that its host calls belong to.
  // The code that it may instantiate with no frame to show for it, as an upload does to check it.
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

  // A part of the host's own work, which happens once for each call of its parent.
  NodeId phase(NodeId parent, Phase which) {
    const NodeId node = costs_.enter(costs_.edge(parent, which));
    if (costs_.makes_nodes()) profile_.tree[node].calls = profile_.tree[parent].calls;
    return node;
  }

  NodeId encode_results() { return phase(NodeId::root, Phase::encode_results); }

  Scope scope_of(NodeId node, ByteView wasm_hash = {}) {
    return {node, profile_.tree[node].frame, wasm_hash};
  }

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
        // Setting up auth makes objects, with calls of the host to itself.
        case StepKind::call:
        case StepKind::return_: break;
        default: return;
      }
    }
  }

  // The transaction's own frame.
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

  // Walks until the next step that ends something: a return or a pop.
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

  void settle(const Scope& scope) {
    const std::optional<NodeId> vm_without_memory =
        std::ranges::any_of(step().charges, builds_vm)
            ? instantiate(scope.node, scope.wasm_hash, false)
            : std::nullopt;
    costs_.charge(step().charges, scope.node);
    if (vm_without_memory && !costs_.over_limit() && had_no_room_for_vm(scope.wasm_hash))
      costs_.fail({{*vm_without_memory}, FailureKind::out_of_memory, "MemAlloc"});
  }

  // A call of the host to itself.
  void host_call_within(const Scope& scope) {
    settle(scope);
    if (host_call({scope.node}, scope)) log_.advance();
  }

  // Leaves the log at the call's return and answers true, unless it failed without one.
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

  // Its code is ours, and not the module's.
  [[nodiscard]] bool is_stand_in(const Step& push) const {
    if (push.function != check_auth_name) return false;
    const LedgerEntry* code = invocation_.find(xdr::code_key(push.wasm_hash));
    return code != nullptr && code->auth_stands_in;
  }

  // The log is at a contract's push, which follows the instantiation of its VM.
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

  // From protocol 28 an instance is decoded when it is first called, and code if it is not cached.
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

  // Of the charges before a push, the callee's are its VM and the first decoding of its entries.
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

  // Takes the charges for the first pages of this step's VMs, if they got as far as that.
  Charge take_linear_memory(ByteView wasm_hash) {
    const GuestProgram* guest = instantiations() == 0 ? nullptr : code_.find(wasm_hash);
    if (guest == nullptr || !guest->module().has_memory) return {CostType::mem_alloc};
    const Charge one =
        costs_.price(CostType::mem_alloc, guest->module().initial_pages * wasm::page_size);
    std::vector<Charge>& charges = step().charges;
    const auto charged = std::ranges::find(charges, CostType::mem_alloc, &Charge::type);
    if (charged == charges.end() || one.cpu == 0) return {CostType::mem_alloc};
    const std::uint64_t count = std::min(instantiations(), charged->cpu / one.cpu);
    // A charge that breaks the CPU limit adds no memory.
    const std::uint64_t whole =
        std::min(count, charged->memory / std::max<std::uint64_t>(one.memory, 1));
    return take(charges, {one.type, count, count * one.cpu, whole * one.memory});
  }

  // Charges the step's charges for building VMs. With `framed`, the last of those runs the open
  // frame. Returns their node if no linear memory was found among the charges.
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

  // The host refuses a VM whose first pages do not fit in the budget, and charges nothing for them.
  // The only other limit on a VM is on its table, and that keeps its code from being uploaded.
  bool had_no_room_for_vm(ByteView wasm_hash) {
    const bool ends = step().kind == StepKind::return_ || step().kind == StepKind::pop;
    if (!ends || step().ok || HostError::from_word(step().result) != budget_exceeded) return false;
    const GuestProgram* guest = code_.find(wasm_hash);
    return guest == nullptr || costs_.held() + guest->module().initial_pages * wasm::page_size >
                                   profile_.run.limit.memory;
  }

  // A guest's own call is billed for dispatch, along with the fuel that led up to it.
  bool at_guest_call() {
    return step().kind == StepKind::call &&
           (log_.following().count(CostType::dispatch_host_function) > 0 ||
            log_.following().count(CostType::wasm_insn_exec) > 0);
  }

  void guest(NodeId contract) {
    Guest guest(context_, contract);
    log_.advance();
    const Scope scope = scope_of(contract);
    const Scope entering{phase(contract, Phase::enter_contract), scope.owner, {}};
    while (step().kind == StepKind::call && !at_guest_call()) host_call_within(entering);
    if (!at_guest_call()) {
      // It makes no host call, if it starts at all.
      if (step().count(CostType::wasm_insn_exec) > 0) guest.run_to_end();
      return host_work(entering);
    }
    // What comes before a guest's call, but for growth, is the tail of whatever ran before it.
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
    if (step().kind != StepKind::pop || !step().charges.empty()) {
      const Edge saving = costs_.edge(contract, Phase::save_instance);
      host_work({costs_.call(saving), scope.owner, {}});
    }
  }

  // After a call has logged its return, the host checks the object and gives it a slot.
  void hand_over_object() {
    costs_.charge(take(step().charges, costs_.price(CostType::visit_object, 0)), last_call_);
    costs_.charge(take(step().charges, costs_.price(CostType::mem_alloc, sizeof(Word))),
                  last_call_);
  }

  void pop(NodeId node) {
    // A call of the host to itself can log a return that nothing is waiting for.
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

// A guest that was left midway has been billed for code that it may well have gone on to run.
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

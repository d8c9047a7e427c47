#include "engine/wasm/function_code.h"

#include <algorithm>
#include <optional>

#include "engine/wasm/fuel.h"
#include "engine/wasm/instruction.h"
#include "engine/wasm/op_writer.h"

namespace soroprof::wasm {
namespace {

// The host's validator allows no more.
constexpr std::uint64_t max_locals = 50'000;

template <typename Container>
std::uint32_t size_of(const Container& container) {
  return static_cast<std::uint32_t>(container.size());
}

struct StackEffect {
  std::uint32_t pops = 0;
  std::uint32_t pushes = 0;
};

bool is_unary(Opcode opcode) {
  return opcode == Opcode::i32_eqz || opcode == Opcode::i64_eqz ||
         (opcode >= Opcode::i32_clz && opcode <= Opcode::i32_popcnt) ||
         (opcode >= Opcode::i64_clz && opcode <= Opcode::i64_popcnt) ||
         (opcode >= Opcode::i32_wrap_i64 && opcode <= Opcode::i64_extend32_s);
}

bool pays_by_size(Opcode opcode) {
  return opcode == Opcode::memory_grow || opcode == Opcode::memory_init ||
         opcode == Opcode::memory_copy || opcode == Opcode::memory_fill ||
         opcode == Opcode::table_init || opcode == Opcode::table_copy;
}

// For everything but control flow and calls.
StackEffect stack_effect(Opcode opcode) {
  switch (opcode) {
    case Opcode::local_get:
    case Opcode::global_get:
    case Opcode::memory_size:
    case Opcode::i32_const:
    case Opcode::i64_const: return {0, 1};
    case Opcode::drop:
    case Opcode::local_set:
    case Opcode::global_set: return {1, 0};
    case Opcode::local_tee:
    case Opcode::memory_grow: return {1, 1};
    case Opcode::select: return {3, 1};
    case Opcode::data_drop:
    case Opcode::elem_drop: return {0, 0};
    case Opcode::ref_null:
    case Opcode::ref_func: throw Malformed("it uses reference types");
    default:
      if (pays_by_size(opcode)) return {3, 0};
      if (is_store(opcode)) return {2, 0};
      return {is_load(opcode) || is_unary(opcode) ? 1U : 2U, 1};
  }
}

// An open function, block, loop or `if`.
struct Scope {
  Opcode kind = Opcode::block;
  // Whether its start is reachable. The host takes the code after its end to be reachable whenever
  // its start is, even if every path through it branches away (`visit_end`).
  bool reachable = true;
  std::uint32_t height = 0;
  std::uint32_t results = 0;
  std::uint32_t region = 0;               // The op that prepays the code in it.
  std::optional<std::uint32_t> open_if;   // The op that still needs the else arm's position.
  std::vector<std::uint32_t> exit_jumps;  // The ops that need the end's position.

  [[nodiscard]] std::uint32_t branch_values() const { return kind == Opcode::loop ? 0 : results; }
};

// It must bill every instruction to the same region as the host's VM does, quirks included. So it
// mirrors `FuncTranslator` in soroban-wasmi's engine/func_builder/translator.rs, whose functions
// the comments name. An `enter_region` op is a `ConsumeFuel` there.
class Compiler {
 public:
  Compiler(const Module& module, std::uint32_t function, FunctionCode& code)
      : module_(module), function_(function), code_(code), ops_(code) {}

  void compile(const std::vector<Instruction>& instructions) {
    ops_.set_offset(module_.body_of(function_).start);
    scopes_.emplace_back().results = size_of(module_.type_of(function_).results);
    // As in `init_func_body_block` and `finish_translate_locals`.
    open_region(region_fuel + (code_.parameters + code_.locals) / locals_per_fuel);
    for (const Instruction& instruction : instructions) {
      if (scopes_.empty()) throw Malformed("code follows a function's end");
      ops_.set_offset(instruction.offset);
      translate(instruction);
    }
    if (!scopes_.empty()) throw Malformed("a function has no end");
  }

 private:
  void open_region(std::uint32_t fuel) {
    block_ = code_.counters++;
    scopes_.back().region = ops_.here();
    code_.metered.push_back({Opcode::enter_region, static_cast<std::uint16_t>(fuel), ops_.offset(),
                             ops_.here(), *block_, *block_});
    ops_.emit({.code = Opcode::enter_region, .a = fuel, .c = *block_});
  }

  // Adds the fuel to what the scope's region prepays, as `bump_fuel_consumption` does.
  void bill(Opcode opcode, std::uint32_t fuel, const Scope& scope) {
    if (!block_) {
      block_ = code_.counters++;
      ops_.emit({.code = Opcode::enter_block, .c = *block_});
    }
    Op& region = code_.ops[scope.region];
    region.a += fuel;
    code_.metered.push_back(
        {opcode, static_cast<std::uint16_t>(fuel), ops_.offset(), no_op, region.c, *block_});
  }

  void bill(Opcode opcode) { bill(opcode, fuel_for(opcode), scopes_.back()); }

  // These two emit the op of the instruction that was just billed, and link the instruction to it.
  void emit(const Op& op) {
    code_.metered.back().op = ops_.here();
    ops_.emit(op);
  }

  void emit_with_result(const Op& op) {
    code_.metered.back().op = ops_.here();
    ops_.emit_with_result(op);
  }

  void require_values(std::uint32_t count) const {
    if (ops_.height() < scopes_.back().height + count) throw Malformed("a value is missing");
  }

  void note_maker() {
    makers_.resize(std::max<std::size_t>(makers_.size(), ops_.height()));
    makers_[ops_.height() - 1] = size_of(code_.metered) - 1;
  }

  void leave_reachable_code() {
    reachable_ = false;
    block_.reset();
  }

  void translate(const Instruction& instruction) {
    const Opcode opcode = instruction.opcode;
    const auto immediate = static_cast<std::uint32_t>(instruction.immediate);
    if (opcode == Opcode::block || opcode == Opcode::loop || opcode == Opcode::if_) {
      return open_scope(opcode, immediate);
    }
    if (opcode == Opcode::else_) return open_else();
    if (opcode == Opcode::end) return close_scope();
    if (!reachable_ || opcode == Opcode::nop) return;
    if (opcode == Opcode::br_if) return branch_if(immediate);
    bill(opcode);
    switch (opcode) {
      case Opcode::call:
      case Opcode::call_indirect: return call(opcode, immediate);
      case Opcode::unreachable: emit({.code = opcode}); break;
      case Opcode::return_: emit(branch(size_of(scopes_) - 1)); break;
      case Opcode::br: emit(branch(immediate)); break;
      case Opcode::br_table:
        require_values(1);
        emit({.code = opcode, .a = size_of(instruction.targets), .b = ops_.pop_slot()});
        for (const std::uint32_t depth : instruction.targets) ops_.emit(branch(depth));
        break;
      default: return plain(instruction);
    }
    leave_reachable_code();
  }

  void plain(const Instruction& instruction) {
    const Opcode opcode = instruction.opcode;
    const StackEffect effect = stack_effect(opcode);
    check_index(instruction);
    require_values(effect.pops);
    if (opcode == Opcode::i32_or) {
      const std::uint32_t height = ops_.height();
      makers_.resize(std::max<std::size_t>(makers_.size(), height));
      code_.disjunctions.push_back(
          {size_of(code_.metered) - 1, makers_[height - 2], makers_[height - 1]});
    }
    if (!moves_value(instruction)) compute(instruction, effect);
    if (effect.pushes > 0 && opcode != Opcode::local_tee) note_maker();
  }

  bool moves_value(const Instruction& instruction) {
    const auto local = static_cast<std::uint32_t>(instruction.immediate);
    switch (instruction.opcode) {
      case Opcode::i32_const:
      case Opcode::i64_const: ops_.push_constant(instruction.immediate); return true;
      case Opcode::local_get: ops_.push_local(local); return true;
      case Opcode::local_set: ops_.set_local(local); return true;
      case Opcode::local_tee:
        ops_.set_local(local);
        ops_.push_local(local);
        return true;
      case Opcode::drop: ops_.pop(); return true;
      // This needs no op, because an i32 is kept with its upper half clear.
      case Opcode::i64_extend_i32_u: return true;
      default: return false;
    }
  }

  void compute(const Instruction& instruction, StackEffect effect) {
    const Opcode opcode = instruction.opcode;
    const auto index = static_cast<std::uint32_t>(instruction.immediate);
    Op op{.code = opcode, .a = index};
    if (pays_by_size(opcode)) {
      op.b = ops_.pop_settled(effect.pops);
      op.c = code_.counters++;
      code_.sized.push_back({ops_.offset(), op.c});
      emit(op);
      return ops_.reset(ops_.height(), effect.pushes);
    }
    if (opcode == Opcode::select) {
      op.constant = ops_.pop_slot();
      op.b = ops_.pop_slot();
    } else if (effect.pops == 2 || opcode == Opcode::global_set) {
      set_value(op, ops_.pop());
    }
    if (effect.pops > 0 && opcode != Opcode::global_set) op.a = ops_.pop_slot();
    if (is_load(opcode)) op.constant = index;
    if (is_store(opcode)) op.c = index;
    if (effect.pushes > 0) return emit_with_result(op);
    emit(op);
  }

  static void set_value(Op& op, Operand value) {
    op.b = value.slot;
    op.constant = value.constant;
  }

  void check_index(const Instruction& instruction) const {
    std::size_t limit = 0;
    switch (instruction.opcode) {
      case Opcode::local_get:
      case Opcode::local_set:
      case Opcode::local_tee: limit = code_.parameters + code_.locals; break;
      case Opcode::global_get:
      case Opcode::global_set: limit = module_.globals.size(); break;
      case Opcode::memory_init:
      case Opcode::data_drop: limit = module_.data.size(); break;
      case Opcode::table_init:
      case Opcode::elem_drop: limit = module_.elements.size(); break;
      default: return;
    }
    if (instruction.immediate >= limit) throw Malformed("an index is out of range");
  }

  void call(Opcode opcode, std::uint32_t index) {
    const bool indirect = opcode == Opcode::call_indirect;
    if (index >= (indirect ? module_.types.size() : module_.function_types.size())) {
      throw Malformed("it calls a function that does not exist");
    }
    const FunctionType& type = indirect ? module_.types[index] : module_.type_of(index);
    require_values(size_of(type.parameters) + (indirect ? 1 : 0));
    if (!indirect && module_.is_import(index)) opcode = Opcode::call_host;
    Op op{.code = opcode, .a = index, .c = code_.call_sites++};
    if (indirect) op.constant = ops_.pop_slot();
    op.b = ops_.pop_settled(size_of(type.parameters));
    emit(op);
    ops_.reset(ops_.height(), size_of(type.results));
    if (!type.results.empty()) note_maker();
  }

  Scope& target_at(std::uint32_t depth) {
    if (depth >= scopes_.size()) throw Malformed("a branch has no target");
    Scope& target = scopes_[scopes_.size() - 1 - depth];
    require_values(target.branch_values());
    return target;
  }

  // Makes the jump, br or return_ that goes to a label. It must be the next op that is emitted.
  Op branch(std::uint32_t depth) {
    Scope& target = target_at(depth);
    Op op{.keeps = target.branch_values() > 0, .c = ops_.slot_at(target.height)};
    if (op.keeps) set_value(op, ops_.top());
    op.code = op.keeps && op.b != op.c ? Opcode::br : Opcode::jump;
    if (&target == &scopes_.front()) {
      op.code = Opcode::return_;
    } else if (target.kind == Opcode::loop) {
      op.a = target.region;
    } else {
      target.exit_jumps.push_back(ops_.here());
    }
    return op;
  }

  // `visit_br_if` bills nothing for a branch that leaves the function.
  void branch_if(std::uint32_t depth) {
    const bool returns = depth + std::size_t{1} == scopes_.size();
    require_values(1);
    bill(Opcode::br_if, returns ? 0 : fuel_for(Opcode::br_if), scopes_.back());
    const std::uint32_t condition = ops_.pop_slot();
    if (target_at(depth).branch_values() > 0) ops_.top_slot();
    const Op taken = branch(depth);
    block_ = code_.counters++;
    emit({returns ? Opcode::return_if : Opcode::br_if, taken.keeps, taken.a, condition, *block_,
          std::uint64_t{taken.b} << 32 | taken.c});
  }

  // An `if` is billed to the region around it, before its first arm opens a new one (`visit_if`). A
  // `block` opens none (`visit_block`), which is why code that a branch skips is still billed.
  void open_scope(Opcode kind, std::uint32_t results) {
    Scope scope;
    if (reachable_ && kind == Opcode::if_) {
      require_values(1);
      bill(kind);
      const std::uint32_t condition = ops_.pop_slot();
      ops_.settle_all();
      scope.open_if = ops_.here();
      emit({.code = kind, .b = condition});
    }
    if (reachable_) ops_.settle_all();
    scope.kind = kind;
    scope.reachable = reachable_;
    scope.height = ops_.height();
    scope.results = results;
    scope.region = scopes_.back().region;
    scopes_.push_back(std::move(scope));
    if (reachable_ && kind != Opcode::block) open_region(region_fuel);
  }

  void open_else() {
    Scope& scope = scopes_.back();
    if (!scope.reachable) return;
    if (!scope.open_if) throw Malformed("an else has no if");
    if (reachable_) {
      // `visit_else` bills the jump over the second arm to the region around the `if`.
      bill(Opcode::else_, fuel_for(Opcode::else_), scopes_[scopes_.size() - 2]);
      emit(branch(0));
    }
    code_.ops[*scope.open_if].a = ops_.here();
    scope.open_if.reset();
    ops_.reset(scope.height, 0);
    reachable_ = true;
    open_region(region_fuel);
  }

  void close_scope() {
    Scope& scope = scopes_.back();
    if (scopes_.size() == 1 && reachable_) {
      bill(Opcode::return_);
      emit(branch(0));
    } else if (reachable_) {
      if (ops_.height() != scope.height + scope.results)
        throw Malformed("a block leaves the wrong number of values");
      ops_.settle_all();
    }
    if (scope.open_if) {
      if (scope.results != 0) throw Malformed("an if with a result has no else");
      scope.exit_jumps.push_back(*scope.open_if);
    }
    for (const std::uint32_t jump : scope.exit_jumps) code_.ops[jump].a = ops_.here();
    if (!scope.exit_jumps.empty()) block_.reset();
    if (scope.reachable) ops_.reset(scope.height, scope.results);
    reachable_ = scope.reachable;
    scopes_.pop_back();
  }

  const Module& module_;
  std::uint32_t function_;
  FunctionCode& code_;
  OpWriter ops_;
  std::vector<Scope> scopes_;
  std::vector<std::uint32_t> makers_;  // The instruction that made each value on the stack.
  // The counter of the current block. Where paths meet it is empty, until an instruction starts the
  // next block.
  std::optional<std::uint32_t> block_;
  bool reachable_ = true;
};

std::vector<MeteredRun> runs_in(const std::vector<MeteredInstruction>& metered) {
  std::vector<MeteredRun> runs;
  for (std::uint32_t at = 0; at < metered.size(); ++at) {
    if (metered[at].fuel == 0) continue;
    const bool goes_on = at > 0 && metered[at - 1].fuel > 0 &&
                         metered[at - 1].region == metered[at].region &&
                         metered[at - 1].block == metered[at].block;
    if (!goes_on) runs.push_back({at});
    ++runs.back().count;
  }
  return runs;
}

}  // namespace

FunctionCode compile(const Module& module, std::uint32_t function) {
  const DecodedBody body = read_body(module, function);
  FunctionCode code{.parameters = size_of(module.type_of(function).parameters)};
  if (body.locals + code.parameters > max_locals) throw Malformed("it has too many locals");
  code.locals = static_cast<std::uint32_t>(body.locals);
  Compiler(module, function, code).compile(body.instructions);
  code.runs = runs_in(code.metered);
  return code;
}

}  // namespace soroprof::wasm

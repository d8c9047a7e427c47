#include "engine/wasm/function_code.h"

#include <algorithm>
#include <optional>
#include <tuple>

#include "engine/wasm/fuel.h"
#include "engine/wasm/instruction.h"
#include "engine/wasm/sequences.h"

namespace soroprof::wasm {
namespace {

// The validator's own limit.
constexpr std::uint64_t max_locals = 50'000;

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
  bool reachable = true;  // Whether its start is. The host takes its end to be as reachable.
  std::uint32_t height = 0;
  std::uint32_t results = 0;
  std::uint32_t region = 0;               // The op that prepays the code in it.
  std::optional<std::uint32_t> open_if;   // The op that still needs the else arm's position.
  std::vector<std::uint32_t> exit_jumps;  // The ops that need the end's position.
};

class Compiler {
 public:
  Compiler(const Module& module, std::uint32_t function) : module_(module), function_(function) {}

  FunctionCode compile() && {
    const DecodedBody body = read_body(module_, function_);
    const FunctionType& type = module_.type_of(function_);
    if (body.locals + type.parameters.size() > max_locals)
      throw Malformed("it has too many locals");
    code_.parameters = size_of(type.parameters);
    code_.locals = static_cast<std::uint32_t>(body.locals);
    offset_ = module_.body_of(function_).start;
    scopes_.emplace_back().results = size_of(type.results);
    open_region(region_fuel + (code_.parameters + code_.locals) / locals_per_fuel);
    for (const Instruction& instruction : body.instructions) {
      if (scopes_.empty()) throw Malformed("code follows a function's end");
      offset_ = instruction.offset;
      translate(instruction);
    }
    if (!scopes_.empty()) throw Malformed("a function has no end");
    mark_sequences(code_.ops);
    return std::move(code_);
  }

 private:
  template <typename Container>
  static std::uint32_t size_of(const Container& container) {
    return static_cast<std::uint32_t>(container.size());
  }

  [[nodiscard]] std::uint32_t here() const { return size_of(code_.ops); }

  void emit(const Op& op) {
    code_.ops.push_back(op);
    code_.offsets.push_back(offset_);
  }

  void open_region(std::uint32_t fuel) {
    block_ = code_.counters++;
    scopes_.back().region = here();
    code_.metered.push_back({offset_, here(), fuel, *block_, *block_});
    emit({.code = Opcode::enter_region, .a = fuel, .c = *block_});
  }

  // Bills the op that is emitted next to the region of `scope`.
  void bill(std::uint32_t fuel, const Scope& scope) {
    if (!block_) {
      block_ = code_.counters++;
      emit({.code = Opcode::enter_block, .c = *block_});
    }
    Op& region = code_.ops[scope.region];
    region.a += fuel;
    code_.metered.push_back({offset_, here(), fuel, region.c, *block_});
  }

  void bill(Opcode opcode) { bill(fuel_for(opcode), scopes_.back()); }

  void adjust(StackEffect effect) {
    if (height_ < scopes_.back().height + effect.pops) throw Malformed("a value is missing");
    height_ = height_ - effect.pops + effect.pushes;
    code_.max_height = std::max(code_.max_height, height_);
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
      case Opcode::return_: branch(size_of(scopes_) - 1); break;
      case Opcode::br: branch(immediate); break;
      case Opcode::br_table:
        adjust({1, 0});
        emit({.code = opcode, .a = size_of(instruction.targets)});
        for (const std::uint32_t depth : instruction.targets) branch(depth);
        break;
      default: return plain(instruction);
    }
    leave_reachable_code();
  }

  void plain(const Instruction& instruction) {
    const Opcode opcode = instruction.opcode;
    check_index(instruction);
    adjust(stack_effect(opcode));
    Op op{.code = opcode,
          .a = static_cast<std::uint32_t>(instruction.immediate),
          .b = static_cast<std::uint32_t>(instruction.immediate >> 32)};
    makers_.resize(std::max<std::size_t>(makers_.size(), height_ + 1));
    if (opcode == Opcode::i32_or)
      std::tie(op.a, op.b) = std::pair(makers_[height_ - 1], makers_[height_]);
    if (stack_effect(opcode).pushes > 0 && opcode != Opcode::local_tee)
      makers_[height_ - 1] = here();
    if (pays_by_size(opcode)) {
      op.c = code_.counters++;
      code_.sized.push_back({offset_, op.c});
    }
    emit(op);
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
    adjust({size_of(type.parameters) + (indirect ? 1 : 0), size_of(type.results)});
    if (!indirect && module_.is_import(index)) opcode = Opcode::call_host;
    makers_.resize(std::max<std::size_t>(makers_.size(), height_));
    if (!type.results.empty()) makers_[height_ - 1] = here();
    emit({.code = opcode, .a = index, .c = code_.call_sites++});
  }

  // Emits a jump, a br or a return_.
  void branch(std::uint32_t depth) {
    if (depth >= scopes_.size()) throw Malformed("a branch has no target");
    Scope& target = scopes_[scopes_.size() - 1 - depth];
    const bool backward = target.kind == Opcode::loop;
    const std::uint32_t keep = backward ? 0 : target.results;
    adjust({keep, keep});
    Op op{.keep = static_cast<std::uint8_t>(keep), .b = height_ - target.height - keep};
    op.code = op.b == 0 ? Opcode::jump : Opcode::br;
    if (&target == &scopes_.front()) {
      op.code = Opcode::return_;
    } else if (backward) {
      op.a = target.region;
    } else {
      target.exit_jumps.push_back(here());
    }
    emit(op);
  }

  void branch_if(std::uint32_t depth) {
    const bool returns = depth + std::size_t{1} == scopes_.size();
    adjust({1, 0});
    if (!returns) bill(Opcode::br_if);
    branch(depth);
    block_ = code_.counters++;
    code_.ops.back().code = returns ? Opcode::return_if : Opcode::br_if;
    code_.ops.back().c = *block_;
  }

  void open_scope(Opcode kind, std::uint32_t results) {
    Scope scope;
    if (reachable_ && kind == Opcode::if_) {
      adjust({1, 0});
      bill(kind);
      scope.open_if = here();
      emit({.code = kind});
    }
    scope.kind = kind;
    scope.reachable = reachable_;
    scope.height = height_;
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
      bill(fuel_for(Opcode::else_), scopes_[scopes_.size() - 2]);
      branch(0);
    }
    code_.ops[*scope.open_if].a = here();
    scope.open_if.reset();
    height_ = scope.height;
    reachable_ = true;
    open_region(region_fuel);
  }

  void close_scope() {
    Scope& scope = scopes_.back();
    if (scopes_.size() == 1 && reachable_) {
      bill(Opcode::return_);
      branch(0);
    } else if (reachable_ && height_ != scope.height + scope.results) {
      throw Malformed("a block leaves the wrong number of values");
    }
    if (scope.open_if) {
      if (scope.results != 0) throw Malformed("an if with a result has no else");
      scope.exit_jumps.push_back(*scope.open_if);
    }
    for (const std::uint32_t jump : scope.exit_jumps) code_.ops[jump].a = here();
    if (!scope.exit_jumps.empty()) block_.reset();
    if (scope.reachable) {
      height_ = scope.height + scope.results;
      code_.max_height = std::max(code_.max_height, height_);
    }
    reachable_ = scope.reachable;
    scopes_.pop_back();
  }

  const Module& module_;
  std::uint32_t function_;
  FunctionCode code_;
  std::vector<Scope> scopes_;
  std::vector<std::uint32_t> makers_;   // The op that made each value on the stack.
  std::optional<std::uint32_t> block_;  // Empty where paths meet, until an instruction needs one.
  std::uint32_t offset_ = 0;
  std::uint32_t height_ = 0;
  bool reachable_ = true;
};

}  // namespace

FunctionCode compile(const Module& module, std::uint32_t function) {
  return Compiler(module, function).compile();
}

}  // namespace soroprof::wasm

#include "engine/wasm/machine.h"

#include <algorithm>
#include <bit>
#include <functional>
#include <limits>
#include <utility>

#include "base/error.h"
#include "engine/wasm/fuel.h"

namespace soroprof::wasm {
namespace {

static_assert(std::endian::native == std::endian::little,
              "loads and stores copy bytes as they are");

// The host's VM has 1 MiB for its values (`DEFAULT_MAX_VALUE_STACK_HEIGHT` in stack/mod.rs).
constexpr std::size_t max_stack_values = 131'072;

constexpr std::string_view out_of_bounds = "out of bounds memory access";
constexpr std::string_view stack_exhausted = "call stack exhausted";

using U8 = std::uint8_t;
using U16 = std::uint16_t;
using U32 = std::uint32_t;
using U64 = std::uint64_t;
using I8 = std::int8_t;
using I16 = std::int16_t;
using I32 = std::int32_t;
using I64 = std::int64_t;

// An i32 is kept with its upper half clear.
template <typename Integer>
U64 bits(Integer value) {
  if constexpr (std::is_same_v<Integer, bool>) {
    return value ? 1 : 0;
  } else {
    return static_cast<std::make_unsigned_t<Integer>>(value);
  }
}

template <typename Integer>
int shift_count(Integer count) {
  return static_cast<int>(bits(count) & (sizeof(Integer) * 8 - 1));
}

constexpr auto shift_left = [](auto value, auto count) { return value << shift_count(count); };
constexpr auto shift_right = [](auto value, auto count) { return value >> shift_count(count); };
constexpr auto rotate_left = [](auto value, auto by) { return std::rotl(value, shift_count(by)); };
constexpr auto rotate_right = [](auto value, auto by) { return std::rotr(value, shift_count(by)); };
constexpr auto leading_zeros = [](auto value) { return std::countl_zero(value); };
constexpr auto trailing_zeros = [](auto value) { return std::countr_zero(value); };
constexpr auto ones = [](auto value) { return std::popcount(value); };

}  // namespace

// Runs ops until the next stop. It copies the machine's most used fields, so that they can stay in
// registers. `note_branches` and `stop_at_calls` work only with `IsWatched`, so that other runs do
// not pay for them.
template <bool IsWatched>
class Machine::Run {
 public:
  explicit Run(Machine& machine)
      : machine_(machine), memory_(machine.instance_.memory()), fuel_(machine.fuel_) {
    load_frame();
  }

  [[gnu::flatten]] Stop until_stopped() {
    while (step()) {
    }
    machine_.frame_.op = op_;
    machine_.fuel_ = fuel_;
    return stop_;
  }

 private:
  void load_frame() {
    const OpenCall& frame = machine_.frame_;
    ops_ = frame.path->code->ops.data();
    counters_ = frame.path->counters.data();
    op_ = frame.op;
    slots_ = frame.slots;
  }

  [[nodiscard]] U64 left() const { return slots_[op_->a]; }
  [[nodiscard]] U64 value() const { return slots_[op_->b] + op_->constant; }

  // Each of these returns whether to go on.
  bool stop(Stop why) {
    stop_ = why;
    return false;
  }

  bool trap(std::string_view reason) {
    machine_.trap_ = reason;
    return stop(Stop::trapped);
  }

  bool next() {
    ++op_;
    return true;
  }

  bool jump() {
    op_ = ops_ + op_->a;
    return true;
  }

  bool give(U64 result) {
    slots_[op_->c] = result;
    return next();
  }

  bool pay(U64 fuel) {
    if (fuel > fuel_) [[unlikely]] {
      machine_.wanted_ = fuel;
      return stop(Stop::needs_fuel);
    }
    fuel_ -= fuel;
    return true;
  }

  bool pay_by_size(U64 fuel) {
    if (!pay(fuel)) return false;
    counters_[op_->c] += fuel;
    return true;
  }

  bool enter_block() {
    ++counters_[op_->c];
    return next();
  }

  // Many panics share one trap, and then only the last branch tells which of them it is.
  U64 condition() {
    if constexpr (IsWatched) machine_.frame_.branch = op_;
    return slots_[op_->b];
  }

  bool or32() {
    U64& disjuncts = machine_.frame_.disjuncts;
    if constexpr (IsWatched)
      disjuncts = disjuncts << 2 | bits(left() != 0) << 1 | bits(value() != 0);
    return binary<U64>(std::bit_or());
  }

  bool branch_if() {
    if (condition() == 0) return enter_block();
    if (op_->keeps) [[unlikely]]
      slots_[static_cast<U32>(op_->constant)] = slots_[op_->constant >> 32];
    return jump();
  }

  bool go_on_after(Stop call_or_return) {
    return IsWatched && machine_.stops_at_calls_ ? stop(call_or_return) : true;
  }

  // A function with no result writes one too. That is harmless: the slot is above its caller's
  // stack.
  bool leave_function(U64 result) {
    *slots_ = result;
    if (machine_.callers_.empty()) return stop(Stop::returned);
    machine_.frame_ = machine_.callers_.back();
    machine_.callers_.pop_back();
    load_frame();
    return next() && go_on_after(Stop::left);
  }

  bool call_host(U32 import) {
    if (machine_.callers_.size() == max_callers) return trap(stack_exhausted);
    machine_.import_ = import;
    machine_.operands_ = slots_ + op_->b;
    return stop(Stop::host_call);
  }

  bool call(U32 function) {
    if (machine_.callers_.size() == max_callers) return trap(stack_exhausted);
    CallPath& caller = *machine_.frame_.path;
    CallPath*& callee = caller.last_callee[op_->c];
    machine_.frame_.op = op_;
    if (callee == nullptr || callee->function != function) [[unlikely]] {
      callee = &machine_.paths_.callee(caller, machine_.offset(), function);
    }
    machine_.callers_.push_back(machine_.frame_);
    if (!machine_.enter(*callee, slots_ + op_->b)) {
      machine_.callers_.pop_back();
      return trap(stack_exhausted);
    }
    load_frame();
    return go_on_after(Stop::entered);
  }

  bool call_indirect() {
    const Module& module = machine_.module_;
    const auto& table = machine_.instance_.table();
    const auto index = static_cast<U32>(slots_[op_->constant]);
    if (index >= table.size()) return trap("undefined element");
    const U32 function = table[index];
    if (function == no_function) return trap("uninitialized element");
    if (module.type_of(function) != module.types[op_->a])
      return trap("indirect call type mismatch");
    return module.is_import(function) ? call_host(function) : call(function);
  }

  bool set_global() {
    U64* globals = machine_.instance_.globals();
    globals[op_->a] = value();
    machine_.lowest_stack_pointer_ = std::min(machine_.lowest_stack_pointer_, globals[0]);
    return next();
  }

  template <typename Stored, typename Value>
  bool load() {
    Stored stored{};
    if (!memory_.load(static_cast<U32>(left()) + op_->constant, stored)) return trap(out_of_bounds);
    return give(bits(static_cast<Value>(stored)));
  }

  template <typename Stored>
  bool store() {
    const U64 address = U64{static_cast<U32>(left())} + op_->c;
    return memory_.store(address, static_cast<Stored>(value())) ? next() : trap(out_of_bounds);
  }

  bool grow_memory() {
    U64& operand = slots_[op_->b];
    const auto pages = static_cast<U32>(operand);
    // Only here does memory.grow answer -1 (`visit_memory_grow` in executor.rs). Every other
    // refusal comes from the host's limiter as an error, and traps.
    if (pages > max_pages) {
      operand = UINT32_MAX;
      return next();
    }
    if (!pay_by_size(pages * page_size / bytes_per_fuel)) return false;
    if (pages == 0) {
      operand = memory_.size() / page_size;
      return next();
    }
    if (memory_.size() / page_size + pages > machine_.module_.maximum_pages) {
      return trap("memory cannot grow past its maximum");
    }
    machine_.wanted_ = pages;
    machine_.operands_ = &operand;
    return stop(Stop::needs_pages);
  }

  bool bulk() {
    const auto to = static_cast<U32>(slots_[op_->b]);
    const auto from = static_cast<U32>(slots_[op_->b + 1]);
    const auto size = static_cast<U32>(slots_[op_->b + 2]);
    const bool on_table = op_->code == Opcode::table_init || op_->code == Opcode::table_copy;
    // The VM reads a size in bytes as signed (as in `visit_memory_fill`), so one of 2 GiB or more
    // becomes enormous, and runs out of fuel.
    const U64 fuel =
        on_table ? size / elements_per_fuel : bits(I64{static_cast<I32>(size)}) / bytes_per_fuel;
    if (!pay_by_size(fuel)) return false;
    Instance& instance = machine_.instance_;
    bool fits = false;
    switch (op_->code) {
      case Opcode::memory_init: fits = instance.init_memory(op_->a, to, from, size); break;
      case Opcode::memory_copy: fits = instance.copy_memory(to, from, size); break;
      case Opcode::table_init: fits = instance.init_table(op_->a, to, from, size); break;
      case Opcode::table_copy: fits = instance.copy_table(to, from, size); break;
      default: fits = instance.fill_memory(to, static_cast<char>(from), size);
    }
    if (fits) return next();
    return trap(on_table ? "out of bounds table access" : out_of_bounds);
  }

  template <typename Operand, typename Operation>
  bool unary(Operation operation) {
    return give(bits(operation(static_cast<Operand>(left()))));
  }

  template <typename Narrow, typename Wide>
  bool extend() {
    return unary<Narrow>([](Narrow value) { return static_cast<Wide>(value); });
  }

  template <typename Operand, typename Operation>
  bool binary(Operation operation) {
    return give(bits(operation(static_cast<Operand>(left()), static_cast<Operand>(value()))));
  }

  template <typename Operand, bool Remainder>
  bool divide() {
    const auto divisor = static_cast<Operand>(value());
    if (divisor == 0) return trap("integer divide by zero");
    if constexpr (std::is_signed_v<Operand>) {
      if (divisor == -1 && static_cast<Operand>(left()) == std::numeric_limits<Operand>::min()) {
        if (!Remainder) return trap("integer overflow");
        return give(0);
      }
    }
    return Remainder ? binary<Operand>(std::modulus()) : binary<Operand>(std::divides());
  }

  bool step() {
    switch (op_->code) {
      case Opcode::enter_region: return pay(op_->a) && enter_block();
      case Opcode::enter_block: return enter_block();
      case Opcode::jump: return jump();
      case Opcode::br: slots_[op_->c] = value(); return jump();
      case Opcode::br_if: return branch_if();
      case Opcode::if_: return condition() != 0 ? next() : jump();
      case Opcode::br_table: {
        const auto index = static_cast<U32>(condition());
        op_ += std::min(index, op_->a - 1);
        return next();
      }
      case Opcode::return_: return leave_function(value());
      case Opcode::return_if:
        return condition() != 0 ? leave_function(slots_[op_->constant >> 32]) : enter_block();
      case Opcode::call: return call(op_->a);
      case Opcode::call_host: return call_host(op_->a);
      case Opcode::call_indirect: return call_indirect();

      case Opcode::copy: return give(value());
      case Opcode::select: return give(slots_[slots_[op_->constant] != 0 ? op_->a : op_->b]);
      case Opcode::global_get: return give(machine_.instance_.globals()[op_->a]);
      case Opcode::global_set: return set_global();

      case Opcode::i32_load:
      case Opcode::i64_load32_u: return load<U32, U64>();
      case Opcode::i32_load16_u:
      case Opcode::i64_load16_u: return load<U16, U64>();
      case Opcode::i32_load8_u:
      case Opcode::i64_load8_u: return load<U8, U64>();
      case Opcode::i64_load: return load<U64, U64>();
      case Opcode::i32_load8_s: return load<I8, I32>();
      case Opcode::i32_load16_s: return load<I16, I32>();
      case Opcode::i64_load8_s: return load<I8, I64>();
      case Opcode::i64_load16_s: return load<I16, I64>();
      case Opcode::i64_load32_s: return load<I32, I64>();
      case Opcode::i64_store: return store<U64>();
      case Opcode::i32_store:
      case Opcode::i64_store32: return store<U32>();
      case Opcode::i32_store16:
      case Opcode::i64_store16: return store<U16>();
      case Opcode::i32_store8:
      case Opcode::i64_store8: return store<U8>();
      case Opcode::memory_size: return give(memory_.size() / page_size);
      case Opcode::memory_grow: return grow_memory();
      case Opcode::memory_init:
      case Opcode::memory_copy:
      case Opcode::memory_fill:
      case Opcode::table_init:
      case Opcode::table_copy: return bulk();
      case Opcode::data_drop: machine_.instance_.drop_data(op_->a); return next();
      case Opcode::elem_drop: machine_.instance_.drop_elements(op_->a); return next();

      // With the upper half clear, these are the same for both widths.
      case Opcode::i32_eqz:
      case Opcode::i64_eqz: return unary<U64>(std::logical_not());
      case Opcode::i32_popcnt:
      case Opcode::i64_popcnt: return unary<U64>(ones);
      case Opcode::i32_eq:
      case Opcode::i64_eq: return binary<U64>(std::equal_to());
      case Opcode::i32_ne:
      case Opcode::i64_ne: return binary<U64>(std::not_equal_to());
      case Opcode::i32_lt_u:
      case Opcode::i64_lt_u: return binary<U64>(std::less());
      case Opcode::i32_gt_u:
      case Opcode::i64_gt_u: return binary<U64>(std::greater());
      case Opcode::i32_le_u:
      case Opcode::i64_le_u: return binary<U64>(std::less_equal());
      case Opcode::i32_ge_u:
      case Opcode::i64_ge_u: return binary<U64>(std::greater_equal());
      case Opcode::i32_and:
      case Opcode::i64_and: return binary<U64>(std::bit_and());
      case Opcode::i32_or: return or32();
      case Opcode::i64_or: return binary<U64>(std::bit_or());
      case Opcode::i32_xor:
      case Opcode::i64_xor: return binary<U64>(std::bit_xor());

      case Opcode::i32_lt_s: return binary<I32>(std::less());
      case Opcode::i64_lt_s: return binary<I64>(std::less());
      case Opcode::i32_gt_s: return binary<I32>(std::greater());
      case Opcode::i64_gt_s: return binary<I64>(std::greater());
      case Opcode::i32_le_s: return binary<I32>(std::less_equal());
      case Opcode::i64_le_s: return binary<I64>(std::less_equal());
      case Opcode::i32_ge_s: return binary<I32>(std::greater_equal());
      case Opcode::i64_ge_s: return binary<I64>(std::greater_equal());
      case Opcode::i32_clz: return unary<U32>(leading_zeros);
      case Opcode::i64_clz: return unary<U64>(leading_zeros);
      case Opcode::i32_ctz: return unary<U32>(trailing_zeros);
      case Opcode::i64_ctz: return unary<U64>(trailing_zeros);
      case Opcode::i32_add: return binary<U32>(std::plus());
      case Opcode::i64_add: return binary<U64>(std::plus());
      case Opcode::i32_sub: return binary<U32>(std::minus());
      case Opcode::i64_sub: return binary<U64>(std::minus());
      case Opcode::i32_mul: return binary<U32>(std::multiplies());
      case Opcode::i64_mul: return binary<U64>(std::multiplies());
      case Opcode::i32_div_s: return divide<I32, false>();
      case Opcode::i64_div_s: return divide<I64, false>();
      case Opcode::i32_div_u: return divide<U32, false>();
      case Opcode::i64_div_u: return divide<U64, false>();
      case Opcode::i32_rem_s: return divide<I32, true>();
      case Opcode::i64_rem_s: return divide<I64, true>();
      case Opcode::i32_rem_u: return divide<U32, true>();
      case Opcode::i64_rem_u: return divide<U64, true>();
      case Opcode::i32_shl: return binary<U32>(shift_left);
      case Opcode::i64_shl: return binary<U64>(shift_left);
      case Opcode::i32_shr_s: return binary<I32>(shift_right);
      case Opcode::i64_shr_s: return binary<I64>(shift_right);
      case Opcode::i32_shr_u: return binary<U32>(shift_right);
      case Opcode::i64_shr_u: return binary<U64>(shift_right);
      case Opcode::i32_rotl: return binary<U32>(rotate_left);
      case Opcode::i64_rotl: return binary<U64>(rotate_left);
      case Opcode::i32_rotr: return binary<U32>(rotate_right);
      case Opcode::i64_rotr: return binary<U64>(rotate_right);
      case Opcode::i32_wrap_i64: return extend<U32, U64>();
      case Opcode::i64_extend_i32_s:
      case Opcode::i64_extend32_s: return extend<I32, I64>();
      case Opcode::i32_extend8_s: return extend<I8, I32>();
      case Opcode::i32_extend16_s: return extend<I16, I32>();
      case Opcode::i64_extend8_s: return extend<I8, I64>();
      case Opcode::i64_extend16_s: return extend<I16, I64>();
      default: return trap("unreachable");
    }
  }

  Machine& machine_;
  LinearMemory::Access memory_;
  U64 fuel_;
  const Op* ops_ = nullptr;
  const Op* op_ = nullptr;
  U64* counters_ = nullptr;
  U64* slots_ = nullptr;
  Stop stop_ = Stop::returned;
};

Machine::Machine(CallPaths& paths)
    : paths_(paths),
      module_(paths.program().module()),
      instance_(module_),
      stack_(std::make_unique_for_overwrite<U64[]>(max_stack_values + max_callers + 1)),
      frame_{.path = &paths.root()} {}

void Machine::start(U32 function, std::span<const U64> arguments) {
  if (arguments.size() != module_.type_of(function).parameters.size() ||
      arguments.size() > max_stack_values) {
    throw Malformed("a function is called with the wrong number of arguments");
  }
  operands_ = stack_.get();
  std::ranges::copy(arguments, operands_);
  callers_.clear();
  frame_ = {.path = &paths_.root()};
  trap_ = {};
  import_ = no_function;
  is_answered_ = false;
  if (module_.is_import(function)) {
    import_ = function;
  } else if (!enter(paths_.callee(paths_.root(), no_site, function), operands_)) {
    trap_ = stack_exhausted;
  }
}

bool Machine::enter(CallPath& path, U64* slots) {
  const FunctionCode& code = *path.code;
  // Each of our frames has a slot that holds zero. The VM's frames do not, so those are left out.
  const std::size_t below = static_cast<std::size_t>(slots - stack_.get()) - callers_.size();
  if (below + code.parameters + code.locals + code.max_height > max_stack_values) return false;
  ++path.calls;
  if (code.parameters > 0) {
    path.first_arguments += static_cast<U32>(slots[0]);
    path.last_arguments += static_cast<U32>(slots[code.parameters - 1]);
  }
  frame_ = {&path, code.ops.data(), slots};
  std::fill_n(slots + code.parameters, code.locals + 1, 0);
  return true;
}

Stop Machine::run() {
  if (!trap_.empty()) return Stop::trapped;
  if (import_ != no_function) return Stop::host_call;
  // A module may export a host function as its own, and then none of its code runs.
  if (frame_.op == nullptr) return Stop::returned;
  if (std::exchange(is_answered_, false)) ++frame_.op;
  return notes_branches_ || stops_at_calls_ ? Run<true>(*this).until_stopped()
                                            : Run<false>(*this).until_stopped();
}

void Machine::grant_pages() {
  *operands_ = instance_.memory().bytes().size() / page_size;
  instance_.memory().grow(static_cast<U32>(wanted_));
  is_answered_ = true;
}

void Machine::abandon() {
  callers_.push_back(frame_);
  for (const OpenCall& frame : callers_) {
    if (frame.op == nullptr) continue;
    // If the fuel ran out on entering a region, no block was left half run.
    if (frame.op->code == Opcode::enter_region) continue;
    ++frame.path->cuts[static_cast<U32>(frame.op - frame.path->code->ops.data())];
  }
  callers_.clear();
  frame_ = {.path = &paths_.root()};
}

std::vector<OpenCall> Machine::open_calls() const {
  std::vector<OpenCall> calls = callers_;
  if (frame_.op != nullptr) calls.push_back(frame_);
  return calls;
}

}  // namespace soroprof::wasm

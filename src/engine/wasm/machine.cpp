#include "engine/wasm/machine.h"

#include <algorithm>
#include <bit>
#include <functional>
#include <limits>

#include "base/error.h"
#include "engine/wasm/fuel.h"

namespace soroprof::wasm {
namespace {

static_assert(std::endian::native == std::endian::little,
              "loads and stores copy bytes as they are");

// The host's VM traps at this too.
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

// One stretch of running. It copies the machine's hot state, so that it can stay in registers.
template <bool NotesBranches>
class Machine::Run {
 public:
  explicit Run(Machine& machine)
      : machine_(machine),
        memory_(machine.instance_.memory()),
        globals_(machine.instance_.globals()),
        fuel_(machine.fuel_) {
    load_frame();
  }

  [[gnu::flatten]] Stop until_stopped() {
    while (step()) {
    }
    save_frame();
    machine_.fuel_ = fuel_;
    return stop_;
  }

 private:
  void load_frame() {
    const Frame& frame = machine_.frame_;
    ops_ = frame.path->code->ops.data();
    counters_ = frame.path->counters.data();
    op_ = frame.op;
    locals_ = frame.locals;
    top_ = machine_.top_;
  }

  void save_frame() {
    machine_.frame_.op = op_;
    machine_.top_ = top_;
  }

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

  bool go_to(U32 target) {
    op_ = ops_ + target;
    return true;
  }

  bool push(U64 value) {
    *top_++ = value;
    return next();
  }

  bool constant() { return push(U64{op_->b} << 32 | op_->a); }
  bool get() { return push(locals_[op_->a]); }

  bool set() {
    locals_[op_->a] = *--top_;
    return next();
  }

  bool tee() {
    locals_[op_->a] = top_[-1];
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

  bool branch() {
    if (op_->keep != 0) *(top_ - 1 - op_->b) = top_[-1];
    top_ -= op_->b;
    return go_to(op_->a);
  }

  // Many panics share one trap, and then only the last branch tells which of them it is.
  U64 condition() {
    if constexpr (NotesBranches) machine_.frame_.branch = op_;
    return *--top_;
  }
  bool or32() {
    U64& disjuncts = machine_.frame_.disjuncts;
    if constexpr (NotesBranches)
      disjuncts = disjuncts << 2 | bits(top_[-2] != 0) << 1 | bits(top_[-1] != 0);
    return binary<U64>(std::bit_or());
  }
  bool branch_if() { return condition() != 0 ? branch() : enter_block(); }

  bool leave_function() {
    if (op_->keep != 0) *locals_ = top_[-1];
    machine_.top_ = top_ = locals_ + op_->keep;
    if (machine_.callers_.empty()) return stop(Stop::returned);
    machine_.frame_ = machine_.callers_.back();
    machine_.callers_.pop_back();
    load_frame();
    return next();
  }

  bool call_host(U32 import) {
    if (machine_.callers_.size() == max_callers) return trap(stack_exhausted);
    machine_.import_ = import;
    return stop(Stop::host_call);
  }

  bool call(U32 function) {
    if (machine_.callers_.size() == max_callers) return trap(stack_exhausted);
    CallPath& caller = *machine_.frame_.path;
    CallPath*& callee = caller.last_callee[op_->c];
    save_frame();
    if (callee == nullptr || callee->function != function) [[unlikely]] {
      callee = &machine_.paths_.callee(caller, machine_.offset(), function);
    }
    const Frame left = machine_.frame_;
    if (!machine_.enter(*callee)) return trap(stack_exhausted);
    machine_.callers_.push_back(left);
    load_frame();
    return true;
  }

  bool call_indirect() {
    const Module& module = machine_.module_;
    const auto& table = machine_.instance_.table();
    const auto index = static_cast<U32>(*--top_);
    if (index >= table.size()) return trap("undefined element");
    const U32 function = table[index];
    if (function == no_function) return trap("uninitialized element");
    if (module.type_of(function) != module.types[op_->a])
      return trap("indirect call type mismatch");
    return module.is_import(function) ? call_host(function) : call(function);
  }

  template <typename Stored, typename Value>
  bool load() {
    const U64 address = U64{static_cast<U32>(top_[-1])} + op_->a;
    Stored stored{};
    if (!memory_.load(address, stored)) return trap(out_of_bounds);
    top_[-1] = bits(static_cast<Value>(stored));
    return next();
  }

  template <typename Stored>
  bool store() {
    top_ -= 2;
    const U64 address = U64{static_cast<U32>(top_[0])} + op_->a;
    return memory_.store(address, static_cast<Stored>(top_[1])) ? next() : trap(out_of_bounds);
  }

  bool grow_memory() {
    const auto pages = static_cast<U32>(top_[-1]);
    // The one case in which the host's memory.grow answers -1 and does not trap.
    if (pages > max_pages) {
      top_[-1] = UINT32_MAX;
      return next();
    }
    if (!pay_by_size(pages * page_size / bytes_per_fuel)) return false;
    if (pages == 0) {
      top_[-1] = memory_.size() / page_size;
      return next();
    }
    if (memory_.size() / page_size + pages > machine_.module_.maximum_pages) {
      return trap("memory cannot grow past its maximum");
    }
    machine_.wanted_ = pages;
    return stop(Stop::needs_pages);
  }

  bool bulk() {
    const auto to = static_cast<U32>(top_[-3]);
    const auto from = static_cast<U32>(top_[-2]);
    const auto size = static_cast<U32>(top_[-1]);
    const bool on_table = op_->code == Opcode::table_init || op_->code == Opcode::table_copy;
    // The host reads a size in bytes as signed, so one of 2 GiB or more runs out of fuel.
    const U64 fuel =
        on_table ? size / elements_per_fuel : bits(I64{static_cast<I32>(size)}) / bytes_per_fuel;
    if (!pay_by_size(fuel)) return false;
    top_ -= 3;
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
    top_[-1] = bits(operation(static_cast<Operand>(top_[-1])));
    return next();
  }

  template <typename Narrow, typename Wide>
  bool extend() {
    return unary<Narrow>([](Narrow value) { return static_cast<Wide>(value); });
  }

  template <typename Operand, typename Operation>
  bool binary(Operation operation) {
    --top_;
    top_[-1] = bits(operation(static_cast<Operand>(top_[-1]), static_cast<Operand>(top_[0])));
    return next();
  }

  template <typename Operand, bool Remainder>
  bool divide() {
    const auto divisor = static_cast<Operand>(top_[-1]);
    if (divisor == 0) return trap("integer divide by zero");
    if constexpr (std::is_signed_v<Operand>) {
      if (divisor == -1 && static_cast<Operand>(top_[-2]) == std::numeric_limits<Operand>::min()) {
        if (!Remainder) return trap("integer overflow");
        return binary<Operand>([](Operand, Operand) { return 0; });
      }
    }
    return Remainder ? binary<Operand>(std::modulus()) : binary<Operand>(std::divides());
  }

  // The rest of what sequences are made of.
  bool add32() { return binary<U32>(std::plus()); }
  bool sub32() { return binary<U32>(std::minus()); }
  bool shl64() { return binary<U64>(shift_left); }
  bool shr64() { return binary<U64>(shift_right); }
  bool bit_and() { return binary<U64>(std::bit_and()); }
  bool eqz() { return unary<U64>(std::logical_not()); }
  bool ne() { return binary<U64>(std::not_equal_to()); }
  bool lt_u() { return binary<U64>(std::less()); }
  bool load32() { return load<U32, U64>(); }
  bool load64() { return load<U64, U64>(); }
  bool store32() { return store<U32>(); }
  bool store64() { return store<U64>(); }

  template <auto... Parts>
  bool in_turn() {
    return ((this->*Parts)() && ...);
  }

  bool step() {
    switch (op_->dispatch) {
      case Opcode::enter_region: return pay(op_->a) && enter_block();
      case Opcode::enter_block: return enter_block();
      case Opcode::jump: return go_to(op_->a);
      case Opcode::br: return branch();
      case Opcode::br_if: return branch_if();
      case Opcode::if_: return condition() != 0 ? next() : go_to(op_->a);
      case Opcode::br_table: {
        const auto index = static_cast<U32>(condition());
        op_ += std::min(index, op_->a - 1);
        return next();
      }
      case Opcode::return_: return leave_function();
      case Opcode::return_if: return condition() != 0 ? leave_function() : enter_block();
      case Opcode::call: return call(op_->a);
      case Opcode::call_host: return call_host(op_->a);
      case Opcode::call_indirect: return call_indirect();

      case Opcode::drop: --top_; return next();
      case Opcode::select:
        top_ -= 2;
        if (top_[1] == 0) top_[-1] = top_[0];
        return next();
      case Opcode::local_get: return get();
      case Opcode::local_set: return set();
      case Opcode::local_tee: return tee();
      case Opcode::global_get: return push(globals_[op_->a]);
      case Opcode::global_set:
        globals_[op_->a] = *--top_;
        machine_.lowest_stack_pointer_ = std::min(machine_.lowest_stack_pointer_, globals_[0]);
        return next();
      case Opcode::i32_const:
      case Opcode::i64_const: return constant();

      case Opcode::i32_load:
      case Opcode::i64_load32_u: return load32();
      case Opcode::i32_load16_u:
      case Opcode::i64_load16_u: return load<U16, U64>();
      case Opcode::i32_load8_u:
      case Opcode::i64_load8_u: return load<U8, U64>();
      case Opcode::i64_load: return load64();
      case Opcode::i32_load8_s: return load<I8, I32>();
      case Opcode::i32_load16_s: return load<I16, I32>();
      case Opcode::i64_load8_s: return load<I8, I64>();
      case Opcode::i64_load16_s: return load<I16, I64>();
      case Opcode::i64_load32_s: return load<I32, I64>();
      case Opcode::i64_store: return store64();
      case Opcode::i32_store:
      case Opcode::i64_store32: return store32();
      case Opcode::i32_store16:
      case Opcode::i64_store16: return store<U16>();
      case Opcode::i32_store8:
      case Opcode::i64_store8: return store<U8>();
      case Opcode::memory_size: return push(memory_.size() / page_size);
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
      case Opcode::i64_eqz: return eqz();
      case Opcode::i32_popcnt:
      case Opcode::i64_popcnt: return unary<U64>(ones);
      case Opcode::i32_eq:
      case Opcode::i64_eq: return binary<U64>(std::equal_to());
      case Opcode::i32_ne:
      case Opcode::i64_ne: return ne();
      case Opcode::i32_lt_u:
      case Opcode::i64_lt_u: return lt_u();
      case Opcode::i32_gt_u:
      case Opcode::i64_gt_u: return binary<U64>(std::greater());
      case Opcode::i32_le_u:
      case Opcode::i64_le_u: return binary<U64>(std::less_equal());
      case Opcode::i32_ge_u:
      case Opcode::i64_ge_u: return binary<U64>(std::greater_equal());
      case Opcode::i32_and:
      case Opcode::i64_and: return bit_and();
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
      case Opcode::i32_add: return add32();
      case Opcode::i64_add: return binary<U64>(std::plus());
      case Opcode::i32_sub: return sub32();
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
      case Opcode::i64_shl: return shl64();
      case Opcode::i32_shr_s: return binary<I32>(shift_right);
      case Opcode::i64_shr_s: return binary<I64>(shift_right);
      case Opcode::i32_shr_u: return binary<U32>(shift_right);
      case Opcode::i64_shr_u: return shr64();
      case Opcode::i32_rotl: return binary<U32>(rotate_left);
      case Opcode::i64_rotl: return binary<U64>(rotate_left);
      case Opcode::i32_rotr: return binary<U32>(rotate_right);
      case Opcode::i64_rotr: return binary<U64>(rotate_right);
      case Opcode::i32_wrap_i64:
      case Opcode::i64_extend_i32_u: return extend<U32, U64>();
      case Opcode::i64_extend_i32_s:
      case Opcode::i64_extend32_s: return extend<I32, I64>();
      case Opcode::i32_extend8_s: return extend<I8, I32>();
      case Opcode::i32_extend16_s: return extend<I16, I32>();
      case Opcode::i64_extend8_s: return extend<I8, I64>();
      case Opcode::i64_extend16_s: return extend<I16, I64>();

      case Opcode::get_const_add32: return in_turn<&Run::get, &Run::constant, &Run::add32>();
      case Opcode::get_const_shl64: return in_turn<&Run::get, &Run::constant, &Run::shl64>();
      case Opcode::get_const_shr64: return in_turn<&Run::get, &Run::constant, &Run::shr64>();
      case Opcode::get_const_and64: return in_turn<&Run::get, &Run::constant, &Run::bit_and>();
      case Opcode::get_const: return in_turn<&Run::get, &Run::constant>();
      case Opcode::get_get_load32: return in_turn<&Run::get, &Run::get, &Run::load32>();
      case Opcode::get_get_load64: return in_turn<&Run::get, &Run::get, &Run::load64>();
      case Opcode::get_get_store32: return in_turn<&Run::get, &Run::get, &Run::store32>();
      case Opcode::get_get_store64: return in_turn<&Run::get, &Run::get, &Run::store64>();
      case Opcode::get_get: return in_turn<&Run::get, &Run::get>();
      case Opcode::get_load32: return in_turn<&Run::get, &Run::load32>();
      case Opcode::get_load64: return in_turn<&Run::get, &Run::load64>();
      case Opcode::set_get: return in_turn<&Run::set, &Run::get>();
      case Opcode::tee_get: return in_turn<&Run::tee, &Run::get>();
      case Opcode::tee_const: return in_turn<&Run::tee, &Run::constant>();
      case Opcode::const_add32: return in_turn<&Run::constant, &Run::add32>();
      case Opcode::const_sub32: return in_turn<&Run::constant, &Run::sub32>();
      case Opcode::const_and: return in_turn<&Run::constant, &Run::bit_and>();
      case Opcode::const_shl64: return in_turn<&Run::constant, &Run::shl64>();
      case Opcode::eqz_br_if: return in_turn<&Run::eqz, &Run::branch_if>();
      case Opcode::ne_br_if: return in_turn<&Run::ne, &Run::branch_if>();
      case Opcode::lt_br_if: return in_turn<&Run::lt_u, &Run::branch_if>();
      default: return trap("unreachable");
    }
  }

  Machine& machine_;
  LinearMemory::Access memory_;
  U64* globals_;
  U64 fuel_;
  const Op* ops_ = nullptr;
  const Op* op_ = nullptr;
  U64* counters_ = nullptr;
  U64* locals_ = nullptr;
  U64* top_ = nullptr;
  Stop stop_ = Stop::returned;
};

Machine::Machine(CallPaths& paths)
    : paths_(paths),
      module_(paths.program().module()),
      instance_(module_),
      stack_(std::make_unique_for_overwrite<U64[]>(max_stack_values + 1)),
      top_(stack_.get()),
      frame_{.path = &paths.root()} {}

void Machine::start(U32 function, std::span<const U64> arguments) {
  if (arguments.size() != module_.type_of(function).parameters.size() ||
      arguments.size() > max_stack_values) {
    throw Malformed("a function is called with the wrong number of arguments");
  }
  top_ = std::ranges::copy(arguments, stack_.get()).out;
  callers_.clear();
  frame_ = {.path = &paths_.root()};
  trap_ = {};
  import_ = no_function;
  if (module_.is_import(function)) {
    import_ = function;
  } else if (!enter(paths_.callee(paths_.root(), no_site, function))) {
    trap_ = stack_exhausted;
  }
}

bool Machine::enter(CallPath& path) {
  const FunctionCode& code = *path.code;
  if (static_cast<std::size_t>(top_ - stack_.get()) + code.locals + code.max_height >
      max_stack_values) {
    return false;
  }
  ++path.calls;
  if (code.parameters > 0) {
    path.first_arguments += static_cast<U32>(*(top_ - code.parameters));
    path.last_arguments += static_cast<U32>(*(top_ - 1));
  }
  frame_ = {&path, code.ops.data(), top_ - code.parameters};
  top_ = std::fill_n(top_, code.locals, 0);
  return true;
}

Stop Machine::run() {
  if (!trap_.empty()) return Stop::trapped;
  if (import_ != no_function) return Stop::host_call;
  // A module may export a host function as its own, and then none of its code runs.
  if (frame_.op == nullptr) return Stop::returned;
  return notes_branches_ ? Run<true>(*this).until_stopped() : Run<false>(*this).until_stopped();
}

std::span<const U64> Machine::arguments() const {
  return {top_ - module_.type_of(import_).parameters.size(), top_};
}

void Machine::answer(U64 result) {
  top_ -= arguments().size();
  if (!module_.type_of(import_).results.empty()) *top_++ = result;
  import_ = no_function;
  if (frame_.op != nullptr) ++frame_.op;
}

void Machine::grant_pages() {
  top_[-1] = instance_.memory().bytes().size() / page_size;
  instance_.memory().grow(static_cast<U32>(wanted_));
  ++frame_.op;
}

void Machine::abandon() {
  callers_.push_back(frame_);
  for (const Frame& frame : callers_) {
    if (frame.op == nullptr) continue;
    // A region that could not be paid for was never entered, and the block before it is whole.
    if (frame.op->code == Opcode::enter_region) continue;
    ++frame.path->cuts[static_cast<U32>(frame.op - frame.path->code->ops.data())];
  }
  callers_.clear();
  frame_ = {.path = &paths_.root()};
}

std::vector<OpenCall> Machine::open_calls() const {
  std::vector<OpenCall> calls;
  calls.reserve(callers_.size() + 1);
  for (const Frame& frame : callers_)
    calls.push_back({frame.path, frame.op, frame.branch, frame.disjuncts});
  if (frame_.op != nullptr)
    calls.push_back({frame_.path, frame_.op, frame_.branch, frame_.disjuncts});
  return calls;
}

U32 Machine::offset() const {
  if (frame_.op == nullptr) return no_site;
  const FunctionCode& code = *frame_.path->code;
  return code.offsets[static_cast<std::size_t>(frame_.op - code.ops.data())];
}

}  // namespace soroprof::wasm

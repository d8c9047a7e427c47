#include "engine/wasm/panic_path.h"

#include <algorithm>

namespace soroprof::wasm {
namespace {

// For each op, those that can run just before it.
using Sources = std::vector<std::vector<std::size_t>>;

bool is_return(const Op& op) { return op.code == Opcode::return_ || op.code == Opcode::return_if; }

bool has_target(Opcode code) {
  return code == Opcode::jump || code == Opcode::br || code == Opcode::br_if || code == Opcode::if_;
}

bool falls_through(Opcode code) {
  return code != Opcode::jump && code != Opcode::br && code != Opcode::return_ &&
         code != Opcode::unreachable;
}

Sources sources_in(const FunctionCode& code) {
  Sources sources(code.ops.size() + 1);
  for (std::size_t i = 0; i < code.ops.size(); ++i) {
    const Op& op = code.ops[i];
    if (has_target(op.code)) sources.at(op.a).push_back(i);
    if (falls_through(op.code)) sources[i + 1].push_back(i);
    for (std::size_t arm = 2; op.code == Opcode::br_table && arm <= op.a; ++arm)
      sources.at(i + arm).push_back(i);
  }
  return sources;
}

bool leads_to_a_return(const FunctionCode& code, const Sources& sources, std::size_t op) {
  std::vector<bool> leads(sources.size());
  std::vector<std::size_t> open;
  for (std::size_t i = 0; i < code.ops.size(); ++i) {
    if (is_return(code.ops[i])) open.push_back(i);
  }
  while (!open.empty()) {
    const std::size_t next = open.back();
    open.pop_back();
    if (!leads[next]) open.insert(open.end(), sources[next].begin(), sources[next].end());
    leads[next] = true;
  }
  return leads[op];
}

// Whether any path joins the one from `branch` to `op`. If so, other panics may end at `op` too.
bool has_other_ways_in(const Sources& sources, std::size_t op, std::size_t branch) {
  for (std::size_t steps = 0; op != branch && steps < sources.size(); ++steps) {
    if (sources[op].size() != 1) return sources[op].size() > 1;
    op = sources[op][0];
  }
  return false;
}

bool is_comparison(Opcode code) { return code >= Opcode::i32_eqz && code <= Opcode::i64_ge_u; }

// The instruction just before that one, unless paths meet between them.
std::optional<std::size_t> previous(const FunctionCode& code, std::size_t instruction) {
  if (instruction == 0 || code.metered[instruction - 1].block != code.metered[instruction].block)
    return std::nullopt;
  return instruction - 1;
}

// The instruction that made the condition of a branch, looking past negations.
std::size_t test_of(const FunctionCode& code, std::size_t branch_op) {
  const auto branch = std::ranges::find(code.metered, branch_op, &MeteredInstruction::op);
  auto test = static_cast<std::size_t>(branch - code.metered.begin());
  while (const auto before = previous(code, test)) {
    test = *before;
    if (code.metered[test].code != Opcode::i32_eqz) break;
  }
  return test;
}

// Optimisers make one branch of two that lead to the same place, and keep the line of either.
bool joins_conditions(const FunctionCode& code, std::size_t last) {
  const auto before = previous(code, last);
  const Opcode operand = before ? code.metered[*before].code : Opcode::nop;
  return code.metered[last].code == Opcode::i32_or ||
         (code.metered[last].code == Opcode::i32_and &&
          (is_comparison(operand) || operand == Opcode::local_get));
}

// The test that caused the branch. If several were joined by i32.or, it is the one that was true,
// as `disjuncts` records (see OpenCall). Empty if more than one was, or if that cannot be
// told.
std::optional<std::size_t> true_condition(const FunctionCode& code, std::size_t instruction,
                                          std::uint64_t disjuncts) {
  const auto is_or = [&](std::size_t at) { return code.metered[at].code == Opcode::i32_or; };
  for (; is_or(instruction); disjuncts >>= 2) {
    if (disjuncts % 4 == 0 || disjuncts % 4 == 3) return std::nullopt;
    const auto joined =
        std::ranges::find(code.disjunctions, instruction, &Disjunction::instruction);
    instruction = disjuncts % 4 == 2 ? joined->left : joined->right;
    // The next two bits are those of the i32.or before this one.
    if (is_or(instruction) && std::prev(joined)->instruction != instruction) return std::nullopt;
  }
  // A condition that is read from a local was computed elsewhere, so this line is not the test's.
  return code.metered[instruction].code == Opcode::local_get || joins_conditions(code, instruction)
             ? std::nullopt
             : std::optional(instruction);
}

}  // namespace

std::optional<PanicPath> panic_path(const std::vector<OpenCall>& open_calls) {
  if (open_calls.empty()) return std::nullopt;
  auto call = open_calls.end() - 1;
  // Functions that never return are the panic machinery, so look for the caller that chose to
  // panic.
  while (call != open_calls.begin() && std::ranges::none_of(call->path->code->ops, is_return))
    --call;
  const FunctionCode& code = *call->path->code;
  const auto op = static_cast<std::size_t>(call->op - code.ops.data());
  PanicPath found{call->path, code.offsets[op]};
  if (call->branch == nullptr) return found;
  const auto branch = static_cast<std::size_t>(call->branch - code.ops.data());
  found.branch = code.offsets[branch];
  const Sources sources = sources_in(code);
  // wasm-opt inlines a panic function as a bare trap, whose line may be that of any of its callers.
  found.is_shared =
      code.ops[op].code == Opcode::unreachable || has_other_ways_in(sources, op, branch);
  const std::size_t test = test_of(code, branch);
  const Opcode kind = code.ops[branch].code;
  // wasm-opt makes an `if` of a block and a branch, and gives it the line of the block's start.
  if (kind == Opcode::if_ || joins_conditions(code, test)) {
    const auto condition = true_condition(code, test, call->disjuncts);
    if (condition || kind == Opcode::if_)
      found.branch = code.metered[condition.value_or(test)].offset;
    found.is_ambiguous = !condition;
    found.is_shared = true;
  }
  if (kind == Opcode::br_table || (found.is_shared && !leads_to_a_return(code, sources, branch)))
    found.is_ambiguous = true;
  return found;
}

}  // namespace soroprof::wasm

#include "engine/replay/random_program.h"

#include <fmt/format.h>

#include <random>
#include <vector>

#include "support/wat.h"

namespace soroprof::test {
namespace {

// Each draw is a statement of its own: the order in which arguments are evaluated is not fixed.
class Writer {
 public:
  explicit Writer(std::uint32_t seed) : random_(seed) {}

  std::string program() {
    std::string text = "(module" + import_of("get_ledger_sequence") + import_of("vec_new") +
                       import_of("bytes_new_from_linear_memory") +
                       R"((memory (export "memory") 1 40) (data $text "some passive bytes")
        (global $steps (mut i32) (i32.const 0)) (global $seen (mut i32) (i32.const 7))
        (type $step (func (param i32) (result i32))) (table funcref (elem $g0 $g1 $g2)))";
    for (int index = 0; index < random_functions; ++index) text += function(index);
    return text + ")";
  }

 private:
  std::uint32_t below(std::uint32_t bound) { return static_cast<std::uint32_t>(random_() % bound); }

  std::string function(int index) {
    labels_ = {true};
    std::string locals;
    for (std::uint32_t count = 2 + below(20); count > 0; --count) locals += " i32";
    std::string text =
        fmt::format("(func $g{} (type $step) (local{}) (if {} (then (return (i32.const 1)))) ",
                    index, locals, out_of_steps);
    text += statements(4);
    text += value(2);
    return text +
           fmt::format(
               R"() (func (export "f{0}") (result i64) (drop (call $g{0} (i32.const {0}))) (i64.const 2)))",
               index);
  }

  std::string statements(int depth) {
    std::string text;
    for (std::uint32_t count = below(4) + (depth > 2 ? 2 : 0); count > 0; --count)
      text += statement(depth);
    return text;
  }

  std::string inside(bool yields, int depth) {
    labels_.push_back(yields);
    std::string text = statements(depth - 1);
    if (yields) text += value(depth - 1);
    labels_.pop_back();
    return text;
  }

  std::string arms(bool yields, int depth) {
    std::string text = value(depth - 1);
    text += " (then " + inside(yields, depth) + ")";
    if (yields || below(2) == 0) text += " (else " + inside(yields, depth) + ")";
    return text;
  }

  std::string loop(int depth) {
    labels_.push_back(false);
    std::string text =
        fmt::format("(block (loop (br_if 1 {}) ", out_of_steps) + inside(false, depth);
    labels_.push_back(false);
    text += "(br_if 0 " + value(1) + ")))";
    labels_.resize(labels_.size() - 2);
    return text;
  }

  // The label `depth` out, and a second one that takes the same values.
  std::string branch() {
    const auto depth = below(static_cast<std::uint32_t>(labels_.size()));
    const bool yields = labels_[labels_.size() - 1 - depth];
    const auto other = below(static_cast<std::uint32_t>(labels_.size()));
    const auto second = labels_[labels_.size() - 1 - other] == yields ? other : depth;
    const std::string carried = yields ? value(0) : "";
    const std::string choice = value(1);
    switch (below(6)) {
      case 0: return fmt::format("(br {} {})", depth, carried);
      case 1:
        return fmt::format("(br_table {0} {1} {0} {2} (i32.and {3} (i32.const 3)))", depth, second,
                           carried, choice);
      default:
        return fmt::format("(br_if {} {} {}){}", depth, carried, choice, yields ? " drop " : "");
    }
  }

  std::string bulk() {
    const std::uint32_t size = below(700);
    switch (below(4)) {
      case 0: return fmt::format("(memory.fill (i32.const 8) (local.get 0) (i32.const {}))", size);
      case 1:
        return fmt::format("(memory.copy (i32.const 8) (i32.const 100) (i32.const {}))", size);
      case 2:
        return fmt::format("(memory.init $text (i32.const 0) (i32.const 0) (i32.const {}))",
                           size % 18);
      default:
        return fmt::format("(drop (memory.grow (i32.const {})))",
                           size % 50 == 0 ? 70'000 : size % 9);
    }
  }

  std::string host_call() {
    switch (below(3)) {
      case 0: return "(drop (call $get_ledger_sequence))";
      case 1: return "(drop (call $vec_new))";
      default:
        return "(drop (call $bytes_new_from_linear_memory (i64.const 4) (i64.const 0x2000000004)))";
    }
  }

  std::string rare_end() {
    switch (below(30)) {
      case 0: return "(unreachable)";
      case 1: return "(drop (i32.div_u (i32.const 1) (i32.and (local.get 0) (i32.const 3))))";
      case 2: return "(drop (i32.load (i32.const -8)))";
      case 3:
      case 4:
      case 5: return "(return " + value(1) + ")";
      default: return "(nop)";
    }
  }

  std::string statement(int depth) {
    switch (depth <= 0 ? 4 + below(7) : below(11)) {
      case 0: return "(block " + inside(false, depth) + ")";
      case 1: return loop(depth);
      case 2:
      case 3: return "(if " + arms(false, depth) + ")";
      case 4: return branch();
      case 5: return "(global.set $seen " + value(depth) + ")";
      case 6: return "(i32.store8 (i32.const 16) " + value(depth) + ")";
      case 7: return bulk();
      case 8: return host_call();
      case 9: return rare_end();
      default: return "(local.set 1 " + value(depth) + ")";
    }
  }

  std::string value(int depth) {
    static constexpr const char* operators[] = {"add", "sub", "mul", "xor", "and", "lt_u", "rotl"};
    static constexpr const char* leaves[] = {
        "(local.get 0)", "(local.get 1)", "(global.get $seen)", "(global.get $steps)",
        "(i32.const 0)", "(i32.const 5)", "(memory.size)",      "(i32.load (i32.const 16))"};
    if (depth <= 0) return leaves[below(std::size(leaves))];
    std::string text;
    switch (below(9)) {
      case 0: return "(block (result i32) " + inside(true, depth) + ")";
      case 1: return "(if (result i32) " + arms(true, depth) + ")";
      case 2:
        text = fmt::format("(call $g{} ", below(random_functions));
        return text + value(depth - 1) + ")";
      case 3:
        return "(call_indirect (type $step) (local.get 0) (i32.rem_u " + value(depth - 1) +
               " (i32.const 3)))";
      case 4: return "(select (local.get 1) (i32.const 0) " + value(depth - 1) + ")";
      default: text = fmt::format("(i32.{} ", operators[below(std::size(operators))]);
    }
    text += value(depth - 1);
    return text + value(0) + ")";
  }

  static constexpr const char* out_of_steps =
      "(i32.gt_u (block (result i32) (global.set $steps (i32.add (global.get $steps) (i32.const "
      "1))) (global.get $steps)) (i32.const 150))";

  std::mt19937 random_;
  std::vector<bool> labels_;  // Whether a branch to each carries a value.
};

}  // namespace

std::string random_program(std::uint32_t seed) { return Writer(seed).program(); }

}  // namespace soroprof::test

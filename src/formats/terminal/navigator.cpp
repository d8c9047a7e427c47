#include "formats/terminal/navigator.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/text.h"

namespace soroprof::terminal {
namespace {

bool matches(const Steps& steps, std::size_t step, const std::string& wanted) {
  const CallTree& tree = steps.profile().tree;
  const std::string text =
      fmt::format("{}\n{}\n{}", steps.text_of(step), steps.frame_of(step).contract,
                  steps.profile().label(tree[steps[step].line].at));
  return lowercase(text).find(wanted) != std::string::npos;
}

}  // namespace

Navigator::Navigator(const Steps& steps, bool all_calls) : steps_(steps) { show(all_calls); }

bool Navigator::press(std::string_view key, std::size_t page) {
  message_.clear();
  if (key != "c") cost_rank_ = 0;
  if (typing_) {
    type(key);
    return true;
  }
  if (std::exchange(help_, false) || move(key, page)) return true;
  if (key == "?") help_ = true;
  if (key == "n" || key == "N") find(key == "n");
  if (key == "f") go_to_failure();
  if (key == "c") go_to_costliest();
  if (key == "/") {
    typing_ = true;
    query_.clear();
  }
  if (key == "a") {
    show(!all_calls_);
    message_ = all_calls_ ? "Every host call is shown." : "Calls on objects are hidden.";
  }
  return key != "q";
}

void Navigator::type(std::string_view key) {
  if (key == "enter" || key == "escape") typing_ = false;
  if (key == "enter") find(true);
  if (character_count(key) == 1) query_ += printable(key);
  if (key != "backspace") return;
  const std::size_t letters = character_count(query_);
  while (letters > 0 && character_count(query_) == letters) query_.pop_back();
}

bool Navigator::move(std::string_view key, std::size_t page) {
  const std::size_t last = shown_.size() - 1;
  if (key == "down" || key == "j" || key == "right") {
    row_ = std::min(row_ + 1, last);
  } else if (key == "up" || key == "k" || key == "left") {
    row_ -= std::min<std::size_t>(row_, 1);
  } else if (key == "page-down" || key == " ") {
    row_ = std::min(row_ + page, last);
  } else if (key == "page-up") {
    row_ -= std::min(row_, page);
  } else if (key == "home" || key == "g") {
    row_ = 0;
  } else if (key == "end" || key == "G") {
    row_ = last;
  } else if (key == "J" || key == "K") {
    step_over(key == "J");
  } else if (key == "u") {
    go_to(steps_[step()].parent);
  } else {
    return false;
  }
  return true;
}

void Navigator::show(bool all_calls) {
  const std::size_t current = step();
  all_calls_ = all_calls;
  shown_.clear();
  for (std::size_t each = 0; each < steps_.all().size(); ++each) {
    if (all_calls || !steps_[each].minor) shown_.push_back(each);
  }
  go_to(current);
}

void Navigator::go_to(std::size_t step) {
  while (steps_[step].minor && !all_calls_) step = steps_[step].parent;
  row_ = static_cast<std::size_t>(std::ranges::lower_bound(shown_, step) - shown_.begin());
}

void Navigator::step_over(bool forward) {
  const std::size_t depth = steps_[step()].depth;
  for (std::size_t row = row_; forward ? ++row < shown_.size() : row-- > 0;) {
    if (steps_[shown_[row]].depth > depth) continue;
    row_ = row;
    return;
  }
}

void Navigator::find(bool forward) {
  if (query_.empty()) {
    message_ = "Press / to search.";
    return;
  }
  const std::string wanted = lowercase(query_);
  std::vector<std::size_t> rows;
  for (std::size_t row = 0; row < shown_.size(); ++row) {
    if (matches(steps_, shown_[row], wanted)) rows.push_back(row);
  }
  if (rows.empty()) {
    message_ = fmt::format("Nothing matches '{}'.{}", query_,
                           all_calls_ ? "" : " Press a to show every host call.");
    return;
  }
  const auto next = forward ? std::ranges::upper_bound(rows, row_) - rows.begin()
                            : std::ranges::lower_bound(rows, row_) - rows.begin() - 1;
  const auto match = static_cast<std::size_t>(next + std::ssize(rows)) % rows.size();
  row_ = rows[match];
  message_ = fmt::format("Match {} of {} for '{}'.", match + 1, rows.size(), query_);
}

void Navigator::go_to_failure() {
  const auto failed = steps_.failure();
  if (!failed) {
    message_ = "Nothing failed.";
    return;
  }
  go_to(*failed);
  message_ = steps_[0].failed ? "Failed: " + steps_.profile().failure_reason()
                              : "This call failed, and its caller went on.";
}

void Navigator::go_to_costliest() {
  if (shown_.size() == 1) return;
  std::vector<std::uint64_t> own(steps_.all().size());
  for (const std::size_t each : shown_) {
    own[each] += steps_[each].cpu;
    if (each != 0) own[steps_[each].parent] -= steps_[each].cpu;
  }
  std::vector<std::size_t> ranked(shown_.begin() + 1, shown_.end());
  std::ranges::stable_sort(ranked, std::greater(), [&](std::size_t each) { return own[each]; });
  const std::size_t rank = cost_rank_++ % ranked.size();
  go_to(ranked[rank]);
  message_ = fmt::format("Costliest step {}: {} CPU instructions outside the steps beneath it.",
                         rank + 1, grouped(own[step()]));
}

}  // namespace soroprof::terminal

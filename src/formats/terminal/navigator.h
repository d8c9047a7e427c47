// Where the reader is in a run, and what each key does about it.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "formats/terminal/steps.h"

namespace soroprof::terminal {

class Navigator {
 public:
  Navigator(const Steps& steps, bool all_calls);

  // `key` is one character, or a name: up, down, left, right, page-up, page-down, home, end,
  // enter, escape, backspace. `page` is how many steps a screen holds. Returns false to quit.
  bool press(std::string_view key, std::size_t page);

  [[nodiscard]] const Steps& steps() const { return steps_; }
  [[nodiscard]] const std::vector<std::size_t>& shown() const { return shown_; }
  [[nodiscard]] std::size_t row() const { return row_; }
  [[nodiscard]] std::size_t step() const { return shown_[row_]; }
  [[nodiscard]] bool shows_help() const { return help_; }
  // The search being typed, or the answer to the last key; else empty.
  [[nodiscard]] std::string message() const { return typing_ ? "/" + query_ + "_" : message_; }

 private:
  void type(std::string_view key);
  bool move(std::string_view key, std::size_t page);
  void show(bool all_calls);
  // To that step, or to the nearest shown call around it.
  void go_to(std::size_t step);
  void step_over(bool forward);
  void find(bool forward);
  void go_to_failure();
  void go_to_costliest();

  const Steps& steps_;
  std::vector<std::size_t> shown_{0};
  std::size_t row_ = 0;
  bool all_calls_ = false;
  bool help_ = false;
  bool typing_ = false;
  std::size_t cost_rank_ = 0;  // How many times in a row the costliest step was asked for.
  std::string query_;
  std::string message_;
};

}  // namespace soroprof::terminal

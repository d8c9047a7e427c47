// A chart with two axes, as an SVG image in a light and a dark theme.
#pragma once

#include <functional>
#include <string>
#include <vector>

namespace soroprof {

// 1, 2 or 5 times a power of ten, which cuts the span into six parts or fewer.
double step_for(double span);

struct Axis {
  struct Tick {
    double value = 0;
    std::string label;
  };

  std::string title;
  double least = 0;
  double most = 1;
  std::vector<Tick> ticks;
};

// It starts and ends on a round number, at least `room` steps outside `least` and `most`.
Axis rounded_axis(std::string title, double least, double most, double room,
                  const std::function<std::string(double)>& label_of_tick);

struct Chart {
  static constexpr double top = 84;
  static constexpr double bottom = 404;

  double left = 0;
  double right = 0;  // The image is 900 wide, and labels go in what is left of it.
  Axis across;
  Axis up;

  // Where a value is drawn.
  [[nodiscard]] double x(double value) const;
  [[nodiscard]] double y(double value) const;
  // A point that shows `tooltip` when the pointer is on it.
  [[nodiscard]] std::string dot(double value_across, double value_up,
                                const std::string& tooltip) const;
  // `drawing` is markup, which goes on top of the axes.
  [[nodiscard]] std::string svg(const std::string& title, const std::string& subtitle,
                                const std::string& drawing) const;
};

// Gives the dots, polylines and text of `markup` one of five colours. The third is green.
std::string in_color(std::size_t color, const std::string& markup);

}  // namespace soroprof

#include "model/timeline.h"

#include <utility>

namespace soroprof {

void Timeline::add(const TimelinePoint& point) {
  points.push_back(point);
  while (points.size() > max_points) {
    step *= 2;
    for (const TimelinePoint& earlier : std::exchange(points, {})) {
      if (earlier.cpu >= due()) points.push_back(earlier);
    }
  }
}

}  // namespace soroprof

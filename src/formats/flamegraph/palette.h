// The colours of frames, the same in the page and in the image.
// Contracts are warm and the host is cool. Magenta is left for search matches.
#pragma once

#include <string>
#include <vector>

#include "model/profile.h"

namespace soroprof {

struct Swatch {
  std::string label;
  std::string contract;  // Empty for a kind of host work.
  std::string color;
};

struct Palette {
  std::vector<std::string> colors;    // By frame. Dark text can be read on each, in either theme.
  std::vector<std::size_t> swatches;  // By frame: its place in the legend.
  std::vector<Swatch> legend;         // The contracts, then the kinds of host work that occur.
};

Palette palette_for(const Profile& profile);

}  // namespace soroprof

#include "report/palette.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

namespace soroprof {
namespace {

// They differ in lightness as well as hue, for readers who cannot tell the hues apart.
constexpr std::array<std::uint32_t, 7> contract_colors = {0xf59a4b, 0xf2d04e, 0xee7d6d, 0xcfa57c,
                                                          0xf5b3c0, 0xd1a01f, 0xe0c9a0};

struct HostColor {
  const char* label;
  std::uint32_t color;
};

// By Category.
constexpr std::array<HostColor, category_names.size()> host_colors = {{
    {"guest code", 0xf59a4b},
    {"storage", 0x6aa8f0},
    {"crypto", 0xb39ceb},
    {"auth", 0x4fc4b7},
    {"objects", 0x9bd38a},
    {"events", 0x5fb878},
    {"calls", 0x93dcef},
    {"ledger info", 0xc3e6d5},
    {"entries", 0xb4d2f7},
    {"VM", 0xbdc0e0},
    {"linear memory", 0x9299cf},
    {"set-up", 0xd0d3da},
    {"not placed", 0x9a9a9a},
}};

// `white` is how many hundredths of the way to white it is moved.
std::string css(std::uint32_t color, std::uint32_t white = 0) {
  std::string text = "#";
  for (const int shift : {16, 8, 0}) {
    const std::uint32_t channel = (color >> shift) & 0xff;
    text += fmt::format("{:02x}", channel + (255 - channel) * white / 100);
  }
  return text;
}

std::uint32_t tint_of(const Frame& frame) {
  if (frame.kind == FrameKind::contract) return 0;
  if (frame.library) return 62;
  return frame.kind == FrameKind::inlined ? 38 : 24;
}

}  // namespace

Palette palette_for(const CallTree& tree) {
  Palette palette;
  std::map<std::string, std::uint32_t> contracts;
  std::set<Category> categories;
  for (const Node& node : tree.nodes()) {
    const Frame& frame = tree[node.frame];
    if (frame.category != Category::guest) categories.insert(frame.category);
    if (frame.kind != FrameKind::contract) continue;
    const std::uint32_t color = contract_colors.at(contracts.size() % contract_colors.size());
    if (contracts.emplace(frame.contract, color).second) {
      palette.legend.push_back(
          {frame.name.substr(0, frame.name.rfind("::")), frame.contract, css(color)});
    }
  }
  for (const Category category : categories) {
    const HostColor& host = host_colors.at(index_of(category));
    palette.legend.push_back({host.label, "", css(host.color)});
  }
  for (const Frame& frame : tree.frames()) {
    const auto contract = contracts.find(frame.contract);
    palette.colors.push_back(frame.category == Category::guest && contract != contracts.end()
                                 ? css(contract->second, tint_of(frame))
                                 : css(host_colors.at(index_of(frame.category)).color));
  }
  return palette;
}

}  // namespace soroprof

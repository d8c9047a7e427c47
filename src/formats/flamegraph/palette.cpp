#include "formats/flamegraph/palette.h"

#include <fmt/format.h>

#include <array>
#include <map>

namespace soroprof {
namespace {

// The hosts' colours differ from each other and from every contract's under each of the three kinds
// of colour blindness, and so do the first four contracts'. A test holds them to that.
constexpr std::array<std::uint32_t, 6> contract_colors = {0xf5943f, 0xf5d547, 0xe8705a,
                                                          0xfbbd8a, 0xc79a1e, 0xb98a5e};

struct HostColor {
  const char* label;
  std::uint32_t color;
};

// By Category.
constexpr std::array<HostColor, category_names.size()> host_colors = {{
    {"guest code", 0xf5943f},
    {"storage", 0x4396f0},
    {"crypto", 0xc89ef5},
    {"auth", 0x22b0b8},
    {"objects", 0x80c0bc},
    {"events", 0x519985},
    {"calls", 0x83d7fc},
    {"ledger info", 0xd8eee7},
    {"entries", 0xc0e6ff},
    {"VM", 0xb6b0db},
    {"linear memory", 0x8390ce},
    {"set-up", 0xcfd2de},
    {"not placed", 0x848c9b},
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
  if (frame.library) return 55;
  return frame.kind == FrameKind::inlined ? 38 : 24;
}

}  // namespace

Palette palette_for(const Profile& profile) {
  const CallTree& tree = profile.tree;
  Palette palette;
  std::vector<std::uint32_t> colors;  // By swatch.
  const auto add_swatch = [&](std::string label, std::string contract, std::uint32_t color) {
    palette.legend.push_back({std::move(label), std::move(contract), css(color)});
    colors.push_back(color);
    return colors.size() - 1;
  };
  std::map<std::string, std::size_t> contracts;
  for (const Node& node : tree.nodes()) {
    const Frame& frame = tree[node.frame];
    if (frame.kind != FrameKind::contract || contracts.contains(frame.contract)) continue;
    const std::uint32_t color = contract_colors.at(contracts.size() % contract_colors.size());
    contracts[frame.contract] =
        add_swatch(profile.labels.contract(frame.contract), frame.contract, color);
  }
  const auto is_contract_code = [&](const Frame& frame) {
    return frame.category == Category::guest && contracts.contains(frame.contract);
  };
  std::map<Category, std::size_t> categories;
  for (const Node& node : tree.nodes()) {
    if (!is_contract_code(tree[node.frame])) categories[tree[node.frame].category];
  }
  for (auto& [category, swatch] : categories) {
    const HostColor& host = host_colors.at(index_of(category));
    swatch = add_swatch(host.label, "", host.color);
  }
  for (const Frame& frame : tree.frames()) {
    // A frame that no node uses may have no swatch, and is never drawn.
    const std::size_t swatch =
        is_contract_code(frame) ? contracts[frame.contract] : categories[frame.category];
    palette.swatches.push_back(swatch);
    palette.colors.push_back(css(colors[swatch], is_contract_code(frame) ? tint_of(frame) : 0));
  }
  return palette;
}

}  // namespace soroprof

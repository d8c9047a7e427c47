// Colours are checked by WCAG's contrast, and by CIE76 distance under Machado, Oliveira and
// Fernandes's (2009) model of each kind of colour blindness at full severity.
#include "formats/flamegraph/palette.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace soroprof {
namespace {

using Vector = std::array<double, 3>;
using Matrix = std::array<Vector, 3>;

constexpr std::array<Matrix, 4> visions = {{
    {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}},
    {{{0.152286, 1.052583, -0.204868},
      {0.114503, 0.786281, 0.099216},
      {-0.003882, -0.048116, 1.051998}}},
    {{{0.367322, 0.860646, -0.227968},
      {0.280085, 0.672501, 0.047413},
      {-0.011820, 0.042940, 0.968881}}},
    {{{1.255528, -0.076749, -0.178779},
      {-0.078411, 0.930809, 0.147602},
      {0.004733, 0.691367, 0.303900}}},
}};
// Each row is divided by that of white.
constexpr Matrix to_xyz = {{{0.4124 / 0.9505, 0.3576 / 0.9505, 0.1805 / 0.9505},
                            {0.2126, 0.7152, 0.0722},
                            {0.0193 / 1.089, 0.1192 / 1.089, 0.9505 / 1.089}}};

Vector linear(const std::string& color) {
  Vector channels{};
  for (std::size_t at = 0; at < 3; ++at) {
    const double value = std::stoi(color.substr(1 + 2 * at, 2), nullptr, 16) / 255.0;
    channels.at(at) = value <= 0.04045 ? value / 12.92 : std::pow((value + 0.055) / 1.055, 2.4);
  }
  return channels;
}

Vector times(const Matrix& matrix, const Vector& vector) {
  Vector product{};
  for (std::size_t row = 0; row < 3; ++row) {
    const auto& [a, b, c] = matrix.at(row);
    product.at(row) = std::clamp(a * vector[0] + b * vector[1] + c * vector[2], 0.0, 1.0);
  }
  return product;
}

Vector lab(const std::string& color, const Matrix& vision) {
  const auto [x, y, z] = times(to_xyz, times(vision, linear(color)));
  return {116 * std::cbrt(y) - 16, 500 * (std::cbrt(x) - std::cbrt(y)),
          200 * (std::cbrt(y) - std::cbrt(z))};
}

double least_distance(const std::string& first, const std::string& second) {
  double least = 1000;
  for (const Matrix& vision : visions) {
    const Vector a = lab(first, vision);
    const Vector b = lab(second, vision);
    least = std::min(least, std::hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]));
  }
  return least;
}

// Every kind of host work, and each shade of `contracts` contracts.
CallTree tree_with(int contracts) {
  CallTree tree;
  for (std::size_t category = 1; category < category_names.size(); ++category)
    tree.enter(NodeId::root, {.category = static_cast<Category>(category)});
  for (int contract = 0; contract < contracts; ++contract) {
    Frame frame{.category = Category::guest, .contract = std::to_string(contract)};
    for (const FrameKind kind : {FrameKind::contract, FrameKind::wasm, FrameKind::inlined}) {
      frame.kind = kind;
      tree.enter(NodeId::root, frame);
    }
    frame.library = true;
    tree.enter(NodeId::root, frame);
  }
  return tree;
}

// Some four times the least difference that can be noticed.
constexpr double plainly_different = 9;

TEST(Palette, TheLegendIsDistinctForColourBlindReaders) {
  const std::vector<Swatch> legend = palette_for({{.tree = tree_with(4)}}).legend;
  ASSERT_EQ(legend.size(), 16);
  for (std::size_t first = 0; first < legend.size(); ++first) {
    for (std::size_t second = 0; second < first; ++second) {
      EXPECT_GT(least_distance(legend[first].color, legend[second].color), plainly_different)
          << legend[first].color << " and " << legend[second].color;
    }
  }
}

TEST(Palette, NoShadeOfAContractPassesForTheHost) {
  const Palette palette = palette_for({{.tree = tree_with(6)}});
  for (std::size_t frame = 0; frame < palette.colors.size(); ++frame) {
    if (palette.legend[palette.swatches[frame]].contract.empty()) continue;
    for (const Swatch& host : palette.legend) {
      if (!host.contract.empty()) continue;
      EXPECT_GT(least_distance(palette.colors[frame], host.color), plainly_different) << host.label;
    }
  }
}

TEST(Palette, LabelsCanBeReadOnEveryColour) {
  const auto luminance = [](const std::string& color) {
    return times(to_xyz, linear(color))[1] + 0.05;
  };
  for (const std::string& color : palette_for({{.tree = tree_with(6)}}).colors)
    EXPECT_GE(luminance(color) / luminance("#11111b"), 4.5) << color;
}

}  // namespace
}  // namespace soroprof

// What the full-screen viewer shows, laid out for a size.
#pragma once

#include <cstddef>
#include <vector>

#include "formats/terminal/navigator.h"
#include "formats/terminal/styled_text.h"
#include "model/listings.h"

namespace soroprof::terminal {

struct Area {
  std::size_t top = 0;
  std::size_t left = 0;
  std::size_t rows = 0;
  std::size_t columns = 0;
};

// Lines that do not fit its area are cut.
struct Pane {
  Area area;
  std::vector<Line> lines;
};

class Screen {
 public:
  explicit Screen(std::vector<SourceListing> sources) : sources_(std::move(sources)) {}

  std::vector<Pane> lay_out(const Navigator& navigator, std::size_t rows, std::size_t columns);
  // How many steps the last layout had room for.
  [[nodiscard]] std::size_t page() const { return page_; }

 private:
  Pane tree_pane(const Navigator& navigator, Area area);

  std::vector<SourceListing> sources_;
  std::size_t first_row_ = 0;
  std::size_t page_ = 1;
};

}  // namespace soroprof::terminal

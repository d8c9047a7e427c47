// zstd does the real work. This lays the calls out so that it finds much to repeat: the calls of a
// loop in the order in which they were made, each kind of thing apart from the others, and each
// figure as its change since the last figure of the same row.
#include "formats/baseline/packed_calls.h"

#include <algorithm>

#include "base/byte_reader.h"
#include "base/compression.h"
#include "base/crypto.h"
#include "base/text.h"
#include "formats/baseline/baseline_fields.h"
#include "model/call_name.h"

namespace soroprof {
namespace {

constexpr std::size_t checksum_size = 8;
constexpr int zstd_level = 17;

namespace part {
enum : std::uint8_t { rows, layouts, names, uses, figures, results, keys, inputs, count };
}

// Small numbers of either sign stay small: 0, -1, 1, -2 become 0, 1, 2, 3.
std::uint64_t zigzag(std::uint64_t number) { return (number << 1) ^ (0 - (number >> 63)); }
std::uint64_t unzigzag(std::uint64_t number) { return (number >> 1) ^ (0 - (number & 1)); }

// The figure that each resource and each row had when it last came up.
class LastFigures {
 public:
  // In the order of the numbers of Figures.
  std::vector<std::uint64_t*> of(const Layout& layout) {
    std::vector<std::uint64_t*> places =
        mapped(layout.resources, [&](Resource resource) { return &resources_[resource]; });
    for (const std::size_t row : layout.rows) {
      for (std::uint64_t& figure : rows_[row]) places.push_back(&figure);
    }
    return places;
  }

 private:
  std::map<Resource, std::uint64_t> resources_;
  std::map<std::size_t, std::array<std::uint64_t, 3>> rows_;
};

// Rows, layouts and figures are numbered as they first come up, so that the bytes do not depend on
// the order in which the store got them.
class Packer {
 public:
  explicit Packer(const CostStore& store) : store_(store) {}

  void add(const CallName& name, const BaselineCall& call) {
    const bool goes_on = name.stem == last_name_.stem && name.number == last_name_.number + 1;
    parts_[part::names] += goes_on ? leb128(0) : leb128(name.number) + sized(name.stem);
    last_name_ = name;
    const auto [known, is_new] = figures_.try_emplace(call.costs.figures, figures_.size() + 1);
    parts_[part::uses] +=
        leb128((is_new ? 0 : 2 * known->second) + (call.is_of_earlier_wasm ? 1 : 0));
    if (is_new) add_figures(CostStore::figures_of(call.costs));
    parts_[part::results] += sized(call.costs.result);
    parts_[part::keys] += sized(call.costs.keys);
    parts_[part::inputs] += sized(call.inputs);
  }

  [[nodiscard]] Bytes bytes() const {
    Bytes all;
    for (const Bytes& each : parts_) all += sized(zstd(each, zstd_level));
    return sha256(all).substr(0, checksum_size) + all;
  }

 private:
  void add_figures(const Figures& now) {
    const Layout& layout = store_.layouts.items[now.layout];
    const auto [known, is_new] = layouts_.try_emplace(now.layout, layouts_.size());
    if (is_new) add_layout(layout);
    parts_[part::figures] += leb128(known->second);
    const std::vector<std::uint64_t*> last = last_.of(layout);
    for (std::size_t i = 0; i < last.size(); ++i)
      parts_[part::figures] +=
          leb128(zigzag(now.numbers[i] - std::exchange(*last[i], now.numbers[i])));
  }

  void add_layout(const Layout& layout) {
    const CostSummary& head = layout.head;
    Bytes& out = parts_[part::layouts];
    out += sized(head.entry_point) + leb128(head.protocol) + sized(head.settings) +
           sized(head.auth) + sized(name_of(head.status)) + leb128(head.fee_per_10k_instructions);
    out += leb128(head.doubts.size());
    for (const std::string& doubt : head.doubts) out += sized(doubt);
    out += leb128(layout.resources.size());
    for (const Resource resource : layout.resources) out += sized(name_of(resource));
    out += leb128(layout.rows.size());
    for (const std::size_t row : layout.rows) {
      const auto [known, is_new] = rows_.try_emplace(row, rows_.size());
      if (is_new) add_row(store_.rows.items[row]);
      out += leb128(known->second);
    }
  }

  void add_row(const RowName& name) {
    const CostRow& row = name.row;
    parts_[part::rows] += sized(baseline_sections[name.section].tag) + sized(row.contract.name) +
                          sized(row.contract.qualifier) + sized(row.file) + sized(row.name) +
                          leb128(zigzag(static_cast<std::uint64_t>(row.offset))) +
                          sized(row.callees);
  }

  const CostStore& store_;
  std::array<Bytes, part::count> parts_;
  std::map<std::size_t, std::size_t> rows_;
  std::map<std::size_t, std::size_t> layouts_;
  std::map<const Bytes*, std::size_t> figures_;  // From 1, since 0 says that they are new.
  LastFigures last_;
  CallName last_name_;
};

std::string text_from(ByteReader& reader) { return printable(reader.sized()); }

template <typename Item>
const Item& numbered(const std::vector<Item>& items, std::uint64_t number) {
  if (number >= items.size()) throw Malformed("it refers to something that it does not hold");
  return items[number];
}

class Unpacker {
 public:
  Unpacker(ByteView packed, Baseline& baseline) : baseline_(baseline) {
    ByteReader whole(packed);
    const ByteView checksum = whole.take(checksum_size);
    if (!sha256(whole.rest()).starts_with(checksum))
      throw Malformed("its calls have been changed since they were saved");
    for (Bytes& each : parts_) readers_.emplace_back(each = decompressed(Bytes(whole.sized())));
  }

  void read() && {
    while (!readers_[part::rows].done())
      rows_.push_back(baseline_.store.rows(next_row(readers_[part::rows])));
    while (!readers_[part::layouts].done()) add_layout(readers_[part::layouts]);
    while (!readers_[part::names].done()) add_call();
  }

 private:
  static RowName next_row(ByteReader& reader) {
    const auto* section =
        std::ranges::find(baseline_sections, reader.sized(), &BaselineSection::tag);
    if (section == std::end(baseline_sections)) throw Malformed("a row is of an unknown kind");
    return {static_cast<std::size_t>(section - baseline_sections),
            as_read(section->tag, {.contract = {text_from(reader), text_from(reader)},
                                   .file = text_from(reader),
                                   .name = text_from(reader),
                                   .offset = static_cast<std::int64_t>(unzigzag(reader.leb128())),
                                   .callees = text_from(reader)})};
  }

  void add_layout(ByteReader& reader) {
    const std::string function = text_from(reader);
    Layout layout{{.call = function,
                   .entry_point = function,
                   .protocol = reader.leb128_32(),
                   .settings = text_from(reader),
                   .auth = text_from(reader),
                   .status = enum_named<Status>(status_names, reader.sized()),
                   .fee_per_10k_instructions = reader.leb128_32()}};
    for (auto left = reader.count(); left > 0; --left)
      layout.head.doubts.push_back(text_from(reader));
    for (auto left = reader.count(); left > 0; --left)
      layout.resources.push_back(resource_named(reader.sized()));
    // The rows keep the file's numbers here, since two of them may be one row of the store.
    Layout stored = layout;
    for (auto left = reader.count(); left > 0; --left)
      stored.rows.push_back(numbered(rows_, layout.rows.emplace_back(reader.leb128())));
    const auto is_phase = [&](std::size_t row) {
      return baseline_.store.rows.items[row].section == 0;
    };
    if (std::ranges::count_if(stored.rows, is_phase) != phase_count)
      throw Malformed("a call lacks its phases");
    layouts_.emplace_back(std::move(layout), baseline_.store.layouts(stored));
  }

  const Bytes* next_figures(ByteReader& reader) {
    const auto& [layout, index] = numbered(layouts_, reader.leb128());
    return baseline_.store.add(Figures{index, mapped(last_.of(layout), [&](std::uint64_t* last) {
                                         *last += unzigzag(reader.leb128());
                                         if (*last > largest_figure)
                                           throw Malformed("a figure is too large");
                                         return *last;
                                       })});
  }

  void add_call() {
    const std::uint64_t number = readers_[part::names].leb128();
    name_ = number == 0 ? CallName{name_.stem, name_.number + 1}
                        : CallName{text_from(readers_[part::names]), number};
    const std::uint64_t use = readers_[part::uses].leb128();
    if (use / 2 == 0) figures_.push_back(next_figures(readers_[part::figures]));
    const std::vector<std::string> key_names = split(readers_[part::keys].sized(), '\t');
    baseline_.calls[name_.name()] = {
        {use / 2 == 0 ? figures_.back() : numbered(figures_, (use / 2) - 1),
         text_from(readers_[part::results]), joined(mapped(key_names, printable), "\t")},
        Bytes(readers_[part::inputs].sized()),
        use % 2 == 1};
  }

  Baseline& baseline_;
  std::array<Bytes, part::count> parts_;
  std::vector<ByteReader> readers_;
  std::vector<std::size_t> rows_;                        // Their indices in the store.
  std::vector<std::pair<Layout, std::size_t>> layouts_;  // Each with its index in the store.
  std::vector<const Bytes*> figures_;
  LastFigures last_;
  CallName name_;
};

}  // namespace

Bytes packed_calls(const Baseline& baseline) {
  std::map<CallName, const BaselineCall*> in_order;
  for (const auto& [name, call] : baseline.calls) in_order.emplace(CallName::of(name), &call);
  Packer packer(baseline.store);
  for (const auto& [name, call] : in_order) packer.add(name, *call);
  return packer.bytes();
}

void unpack_calls(ByteView packed, Baseline& baseline) { Unpacker(packed, baseline).read(); }

}  // namespace soroprof

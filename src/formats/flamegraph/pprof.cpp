// pprof's profile.proto, gzipped. Every metric is a sample type, and the chosen one is the default.
#include <fmt/format.h>
#include <protozero/pbf_writer.hpp>

#include <algorithm>
#include <map>

#include "base/compression.h"
#include "base/text.h"
#include "formats/flamegraph/formats.h"

namespace soroprof {
namespace {

using protozero::pbf_writer;

// The field numbers of the Profile message.
enum Field : protozero::pbf_tag_type {
  sample_type = 1,
  sample = 2,
  mapping = 3,
  location = 4,
  function = 5,
  string_table = 6,
  time_nanos = 9,
  period_type = 11,
  period = 12,
  comment = 13,
  default_sample_type = 14,
};

// Each mapping gets this much of the address space: more than any module's code.
constexpr std::uint64_t mapping_size = std::uint64_t{1} << 32;

class PprofWriter {
 public:
  explicit PprofWriter(const Profile& profile) : profile_(profile), tree_(profile.tree) {
    text("");
    mapping_id("");
  }

  Bytes write(const Metric& chosen, bool is_for_pyroscope, std::uint32_t past_close = 0) && {
    for (const Metric& metric : all_metrics())
      add(sample_type,
          {text(replaced(metric.name, "-", is_for_pyroscope ? "_" : "-")), text(metric.unit)});
    if (is_for_pyroscope) {
      add(period_type, {text(chosen.name), text(chosen.unit)});
      out_.add_uint64(period, 1);
    }
    for (const NodeId id : tree_.ids()) add_sample(id, !is_for_pyroscope);
    const RunInfo& run = profile_.run;
    for (const std::string& line : comments()) out_.add_uint64(comment, text(line));
    constexpr std::uint64_t nanoseconds = 1'000'000'000;
    if (run.close_time < INT64_MAX / nanoseconds)
      out_.add_uint64(time_nanos, run.close_time * nanoseconds + past_close);
    out_.add_uint64(default_sample_type, text(chosen.name));
    for (const std::string& string : strings_.items) out_.add_string(string_table, string);
    return std::move(bytes_);
  }

 private:
  [[nodiscard]] std::vector<std::string> comments() const {
    const RunInfo& run = profile_.run;
    std::vector<std::string> lines{"call: " + run.call};
    if (!run.transaction.empty()) lines.push_back("transaction: " + run.transaction);
    if (!run.network.empty()) lines.push_back("network: " + run.network);
    if (run.protocol != 0) {
      lines.push_back(fmt::format("ledger: {}, protocol {}, closed {}", run.ledger, run.protocol,
                                  utc_time(run.close_time)));
    }
    lines.push_back(
        fmt::format("fidelity: {}{}", name_of(run.fidelity), run.cut_short ? ", cut short" : ""));
    return lines;
  }

  // A message whose fields are all numbers, numbered from 1.
  static void add_numbers(pbf_writer& parent, protozero::pbf_tag_type field,
                          const std::vector<std::uint64_t>& numbers) {
    pbf_writer message(parent, field);
    protozero::pbf_tag_type tag = 0;
    for (const std::uint64_t number : numbers) message.add_uint64(++tag, number);
  }

  void add(Field field, const std::vector<std::uint64_t>& numbers) {
    add_numbers(out_, field, numbers);
  }

  std::uint64_t text(std::string_view string) { return strings_(std::string(string)); }

  // The host's own frames are in the mapping with no hash.
  std::uint64_t mapping_id(const std::string& wasm) {
    const auto [place, added] = mapping_ids_.try_emplace(wasm, mapping_ids_.size() + 1);
    const std::uint64_t id = place->second;
    if (added) {
      // The four flags say that it needs no symbolizing.
      add(mapping, {id, id * mapping_size, (id + 1) * mapping_size, 0,
                    text(wasm.empty() ? "soroban-host" : wasm + ".wasm"), text(wasm), 1, 1, 1, 1});
    }
    return id;
  }

  std::uint64_t function_id(NodeId id) {
    const Frame& frame = tree_.frame_of(id);
    const SourceFile& file = tree_[id].at.line != 0 ? tree_[tree_[id].at.file] : frame.file;
    // pprof merges functions that have one name, so an ambiguous name gets its contract's in front.
    std::string name = profile_.labels.name(frame);
    if (frame.is_nameless() || (profile_.labels.files.contains(file) && name == frame.bare_name()))
      name = profile_.labels.contract(frame.contract) + "::" + name;
    const auto [place, added] = function_ids_.try_emplace({name, file}, function_ids_.size() + 1);
    // With no system name, pprof does not try to demangle ours.
    if (added)
      add(function,
          {place->second, text(name), 0, text(file.path), file == frame.file ? frame.line : 0});
    return place->second;
  }

  // One location holds a Wasm function and those inlined into it. Returns it and its caller's node.
  std::pair<std::uint64_t, NodeId> location_id(NodeId id) {
    if (const auto known = locations_.find(id); known != locations_.end()) return known->second;
    const Node& leaf = tree_[id];
    const Frame& frame = tree_[leaf.frame];
    const std::uint64_t in_mapping = mapping_id(frame.is_guest_code() ? frame.wasm : "");
    std::vector<std::uint64_t> fields{
        in_mapping, in_mapping * mapping_size + (leaf.code.empty() ? 0 : leaf.code[0].offset)};
    NodeId outer = id;
    for (;; outer = tree_[outer].parent) {
      fields.insert(fields.end(), {function_id(outer), tree_[outer].at.line});
      if (tree_.frame_of(outer).kind != FrameKind::inlined) break;
    }
    const auto [place, added] = location_ids_.try_emplace(fields, location_ids_.size() + 1);
    if (added) {
      pbf_writer message(out_, location);
      message.add_uint64(1, place->second);
      message.add_uint64(2, fields[0]);
      message.add_uint64(3, fields[1]);
      for (std::size_t at = 2; at < fields.size(); at += 2)
        add_numbers(message, 4, {fields[at], fields[at + 1]});
    }
    return locations_[id] = {place->second, tree_[outer].parent};
  }

  void add_sample(NodeId id, bool has_labels) {
    const std::vector<std::uint64_t> values = mapped(
        all_metrics(), [&](const Metric& metric) { return metric.own(profile_, tree_[id]); });
    if (std::ranges::max(values) == 0) return;
    std::vector<std::uint64_t> stack;
    for (NodeId node = id;;) {
      const auto [in_location, caller] = location_id(node);
      stack.push_back(in_location);
      if (node == NodeId::root) break;
      node = caller;
    }
    pbf_writer message(out_, sample);
    message.add_packed_uint64(1, stack.begin(), stack.end());
    message.add_packed_uint64(2, values.begin(), values.end());
    if (!has_labels) return;
    const Frame& frame = tree_.frame_of(id);
    const std::pair<std::string_view, std::string> labels[] = {
        {"contract", frame.contract},
        {"key", profile_.labels.key(frame)},
        {"category", std::string(name_of(frame.category))}};
    for (const auto& [key, value] : labels) {
      if (!value.empty()) add_numbers(message, 3, {text(key), text(value)});
    }
  }

  const Profile& profile_;
  const CallTree& tree_;
  Bytes bytes_;
  pbf_writer out_{bytes_};
  Interner<std::string> strings_;
  std::map<std::string, std::uint64_t> mapping_ids_;
  std::map<std::pair<std::string, SourceFile>, std::uint64_t> function_ids_;
  std::map<std::vector<std::uint64_t>, std::uint64_t> location_ids_;
  std::map<NodeId, std::pair<std::uint64_t, NodeId>> locations_;
};

}  // namespace

std::string to_pprof(const Profile& profile, const Metric& metric) {
  return gzip(PprofWriter(profile).write(metric, false));
}

std::string to_pyroscope_pprof(const Profile& profile, std::uint32_t nanoseconds) {
  return gzip(PprofWriter(profile).write(cpu_metric(), true, nanoseconds));
}

}  // namespace soroprof

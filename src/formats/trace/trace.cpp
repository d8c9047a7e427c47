#include "formats/trace/trace.h"

#include <fmt/format.h>

#include "base/archive.h"
#include "base/compression.h"
#include "engine/host/call_summary.h"
#include "engine/host/keys.h"
#include "engine/profiler/naming.h"
#include "engine/symbols/local_paths.h"
#include "formats/trace/fields.h"
#include "formats/trace/labelled_frames.h"

namespace soroprof {
namespace {

constexpr const char* format_name = "soroprof-trace";
constexpr std::uint64_t format_version = 2;

// The call as the file lays it out.
struct TraceFile {
  CallInput input;
  std::optional<Invocation> invocation;
  RawProfile profile;

  struct Tree {
    Json frames;  // Their fields depend on the version.
    std::vector<Node> nodes;
  } tree;

  // The run's report has these only as text. The earliest traces of version 1 lack them.
  struct Inputs {
    std::vector<Guess> guessed;
    std::vector<Bytes> missing;
    std::size_t notes = 0;  // How many of the report's notes are the input's.
  };
  std::optional<Inputs> inputs;
};

void fields(auto& io, TraceFile::Tree& tree) { io("frames", tree.frames, "nodes", tree.nodes); }

void fields(auto& io, TraceFile::Inputs& inputs) {
  io("guessed", inputs.guessed);
  io.bytes("missing", inputs.missing);
  io("notes", inputs.notes);
}

void fields(auto& io, TraceFile& file) {
  RawProfile& profile = file.profile;
  io("run", profile.run);
  io.maybe("alteration", file.input.alteration);
  io("chain", file.input.chain);
  io.bytes("envelope", file.input.envelope);
  io("invocation", file.invocation);
  io.maybe("inputs", file.inputs);
  io.maybe("from_snapshot", file.input.is_from_snapshot);
  io.maybe("account_names", file.input.account_names);
  io("contract_names", file.input.names, "symbols", file.input.symbols, "cost_types",
     profile.cost_types, "cpu_per_fuel", profile.cpu_per_fuel, "tree", file.tree, "timeline",
     profile.timeline, "failure", profile.failure, "bill", profile.bill, "evidence",
     profile.evidence);
}

// It leaves out the nodes, which trace_to_text writes one at a time.
TraceFile file_of(const ProfiledCall& call) {
  TraceFile file{.input = call.input.value_or(CallInput{.names = call.profile.names}),
                 .profile = call.profile};
  file.profile.tree = {};
  for (auto& [wasm, table] : file.input.symbols) table = without_local_paths(std::move(table));
  if (call.input) {
    file.invocation = file.input.invocation;
    file.inputs = {file.input.guessed, file.input.missing, file.input.notes.size()};
  }
  file.tree.frames = ArchiveWriter::write(call.profile.tree.frames());
  return file;
}

CallTree tree_of(const std::vector<Frame>& frames, const std::vector<Node>& nodes) {
  CallTree tree;
  for (std::size_t index = 0; index < nodes.size(); ++index) {
    Node node = nodes[index];
    if (index_of(node.frame) >= frames.size() || (index > 0 && index_of(node.parent) >= index)) {
      throw Malformed("a node of its tree has no frame or no parent");
    }
    node.frame = tree.intern(frames[index_of(node.frame)]);
    const NodeId id = index == 0 ? NodeId::root : tree.enter(node);
    if (index_of(id) != index || !(static_cast<Edge&>(tree[id]) == node)) {
      throw Malformed("its tree has a node twice, or no root");
    }
    for (const InstructionCost& instruction : node.code) node.fuel += instruction.fuel;
    tree[id] = std::move(node);
  }
  return tree;
}

// The bill has a record for each key of the footprint, in the same order.
void take_keys_from_footprint(TraceFile& file) {
  std::vector<KeyRecord>& records = file.profile.bill.keys;
  if (!records.empty() && (!file.invocation || records.size() != file.invocation->footprint.size()))
    throw Malformed("its bill does not have the keys of its footprint");
  for (std::size_t i = 0; i < records.size(); ++i) {
    records[i].key = storage_key_of(file.invocation->footprint[i].key);
    records[i].restored = file.invocation->footprint[i].restored;
  }
}

ProfiledCall call_of(const Json& json, std::uint64_t version) {
  TraceFile file;
  ArchiveReader::read(json, file);
  RawProfile& profile = file.profile;
  CallInput& input = file.input;
  const RunInfo& run = profile.run;
  take_keys_from_footprint(file);
  std::vector<Frame> frames;
  if (version == 1) {
    frames = frames_of_version_1(json, profile.bill.keys);
  } else {
    ArchiveReader::read(file.tree.frames, frames);
  }
  for (const Frame& frame : frames) {
    if (!file.invocation && frame.kind == FrameKind::contract)
      input.names.emplace(frame.contract, frame.contract);
  }
  profile.tree = tree_of(frames, file.tree.nodes);
  profile.names = input.names;
  if (!file.invocation) return {std::nullopt, std::move(profile)};
  input.invocation = std::move(*file.invocation);
  std::tie(input.name, input.transaction, input.network, input.default_settings, input.simulation) =
      std::tie(run.name, run.transaction, run.network, run.default_settings, run.simulation);
  input.risks = run.risks;
  if (file.inputs) {
    input.guessed = file.inputs->guessed;
    input.missing = file.inputs->missing;
    input.notes = run.notes;
    input.notes.resize(std::min(file.inputs->notes, run.notes.size()));
  } else {
    read_input_from_report(input, run);
  }
  profile.target = summarize_call(input.invocation.function);
  profile.names = names_by_address(input, profile.tree);
  return {std::move(input), std::move(profile)};
}

Error not_a_trace(const Path& path, const std::string& reason) {
  return {fmt::format("{} is not a trace that can be read: {}", path.string(), reason),
          "Give a file that --generate-trace wrote, or one of Erst's traces. `soroprof debug` also "
          "takes a getTransaction reply, and Erst's fixtures."};
}

ProfiledCall trace_of(const Json& file, const Path& path) {
  if (is_erst_trace(file)) return {std::nullopt, read_erst_trace(file)};
  if (const Json& format = optional_field(file, "format"); format != format_name) {
    throw Malformed(format.is_null() ? "it names no format"
                                     : "its format is " + clipped(to_text(format), 40));
  }
  const std::uint64_t version = to_unsigned(field(file, "version"));
  if (version == 0 || version > format_version) {
    throw Error(fmt::format("{} is a trace of version {}, and this soroprof reads up to version {}",
                            path.string(), version, format_version),
                "Open it with a newer soroprof.");
  }
  ProfiledCall call = call_of(file, version);
  check_trace(call);
  if (call.input) recall_workspaces(call.input->symbols);
  return call;
}

}  // namespace

std::string trace_to_text(const ProfiledCall& call) {
  // A line for each part, so that the start of the file can be read by eye.
  std::string text = fmt::format(R"({{"format":"{}","version":{})", format_name, format_version);
  const Json parts = ArchiveWriter::write(file_of(call));
  for (const auto& [name, part] : parts.items()) {
    text += fmt::format(",\n\"{}\":", name);
    if (name != "tree") {
      text += to_text(part);
      continue;
    }
    // One node at a time, since JSON takes ten times the room of its text.
    text += fmt::format(R"({{"frames":{},"nodes":[)", to_text(part["frames"]));
    for (const Node& node : call.profile.tree.nodes())
      text += to_text(ArchiveWriter::write(node)) + ",";
    text.back() = ']';
    text += '}';
  }
  return std::move(text) + "}\n";
}

ProfiledCall trace_in(const Json& file, const Path& path) {
  return decoding([&] { return trace_of(file, path); }, std::bind_front(not_a_trace, path));
}

ProfiledCall read_trace(const Path& path) {
  const auto parse = [&] { return parse_json(as_utf8(decompressed(read_file(path)))); };
  return trace_in(decoding(parse, std::bind_front(not_a_trace, path)), path);
}

}  // namespace soroprof

#include "formats/trace/trace.h"

#include <fmt/format.h>

#include "base/compression.h"
#include "formats/trace/archive.h"
#include "formats/trace/checks.h"
#include "formats/trace/erst_trace.h"
#include "formats/trace/fields.h"

namespace soroprof {
namespace {

constexpr const char* format_name = "soroprof-trace";
constexpr std::uint64_t format_version = 1;

Trace trace_of(const Json& file, const Path& path) {
  Trace trace;
  if (is_erst_trace(file)) {
    trace.profile = read_erst_trace(file);
    return trace;
  }
  if (const Json& format = optional_field(file, "format"); format != format_name) {
    throw Malformed(format.is_null() ? "it names no format"
                                     : "its format is " + clipped(to_text(format), 40));
  }
  if (const std::uint64_t version = to_unsigned(field(file, "version"));
      version != format_version) {
    throw Error(fmt::format("{} is a trace of version {}, and this soroprof reads version {}",
                            path.string(), version, format_version),
                "Open it with a newer soroprof.");
  }
  ArchiveReader::read(file, trace);
  check_trace(trace);
  return trace;
}

}  // namespace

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

std::string trace_to_text(const Trace& trace) {
  // A line for each part, so that the start of the file can be read by eye.
  std::string text = fmt::format(R"({{"format":"{}","version":{})", format_name, format_version);
  const Json parts = ArchiveWriter::write(trace);
  for (const auto& [name, part] : parts.items())
    text += fmt::format(",\n\"{}\":{}", name, to_text(part));
  return text + "}\n";
}

Trace read_trace(const Path& path) {
  return decoding(
      [&] { return trace_of(parse_json(as_utf8(decompressed(read_file(path)))), path); },
      [&](const std::string& reason) {
        return Error(fmt::format("{} is not a trace that can be read: {}", path.string(), reason),
                     "Give a file that --generate-trace wrote, or one of Erst's traces.");
      });
}

}  // namespace soroprof

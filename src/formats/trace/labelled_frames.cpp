#include "formats/trace/labelled_frames.h"

#include "base/archive.h"
#include "engine/host/keys.h"
#include "formats/trace/fields.h"
#include "model/call_tree.h"

namespace soroprof {

void fields(auto& io, LabelledFrame& frame) {
  io("name", frame.name, "kind", frame.kind, "category", frame.category);
  io.maybe("contract", frame.contract);
  io.maybe("key", frame.key);
  io.maybe("wasm", frame.wasm);
  io.maybe("function", frame.function);
  io.maybe("id", frame.typed);
}

StorageKey key_from_label(const std::string& contract, const std::string& label) {
  if (label.empty()) return {};
  constexpr std::pair<std::string_view, KeyKind> openings[] = {
      {"instance of ", KeyKind::instance},  {"instance ", KeyKind::instance_value},
      {"instance", KeyKind::instance},      {"temporary ", KeyKind::temporary},
      {"persistent ", KeyKind::persistent}, {"code ", KeyKind::code},
      {"account ", KeyKind::account},       {"trustline ", KeyKind::trustline}};
  const auto* found =
      std::ranges::find_if(openings, [&](const auto& it) { return label.starts_with(it.first); });
  return {found == std::end(openings) ? KeyKind::other : found->second, contract, "", label};
}

Frame frame_from_labels(const LabelledFrame& labelled) {
  Frame frame{.name = labelled.name,
              .kind = labelled.kind,
              .category = labelled.category,
              .contract = labelled.contract,
              .key = key_from_label(labelled.contract, labelled.key),
              .wasm = labelled.wasm,
              .function = labelled.function};
  if (frame.kind == FrameKind::wasm) frame.name.clear();
  if (const std::size_t colons = frame.name.rfind("::");
      frame.kind == FrameKind::contract && colons != std::string::npos) {
    frame.stands_in = frame.name.ends_with("__check_auth (stand-in)");
    frame.name = frame.stands_in ? "__check_auth" : frame.name.substr(colons + 2);
  }
  if (frame.kind != FrameKind::phase) return frame;
  const auto* named = std::ranges::find(phase_names, frame.name);
  if (!frame.key.empty() || named < &phase_names.at(index_of(Phase::other))) {
    frame.phase =
        frame.key.empty() ? static_cast<Phase>(named - phase_names.begin()) : Phase::load_entry;
    frame.name.clear();
  } else if (frame.category == Category::vm) {
    frame.phase = Phase::vm_step;
  }
  return frame;
}

std::vector<Frame> frames_of_version_1(const Json& trace, const std::vector<KeyRecord>& keys) {
  // The bill has each key's label too, and so it says which key a frame's label stands for.
  std::map<std::pair<std::string, std::string>, StorageKey> by_label;
  for (std::size_t i = 0; i < keys.size(); ++i) {
    const StorageKey& key = keys[i].key;
    const Json& label = field(field(field(trace, "bill"), "keys").at(i), "key");
    by_label.emplace(std::pair(key.contract, printable(string_of(label))), key);
    if (key.kind == KeyKind::instance)
      by_label.emplace(std::pair("", "instance of " + abbreviated(key.contract)), key);
  }
  std::vector<LabelledFrame> labelled;
  ArchiveReader::read(field(field(trace, "tree"), "frames"), labelled);
  return mapped(labelled, [&](const LabelledFrame& saved) {
    Frame frame = frame_from_labels(saved);
    const auto known = by_label.find(
        {frame.key.kind == KeyKind::instance && saved.key != "instance" ? "" : saved.contract,
         saved.key});
    if (const auto& id = saved.typed) {
      std::tie(frame.name, frame.phase, frame.key, frame.stands_in) =
          std::tie(id->name, id->phase, id->key, id->stands_in);
    } else if (known != by_label.end()) {
      frame.key = known->second;
    }
    return frame;
  });
}

void read_input_from_report(CallInput& input, const RunInfo& run) {
  for (const std::string& text : run.guessed) input.guessed.push_back({"", text});
  for (const LedgerEntry& entry : input.invocation.footprint) {
    const std::string label = key_label(entry.key);
    if (std::ranges::count(run.missing, label) > 0) input.missing.push_back(entry.key);
    for (Guess& guess : input.guessed) {
      const std::string& text = guess.assumption;
      if (guess.key.empty() && text.starts_with(label + " ("))
        guess = {entry.key, text.substr(label.size() + 2, text.size() - label.size() - 3)};
    }
  }
  // These three notes describe the saved run and not its input. A new run adds them again if they
  // still hold.
  for (const Diagnostic& note : run.notes) {
    const std::string text = note.text();
    if (!text.starts_with("The TTLs of ") && !text.starts_with("The fee shown") &&
        !text.starts_with("stellar-core stopped"))
      input.notes.push_back(note);
  }
}

}  // namespace soroprof

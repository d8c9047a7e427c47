// The first release kept only the labels of frames and keys, in traces and in stores. This is the
// one place where labels are read back.
#pragma once

#include "engine/host/call_input.h"
#include "model/run_info.h"

namespace soroprof {

struct LabelledFrame {
  std::string name;
  FrameKind kind{};
  Category category{};
  std::string contract;
  std::string key;
  std::string wasm;
  std::uint32_t function = 0;
  std::optional<Frame> typed;  // Later traces have this too.
};

// It has its kind and its text, but no id.
StorageKey key_from_label(const std::string& contract, const std::string& label);
Frame frame_from_labels(const LabelledFrame& labelled);

// Gives the input the guesses, the missing keys and the notes that its report has as text.
void read_input_from_report(CallInput& input, const RunInfo& run);

}  // namespace soroprof

// Traces and stores of version 1 know frames and keys by their labels. This is the one place where
// labels are read back.
#pragma once

#include "base/json_fwd.h"
#include "engine/host/call_input.h"
#include "model/bill.h"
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
  std::optional<Frame> typed;  // The later traces of version 1 have this beside the labels.
};

// It has its kind and its text, but no id.
StorageKey key_from_label(const std::string& contract, const std::string& label);
Frame frame_from_labels(const LabelledFrame& labelled);

// The frames of a trace of version 1. `keys` are those of its bill, each with its typed key.
std::vector<Frame> frames_of_version_1(const Json& trace, const std::vector<KeyRecord>& keys);

// Gives the input the guesses, the missing keys and the notes that its report has as text.
void read_input_from_report(CallInput& input, const RunInfo& run);

}  // namespace soroprof

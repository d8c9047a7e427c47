// The trace file, which keeps a ProfiledCall. docs/files.md describes it. Every version that was
// ever released must stay readable.
#pragma once

#include "base/files.h"
#include "base/json_fwd.h"
#include "engine/profiler/profiler.h"
#include "model/profile.h"

namespace soroprof {

// It names no folder of this machine: see engine/symbols/local_paths.h.
std::string trace_to_text(const ProfiledCall& call);

// Ours, or Erst's. Gzip and zstd are undone.
ProfiledCall read_trace(const Path& path);
// The same, for a file that has been parsed because it might have been of another kind.
ProfiledCall trace_in(const Json& file, const Path& path);

// Erst's trace is a flat list of steps, some with a `gas_used`.
bool is_erst_trace(const Json& file);
// Throws Malformed.
RawProfile read_erst_trace(const Json& file);

// What must hold of anything that is read from a file. Throws Malformed.
void check_trace(ProfiledCall& trace);

}  // namespace soroprof

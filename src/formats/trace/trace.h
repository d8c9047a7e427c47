// The trace file, which keeps a ProfiledCall. docs/formats.md describes it. Every version that was
// ever released must stay readable.
#pragma once

#include "base/files.h"
#include "engine/profiler/profiler.h"

namespace soroprof {

std::string trace_to_text(const ProfiledCall& call);

// Ours, or Erst's. Gzip and zstd are undone.
ProfiledCall read_trace(const Path& path);

}  // namespace soroprof

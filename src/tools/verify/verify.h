// Replays every call in some ledger files, and holds each against the chain's figures.
#pragma once

#include "base/files.h"
#include "base/ordered_work.h"
#include "engine/profiler/profiler.h"
#include "ledger/past/history.h"
#include "model/run_info.h"

namespace soroprof {

struct VerifyRequest {
  HistorySources sources;
  std::size_t threads = core_count();
  bool with_symbols = false;
  // `describe` runs on any thread. Its results go to `deliver`, in order, on the caller's thread.
  std::function<std::string(const ProfiledCall&, const Path& file)> describe;
  std::function<void(const std::string&)> deliver;
};

struct Verification {
  std::map<Fidelity, std::uint64_t> counts;
  std::map<std::uint32_t, std::uint64_t> without_host;  // By protocol.
};

Verification verify_ledgers(const VerifyRequest& request);

}  // namespace soroprof

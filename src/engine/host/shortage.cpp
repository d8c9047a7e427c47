#include "engine/host/shortage.h"

#include "base/error.h"
#include "engine/host/diagnostics.h"
#include "engine/wasm/module.h"

namespace soroprof {
namespace {

// The VM has the same trap for growth past the budget and past the module's own maximum.
bool may_have_own_maximum(const LedgerEntry& entry) {
  if (!xdr::is_code(entry.key)) return false;
  try {
    return !entry.exists() ||
           wasm::decode(xdr::wasm_of(entry.entry)).maximum_pages < wasm::max_pages;
  } catch (const Malformed&) {
    return true;
  }
}

}  // namespace

std::optional<CauseKind> shortage_of(const Invocation& call, Cost used,
                                     const std::vector<Bytes>& diagnostics) {
  if (used.cpu > call.budget().cpu) return CauseKind::out_of_cpu;
  if (used.memory > call.budget().memory) return CauseKind::out_of_memory;
  // These are the names of wasmi's errors, which the host passes on.
  const HostMessages messages = host_messages(diagnostics);
  const auto says = [&](const char* name) { return messages.saying(name) != nullptr; };
  if (says("OutOfFuel")) return CauseKind::out_of_cpu;
  if (says("StackOverflow") || says("GrowOutOfBounds")) return CauseKind::host_limit;
  const bool was_refused_pages = says("OutOfBoundsGrowth") || says("OutOfBoundsAllocation") ||
                                 (says("GrowthOperationLimited") &&
                                  std::ranges::none_of(call.footprint, may_have_own_maximum));
  return was_refused_pages ? std::optional(CauseKind::out_of_memory) : std::nullopt;
}

}  // namespace soroprof

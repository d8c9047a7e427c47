#include "engine/replay/repeats.h"

#include <map>
#include <set>

#include "base/lists.h"
#include "base/text.h"
#include "engine/host/log_reader.h"
#include "engine/replay/callees.h"
#include "stellar/xdr.h"

namespace soroprof {
namespace {

struct OpenCall {
  std::size_t repeats_before = 0;
  Repeat what;
  Bytes signature;  // Empty for a call that is not a candidate.
};

struct CallerFrame {
  std::uint64_t number = 0;      // Frames are numbered as they start.
  std::size_t calls_before = 0;  // How many host calls were open at its start.
  bool runs_wasm = false;
};

class Finder {
 public:
  Finder(const Recording& recording, const HostInfo& host) : log_(recording.log), host_(host) {}

  std::vector<Repeat> find() {
    for (; log_.current().kind != StepKind::finish; log_.advance()) {
      const Step& step = log_.current();
      if (step.kind == StepKind::call) open_call(step);
      if (step.kind == StepKind::push) open_frame(step);
      if (step.kind == StepKind::pop) close_frame();
      if (step.kind == StepKind::return_ &&
          open_.size() > (frames_.empty() ? 0 : frames_.back().calls_before))
        close_call(step);
    }
    std::map<std::pair<std::string, std::string>, Repeat> sums;
    for (const Repeat& repeat : found_) {
      Repeat& sum = sums.try_emplace({repeat.contract, repeat.function},
                                     Repeat{repeat.function, repeat.contract})
                        .first->second;
      sum.calls += 1;
    }
    return mapped(sums, [](const auto& sum) { return sum.second; });
  }

 private:
  // An object whose contents were not logged is the same only if its handle is.
  [[nodiscard]] Bytes identity(Word word) const {
    const ByteView value = is_object(word) ? log_.value(word) : ByteView();
    return value.empty() ? "w" + big_endian64(word) : "v" + Bytes(value);
  }

  bool only_computes(std::uint32_t function) {
    const auto [place, added] = pure_.try_emplace(function);
    if (added) {
      const std::string_view name = log_.function_name(function);
      const Category category = category_of(name, host_);
      place->second = (category == Category::context && name.starts_with("get_")) ||
                      (category == Category::crypto && !name.starts_with("prng"));
    }
    return place->second;
  }

  // Whether the innermost frame runs Wasm, and has that many host calls open.
  [[nodiscard]] bool is_in_guest(std::size_t open_calls) const {
    return !frames_.empty() && frames_.back().runs_wasm &&
           frames_.back().calls_before + open_calls == open_.size();
  }

  void open_call(const Step& step) {
    const bool by_guest =
        is_in_guest(0) && log_.following().count(CostType::dispatch_host_function) > 0;
    OpenCall& call = open_.emplace_back(OpenCall{found_.size()});
    if (!by_guest || !only_computes(step.number)) return;
    call.what.function = log_.function_name(step.number);
    // A repeat must be in the same frame: another contract could not reuse the answer.
    call.signature = big_endian64(frames_.back().number) + call.what.function;
    for (const Word word : step.arguments) call.signature += identity(word);
  }

  void open_frame(const Step& step) {
    if (is_in_guest(1) && !step.contract.empty() && !step.function.starts_with("__")) {
      OpenCall& call = open_.back();
      call.what = {printable(step.function), xdr::address_in(step.contract)};
      call.signature =
          big_endian64(frames_.back().number) + Bytes(step.contract) + Bytes(step.function);
      for (const Word word : step.arguments) call.signature += identity(word);
    }
    frames_.push_back({++pushes_, open_.size(), step.frame == "VM"});
  }

  void close_frame() {
    if (frames_.empty()) return;
    open_.resize(frames_.back().calls_before);
    if (!open_.empty() && !open_.back().signature.empty())
      open_.back().signature += identity(log_.current().result);
    frames_.pop_back();
  }

  void close_call(const Step& step) {
    OpenCall call = std::move(open_.back());
    open_.pop_back();
    if (call.signature.empty() || !step.ok || seen_.insert(std::move(call.signature)).second)
      return;
    found_.resize(call.repeats_before);
    found_.push_back(std::move(call.what));
  }

  LogReader log_;
  const HostInfo& host_;
  std::uint64_t pushes_ = 0;
  std::vector<OpenCall> open_;
  std::vector<CallerFrame> frames_;
  std::map<std::uint32_t, bool> pure_;
  std::set<Bytes> seen_;
  std::vector<Repeat> found_;
};

}  // namespace

std::vector<Repeat> find_repeats(const Recording& recording, const HostInfo& host) {
  return Finder(recording, host).find();
}

}  // namespace soroprof

#include "engine/host/failed_steps.h"

#include "base/lists.h"
#include "model/host_error.h"

namespace soroprof {
namespace {

bool is_an_act(std::string_view function) {
  return function.find("contract_data") != std::string_view::npos ||
         function.starts_with("require_auth") || function == "call" || function == "try_call" ||
         function == "contract_event";
}

class FailureWalk {
 public:
  explicit FailureWalk(LogReader& log) : log_(log) {}

  FailedSteps walk() && {
    for (; log_.current().kind != StepKind::finish; log_.advance()) {
      const Step& step = log_.current();
      if (step.kind == StepKind::push)
        frames_.push_back({pushes_++, step.contract, step.function, step.arguments});
      if (frames_.empty()) continue;
      if (step.kind == StepKind::call) call(step, log_.function_name(step.number));
      if (step.kind == StepKind::return_) return_from(step, log_.function_name(step.number));
      if (step.kind != StepKind::return_ && step.kind != StepKind::pop) continue;
      if (step.ok) found_.origin.reset();
      if (!step.ok && !found_.origin) found_.origin = FailedStep{frames_};
      if (step.kind == StepKind::pop) {
        frames_.pop_back();
      } else if (frames_.back().open_calls > 0) {
        --frames_.back().open_calls;
      }
    }
    return std::move(found_);
  }

 private:
  void call(const Step& step, std::string_view function) {
    OpenFrame& frame = frames_.back();
    if (frame.open_calls++ == 0) {
      frame.last_call = function;
      frame.last_arguments = step.arguments;
    }
    frame.authorizes = frame.authorizes || function == "authorize_as_curr_contract";
    if (function == "has_contract_data") looked_for_ = step.arguments;
    if (function.starts_with("require_auth"))
      demands_.push_back({frames_, ++demand_count_, step.arguments});
    if (!is_an_act(function)) return;
    frame.has_acted = true;
    frame.absent = {};
  }

  void return_from(const Step& step, std::string_view function) {
    constexpr Word false_word = 0;
    OpenFrame& frame = frames_.back();
    if (function == "has_contract_data" && step.ok && step.result == false_word &&
        !frame.contract.empty())
      frame.absent = {kind_of_storage(looked_for_.at(1)), xdr::address_in(frame.contract),
                      Bytes(log_.value(looked_for_.at(0)))};
    if (function == "get_contract_data" && function == frame.last_call && step.ok)
      frame.last_read = {frame.last_arguments.at(0), kind_of_storage(frame.last_arguments.at(1)),
                         step.result};
    if (!function.starts_with("require_auth") || demands_.empty()) return;
    // A demand that a wallet's __check_auth made is later than the demand that it fails.
    const bool is_last = !found_.refusal || found_.refusal->call < demands_.back().call;
    if (is_last && !step.ok && HostError::from_word(step.result).type == ErrorType::auth)
      found_.refusal = demands_.back();
    demands_.pop_back();
  }

  LogReader& log_;
  FailedSteps found_;
  std::vector<OpenFrame> frames_;
  std::vector<FailedStep> demands_;  // The open calls to require_auth.
  std::vector<Word> looked_for_;
  std::size_t pushes_ = 0;
  std::size_t demand_count_ = 0;
};

}  // namespace

bool OpenFrame::was_decoding() const {
  constexpr std::array parts = {"_unpack_",  "obj_to_",  "symbol_index", "_len",   "vec_get",
                                "vec_front", "vec_back", "map_get",      "_by_pos"};
  return std::ranges::any_of(
      parts, [&](const char* part) { return last_call.find(part) != std::string_view::npos; });
}

FailedSteps find_failed_steps(LogReader& log) { return FailureWalk(log).walk(); }

std::vector<Value> arguments_of(const OpenFrame& frame, const LogReader& log) {
  return mapped(frame.arguments, [&](Word word) { return xdr::decode<Value>(log.value(word)); });
}

// require_auth stands for its frame's arguments, and require_auth_for_args has its own.
xdr::Function refused_function(const FailedStep& refusal, const LogReader& log) {
  const OpenFrame& frame = refusal.frames.back();
  return {.contract = xdr::decode<Value>(frame.contract).address(),
          .name = std::string(frame.function),
          .arguments = refusal.arguments.size() == 2
                           ? xdr::decode<Value>(log.value(refusal.arguments[1])).items
                           : arguments_of(frame, log)};
}

}  // namespace soroprof

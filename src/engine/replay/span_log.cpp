#include "engine/replay/span_log.h"

#include <algorithm>

#include "stellar/describe.h"

namespace soroprof {

void SpanLog::open_span(NodeId node, const Step& step) {
  add_late_charges();
  const Category category = profile_.tree.frame_of(node).category;
  Spans& spans = profile_.spans;
  const auto parent =
      std::find_if(open_.rbegin(), open_.rend(), [](const auto& span) { return span; });
  Span span{.parent = parent == open_.rend() ? std::nullopt : *parent,
            .position = {node},
            .start_cpu = costs_.cpu()};
  open_.emplace_back();
  if (!options_.every_call && (category == Category::objects || category == Category::context))
    return;
  if (spans.kept.size() >= options_.most || !costs_.makes_nodes()) {
    ++spans.left_out;
    return;
  }
  const HostFunction* function = function_of(node);
  for (std::size_t i = 0; i < step.arguments.size(); ++i) {
    const bool tagged =
        step.kind == StepKind::push || (function != nullptr && function->parameters.at(i).tagged);
    span.arguments.push_back(text_of(step.arguments[i], tagged));
  }
  open_.back() = spans.kept.size();
  spans.kept.push_back(std::move(span));
}

void SpanLog::close_span(const Step& step) {
  add_late_charges();
  const std::optional<std::size_t> index = open_.back();
  open_.pop_back();
  if (!index) return;
  Span& span = profile_.spans.kept[*index];
  span.end_cpu = costs_.cpu();
  span.end_memory = costs_.held();
  span.ok = step.ok;
  last_closed_ = {*index, profile_.tree[span.position.node].self.cpu};
  const HostFunction* function = function_of(span.position.node);
  const bool is_contract = profile_.tree.frame_of(span.position.node).kind == FrameKind::contract;
  if (!step.ok || is_contract || function != nullptr) {
    span.result = text_of(step.result, !step.ok || is_contract || function->tagged_result);
  }
}

// The host goes on charging for a call after it logs the return, as in handing over an object.
// The tree counts that as the call's, so its span must too.
void SpanLog::add_late_charges() {
  if (!last_closed_) return;
  Span& span = profile_.spans.kept[last_closed_->span];
  span.end_cpu += profile_.tree[span.position.node].self.cpu - last_closed_->own_cpu;
  last_closed_.reset();
}

const HostFunction* SpanLog::function_of(NodeId node) const {
  const Frame& frame = profile_.tree.frame_of(node);
  return frame.kind == FrameKind::host ? host_info(profile_.run.protocol).named(frame.name)
                                       : nullptr;
}

std::string SpanLog::text_of(Word word, bool tagged) const {
  if (!tagged) return std::to_string(word);
  const ByteView value = log_.value(word);
  return value.empty() ? describe_word(word) : describe_value(value);
}

}  // namespace soroprof

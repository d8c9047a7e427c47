#include "engine/wasm/stack_shortfall.h"

#include <fmt/format.h>

#include "base/text.h"
#include "engine/wasm/stack.h"

namespace soroprof::wasm {

std::optional<StackShortfall> stack_shortfall(const Module& module, const std::string& name) {
  const std::uint64_t size = stack_size_of(module);
  if (size == 0 || size >= default_stack_size) return std::nullopt;
  const StackBound bound = bound_stack(module);
  if (bound.is_known && bound.bytes <= size) return std::nullopt;

  const bool is_certain = bound.without_obstacles > size;
  std::string need = "a call can use " + grouped(bound.without_obstacles);
  if (!is_certain && bound.obstacle == StackObstacle::dynamic_frame) {
    need = "it has a function whose frame has no fixed size";
  } else if (!is_certain) {
    need = "a call that recurses can use " + grouped(bound.bytes);
  }
  const std::string raise =
      bound.is_known
          ? fmt::format("Raise it to {}, or remove", stack_size_for(module, bound.with_margin()))
          : "Remove";
  return StackShortfall{
      fmt::format("the stack of {} was made {} bytes, and {}", name, grouped(size), need),
      raise + " the -zstack-size in the crate's build.rs or in .cargo/config.toml.", is_certain};
}

}  // namespace soroprof::wasm

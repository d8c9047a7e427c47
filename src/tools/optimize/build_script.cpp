#include "tools/optimize/build_script.h"

#include <fmt/format.h>

#include <optional>

#include "base/text.h"
#include "project/syntax/outline.h"

namespace soroprof {
namespace {

constexpr std::string_view size_option = "stack-size=";

// Without its last instruction, Cargo would run it again after a change to any file.
constexpr std::string_view empty_script = R"rs(//! Sets how the contract is linked.

fn main() {
    println!("cargo:rerun-if-changed=build.rs");
}
)rs";

constexpr std::string_view stack_statement = R"rs(
    // Every call pays for the whole stack. `soroprof build` checks that this much is enough.
    if std::env::var("CARGO_CFG_TARGET_ARCH").as_deref() == Ok("wasm32") {{
        println!("{}");
    }})rs";

struct Digits {
  std::size_t start = 0;
  std::size_t count = 0;
};

std::optional<Digits> size_digits(const std::string& script, const Outline& outline) {
  std::optional<Digits> found;
  for (const Syntax& node : outline.file().inside) {
    if (node.kind != SyntaxKind::string || node.text.find(size_option) == std::string::npos)
      continue;
    const std::size_t option = script.find(size_option, node.offset);
    const std::size_t start = option + size_option.size();
    const std::size_t end = script.find_first_not_of("0123456789", start);
    if (found || option == std::string::npos || end == start)
      throw Malformed("it chooses a stack size in a way of its own");
    found = {start, end - start};
  }
  return found;
}

// Where a statement can go that runs before any other.
std::size_t start_of_main(const Outline& outline) {
  std::vector<const Syntax*> mains = outline.file().children();
  std::erase_if(mains, [](const Syntax* item) {
    return item->kind != SyntaxKind::function || item->text != "main";
  });
  if (mains.size() != 1) throw Malformed("it does not have exactly one `fn main`");
  return mains[0]->child(SyntaxKind::block)->offset + 1;
}

}  // namespace

// Cargo would give a rustc-link-arg-cdylib to every contract that depends on this one too.
std::string stack_instruction(std::uint64_t size) {
  return fmt::format("cargo:rustc-link-arg=-z{}{}", size_option, size);
}

std::string with_stack_size(const std::string& script, std::uint64_t size) {
  std::string text = script.empty() ? std::string(empty_script) : script;
  const Outline outline(text);
  if (const auto digits = size_digits(text, outline))
    return text.replace(digits->start, digits->count, std::to_string(size));
  const std::string statement = fmt::format(stack_statement, stack_instruction(size));
  const char* line_end = text.find("\r\n") == std::string::npos ? "\n" : "\r\n";
  return text.insert(start_of_main(outline), replaced(statement, "\n", line_end));
}

std::string stack_size_in(const std::string& script) {
  const auto digits = size_digits(script, Outline(script));
  return digits ? script.substr(digits->start, digits->count) : "";
}

}  // namespace soroprof

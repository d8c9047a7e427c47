// What an editor sends, and all that reads Rust source.
#include <fcntl.h>
#include <unistd.h>

#include <cstdio>

#include "base/text.h"
#include "lsp/connection.h"
#include "lsp/costs/contract_functions.h"
#include "lsp/document.h"
#include "query/failure_site.h"
#include "target.h"
#include "workload/tests/contract_types.h"

namespace soroprof {
namespace {

void read_messages(const Path& file) {
  static lsp::Connection connection = [] {
    ::dup2(::open("/dev/null", O_WRONLY | O_CLOEXEC), STDOUT_FILENO);
    return lsp::Connection();
  }();
  if (std::freopen(file.c_str(), "rb", stdin) == nullptr) return;
  while (connection.read()) {
  }
}

}  // namespace

void fuzz(ByteView input) {
  const Path file = as_file(input);
  read_messages(file);
  const std::string text = as_utf8(Bytes(input));
  const lsp::Document document(text, std::string_view(text).substr(text.size() / 3));
  for (const auto& [line, name] : contract_functions(text)) {
    if (const auto now = document.line_now(line)) static_cast<void>(document.range_of(*now));
  }
  const CargoWorkspace workspace{
      .packages = {{.library = "jar", .is_contract = true, .source = file}}};
  package_of_type(workspace, "jar::test::Jar", [](const CargoPackage&) {
    return std::map<std::string, std::set<std::string>>();
  });
  for (std::uint32_t line = 1; line < 8; ++line)
    read_in_source({.at = {.line = line}, .certain = true, .is_branch = true}, split(text, '\n'),
                   true);
}

}  // namespace soroprof

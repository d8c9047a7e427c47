#include "support/workspace.h"

#include "base/text.h"
#include "support/contracts.h"
#include "support/data.h"

namespace soroprof::test {

void copy_sources(Cli& cli, const Path& folder) {
  allow_builds(cli);
  const Path workspace = source_folder() / folder;
  for (const Path& file : files_under(workspace)) {
    const std::string name = file.lexically_relative(workspace);
    if (!name.starts_with("target/") && name.find("test_snapshots") == std::string::npos)
      cli.write(name, read_file(file));
  }
}

void copy_workspace(Cli& cli, const std::string& sdk) {
  copy_sources(cli, "tests/workspace");
  if (sdk.empty()) return;
  cli.write("Cargo.toml", replaced(cli.read("Cargo.toml"), "=27.0.6", "=" + sdk));
  cli.write("Cargo.lock", cli.read("locks/" + sdk + ".lock"));
}

}  // namespace soroprof::test

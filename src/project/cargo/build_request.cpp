#include "project/cargo/build_request.h"

#include "base/lists.h"

namespace soroprof {

CrateOptions BuildRequest::applied_to(CrateOptions crate) const {
  crate.all_features = crate.all_features || all_features;
  crate.default_features = crate.default_features && !no_default_features;
  crate.profile = profile.value_or(crate.profile);
  append(crate.meta, meta);
  crate.cli = cli.value_or(crate.cli);
  crate.locked = locked;
  crate.optimize = optimize.value_or(crate.cli.optimizes_by_default());
  return crate;
}

bool is_crate(const Path& path) { return is_folder(path) || path.filename() == "Cargo.toml"; }

}  // namespace soroprof

#include "tools/gate/baseline_files.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "base/crypto.h"
#include "base/text.h"
#include "base/user_folders.h"

namespace soroprof {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view suffix = ".tsv";

struct DamagedBaseline : Error {
  using Error::Error;
};

Path folder_of(const Path& suite) { return suite.parent_path() / "baselines"; }

}  // namespace

Baseline BaselineFile::read() const {
  try {
    return parse_baseline(read_text(file));
  } catch (const LaterBaseline& failure) {
    throw Error(
        fmt::format("{} in {} is from a later soroprof: {}", title(), file.string(),
                    failure.what()),
        name.empty() ? "--reset forgets it." : "Use that soroprof, or save under another name.");
  } catch (const Malformed& failure) {
    throw DamagedBaseline(
        fmt::format("{} in {} is damaged: {}", title(), file.string(), failure.what()),
        name.empty()
            ? "--reset forgets it."
            : "Restore the file, or save it anew with --save-baseline " + name + " and no filter.");
  }
}

BaselineFile named_baseline(const Path& suite, const std::string& name) {
  const auto is_plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '-' || letter == '_' || letter == '.';
  };
  if (name.empty() || name.size() > 100 || !std::ranges::all_of(name, is_plain))
    throw Error(fmt::format("a baseline cannot be named '{}'", name),
                "Use up to 100 letters, digits, dots, - and _.");
  return {folder_of(suite) / fmt::format("{}.{}{}", suite.filename().string(), name, suffix), name};
}

// It is this machine's own, so it stays out of the repository.
BaselineFile previous_run(const Path& suite) {
  const std::string whole = fs::weakly_canonical(fs::absolute(suite)).string();
  return {cache_folder() / "bench" / (to_hex(sha256(whole)) + std::string(suffix))};
}

std::vector<std::string> saved_names(const Path& suite) {
  std::vector<std::string> names;
  if (!fs::is_directory(folder_of(suite))) return names;
  const std::string prefix = suite.filename().string() + ".";
  for (const Path& file : files_under(folder_of(suite))) {
    const std::string stem = file.stem().string();
    if (file.extension() == suffix && stem.starts_with(prefix))
      names.push_back(stem.substr(prefix.size()));
  }
  return names;
}

BaselineFile baseline_to_compare(const BaselineOptions& options, const Path& suite) {
  if (const auto& name = options.baseline ? options.baseline : options.save_as)
    return named_baseline(suite, *name);
  const std::vector<std::string> names = saved_names(suite);
  if (!options.check || names.empty()) return previous_run(suite);
  if (names.size() == 1) return named_baseline(suite, names[0]);
  if (std::ranges::count(names, "main") > 0) return named_baseline(suite, "main");
  throw Error("there are several baselines to check against: " + listed(names),
              "Name one with --baseline.");
}

std::optional<Baseline> chosen_baseline(const BaselineOptions& options, const Path& suite) {
  const BaselineFile baseline_file = baseline_to_compare(options, suite);
  const bool is_needed = options.check || options.baseline;
  if (baseline_file.name.empty() && options.reset) return std::nullopt;
  if (!baseline_file.exists() && is_needed) {
    const std::vector<std::string> names = saved_names(suite);
    throw Error(baseline_file.name.empty()
                    ? "there is no baseline to check against"
                    : fmt::format("there is no baseline '{}': {} is missing", baseline_file.name,
                                  baseline_file.file.string()),
                fmt::format("Save one with --save-baseline {}, and commit it.{}",
                            baseline_file.name.empty() ? "main" : baseline_file.name,
                            names.empty() ? "" : " Those saved are " + listed(names) + "."));
  }
  if (!baseline_file.exists()) return std::nullopt;
  try {
    return baseline_file.read();
  } catch (const DamagedBaseline&) {
    if (is_needed || baseline_file.name.empty()) throw;
    return std::nullopt;  // It is about to be saved anew.
  }
}

}  // namespace soroprof

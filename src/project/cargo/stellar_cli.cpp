#include "project/cargo/stellar_cli.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "engine/symbols/binaryen.h"
#include "engine/wasm/edit.h"
#include "project/cargo/toolchain.h"

namespace soroprof {
namespace {

// The commit of each release that writes its version into a contract, from its crate.
constexpr std::pair<std::string_view, std::string_view> revisions[] = {
    {"23.2.0", "8c559e832fd969aa469784b66e70891fadf94f0a"},
    {"23.2.1", "496ac35be7a7d8d923fcde9bbbc650ee593d1f6f"},
    {"23.3.0", "08473ac20016c369067ce0dbca91d9595e72d6d4"},
    {"23.4.0", "fc6745f3d4e90d1ef68d14d0ae947404768fa5c0"},
    {"23.4.1", "a152ec2488c25136808ad28277c24b3a0765ffd4"},
    {"25.0.0", "a64925e9391c3d3b3ef8e53dc60c23db9e6a82e4"},
    {"25.1.0", "a048a57a75762458b487052e0021ea704a926bee"},
    {"25.2.0", "28484880988199233a7e8e87c97cb12dac323cb3"},
    {"26.0.0", "60f7458e7ecffddf2f2d91dc6d0d2db4fab03ecc"},
    {"26.1.0", "1228cff8022b804659750b94b315932b0e0f3f6a"},
    {"27.0.0", "5a7c5fe76530bf4248477ac812fc757146b98cc4"},
    {"27.1.0", "8e402ea28202950b272fbabc34caad4d2f64fe87"},
    {"28.0.0", "300aaf69ab100536678bdb641428b06f06b318ea"},
    {"28.1.0", "c0f4d0da891bbf214c08b8c5035ae6db80e9a3bd"},
};

// An ScMetaEntry.
Bytes meta_entry(const std::string& key, const std::string& value) {
  Bytes entry = big_endian32(0);
  for (const std::string* text : {&key, &value}) {
    entry += big_endian32(static_cast<std::uint32_t>(text->size())) + *text;
    entry.append(-text->size() % 4, '\0');
  }
  return entry;
}

}  // namespace

StellarCli::StellarCli(const std::string& version) {
  std::string text(trimmed(split(version, '\n').front()));
  for (const std::string_view opening : {"stellar ", "soroban ", "v"}) {
    if (text.starts_with(opening)) text.erase(0, opening.size());
  }
  const std::vector<std::string> parts = split(replaced(replaced(text, " (", "#"), ")", ""), '#');
  version_ = parts.front();
  const std::vector<std::string> figures = split(split(version_, '-').front(), '.');
  for (std::size_t i = 0; i < number_.size(); ++i) {
    const auto figure =
        figures.size() == number_.size() ? parse_unsigned(figures[i]) : std::nullopt;
    if (!figure) {
      throw Error(fmt::format("--cli-version cannot be '{}'", version),
                  "Give a version such as 28.1.0, or the first line of `stellar --version`.");
    }
    number_.at(i) = *figure;
  }
  if (number_ < Number{23, 2, 0}) return;
  const auto* known =
      std::ranges::find_if(revisions, [&](const auto& it) { return it.first == version_; });
  if (parts.size() == 1 && known == std::end(revisions)) {
    throw Error(
        fmt::format(
            "stellar-cli writes its commit into a contract, and that of {} is not known here",
            version_),
        R"(Give the first line of `stellar --version` in quotes, or VERSION#COMMIT.)");
  }
  cliver_ = version_ + "#" + (parts.size() > 1 ? parts[1] : std::string(known->second));
}

// See `get_wasm_target` in its cmd/soroban-cli/src/commands/contract/build.rs.
bool StellarCli::refuses_rustc(const std::string& version) const {
  if (version == "1.91.0") return number_ >= Number{23, 2, 0};
  return number_ >= Number{22, 8, 0} && !is_rustc_before(version, 82) &&
         is_rustc_before(version, 84);
}

std::map<std::string, std::string> StellarCli::variables() const {
  std::map<std::string, std::string> variables{{"STELLAR_CLI_VERSION", version_}};
  if (shakes_spec()) variables["SOROBAN_SDK_BUILD_SYSTEM_SUPPORTS_SPEC_SHAKING_V2"] = "1";
  return variables;
}

std::vector<std::string> StellarCli::optimizer_options() const {
  std::vector<std::string> options = Binaryen::stellar_options();
  if (number_ < Number{23, 3, 0}) std::erase(options, "--enable-bulk-memory");
  return options;
}

Bytes StellarCli::meta_sections(const ContractMeta& meta) const {
  constexpr std::string_view name = "contractmetav0";
  Bytes together = cliver_.empty() ? "" : meta_entry("cliver", cliver_);
  Bytes apart;
  for (const auto& [key, value] : meta) {
    together += meta_entry(key, value);
    apart += wasm::custom_section(name, meta_entry(key, value));
  }
  return together.empty() || number_ < Number{23, 1, 4} ? apart
                                                        : wasm::custom_section(name, together);
}

}  // namespace soroprof

#include "lsp/document.h"

#include <bridge/library.h>
#include <event2/http.h>

#include <memory>

#include "base/text.h"

namespace soroprof::lsp {
namespace {

constexpr std::string_view file_scheme = "file://";

std::string taken(char* text) {
  return std::unique_ptr<char, decltype(&std::free)>(text, std::free).get();
}

// Drops a byte-order mark and turns CRLF into LF. An editor's text may differ from the file in
// these, which does not count as an edit.
std::string as_rustc_reads(std::string_view text) {
  return replaced(as_utf8(std::string(text)), "\r\n", "\n");
}

std::vector<std::string> lines_of(std::string text) {
  if (!text.ends_with('\n')) text += '\n';
  return split(text, '\n');
}

std::size_t utf16_size(std::string_view text) {
  const auto needs_two_units = [](unsigned char byte) { return byte >= 0xf0; };
  return character_count(text) +
         static_cast<std::size_t>(std::ranges::count_if(text, needs_two_units));
}

}  // namespace

Path path_of(const std::string& uri) {
  const std::size_t start =
      uri.starts_with(file_scheme) ? uri.find('/', file_scheme.size()) : std::string::npos;
  if (start == std::string::npos) return {};
  std::error_code ignored;
  return std::filesystem::weakly_canonical(from_percent_encoding(uri.substr(start)), ignored);
}

std::string uri_of(const Path& path) {
  return std::string(file_scheme) +
         replaced(taken(evhttp_uriencode(path.c_str(), -1, 0)), "%2F", "/");
}

// A carriage return by itself ends a line for the protocol, and not for rustc.
Document::Document(std::string_view text, std::string_view measured)
    : lines_(lines_of(replaced(as_rustc_reads(text), "\r", "\n"))),
      is_as_measured_(lines_of(as_rustc_reads(text)) == lines_of(as_rustc_reads(measured))) {
  for (const bridge::LineRun& run : bridge::diff_lines(lines_of(as_rustc_reads(measured)), lines_))
    runs_[run.before] = {run.after, run.count};
}

std::optional<std::size_t> Document::line_now(std::uint32_t measured_line) const {
  const auto next = runs_.lower_bound(measured_line);
  if (next == runs_.begin()) return std::nullopt;
  const auto& [start, run] = *std::prev(next);
  const std::size_t offset = measured_line - 1 - start;
  return offset < run.count ? std::optional(run.after + offset) : std::nullopt;
}

Json Document::end_of(std::size_t line) const {
  return {{"line", line}, {"character", utf16_size(lines_.at(line))}};
}

Json Document::range_of(std::size_t line) const {
  const std::size_t indent =
      std::min(lines_.at(line).find_first_not_of(" \t"), lines_[line].size());
  return {{"start", {{"line", line}, {"character", indent}}}, {"end", end_of(line)}};
}

}  // namespace soroprof::lsp

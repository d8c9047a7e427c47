// The texts that the editor has open, and the figures on them.
#pragma once

#include "lsp/file_view.h"
#include "lsp/measuring.h"

namespace soroprof::lsp {

class OpenFiles {
 public:
  void open(const std::string& uri, std::string text);
  void change(const std::string& uri, std::string text);
  void save(const std::string& uri);
  void close(const std::string& uri);
  void show(Figures figures);

  [[nodiscard]] const SourceCosts& costs() const { return *figures_.costs; }
  // The reason that all figures are out of date, or an empty string if they are current.
  std::string staleness();
  // Empty for a file that has no figures. The view is valid until this object next changes.
  std::optional<FileView> view(const Path& path, const Metric& metric);
  // As the editor wrote it, if the file is open.
  [[nodiscard]] std::string uri_for(const Path& path) const;

 private:
  struct OpenFile {
    std::string uri;
    std::string text;
    std::size_t saved_hash = 0;
    bool is_edited = false;
  };

  const Document& document(const Path& path, const FileCosts& file);

  std::map<Path, OpenFile> open_;
  Figures figures_;
  std::map<Path, Document> documents_;  // Each is made when it is first needed.
};

}  // namespace soroprof::lsp

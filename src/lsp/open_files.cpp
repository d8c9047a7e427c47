#include "lsp/open_files.h"

namespace soroprof::lsp {

void OpenFiles::open(const std::string& uri, std::string text) {
  const Path path = path_of(uri);
  if (path.empty()) return;
  const std::size_t hash = std::hash<std::string>()(text);
  open_[path] = {uri, std::move(text), hash};
  documents_.erase(path);
}

void OpenFiles::change(const std::string& uri, std::string text) {
  const auto file = open_.find(path_of(uri));
  if (file == open_.end()) return;
  file->second.is_edited = std::hash<std::string>()(text) != file->second.saved_hash;
  file->second.text = std::move(text);
  documents_.erase(file->first);
}

void OpenFiles::save(const std::string& uri) {
  if (const auto file = open_.find(path_of(uri)); file != open_.end())
    open(uri, std::move(file->second.text));
}

void OpenFiles::close(const std::string& uri) {
  open_.erase(path_of(uri));
  documents_.erase(path_of(uri));
}

void OpenFiles::show(Figures figures) {
  if (figures.costs != figures_.costs) documents_.clear();
  figures_ = std::move(figures);
}

std::string OpenFiles::staleness() {
  if (!figures_.staleness.empty()) return figures_.staleness;
  for (const auto& [path, open] : open_) {
    // A file with no costly line may still hold a constant that decides the costs of others.
    const auto measured = costs().files.find(path);
    if (measured != costs().files.end() ? !document(path, measured->second).is_as_measured()
                                        : open.is_edited && costs().sources.covers(path))
      return "edited since";
  }
  return "";
}

const Document& OpenFiles::document(const Path& path, const FileCosts& file) {
  const auto open = open_.find(path);
  return documents_
      .try_emplace(path, open == open_.end() ? file.text : open->second.text, file.text)
      .first->second;
}

std::optional<FileView> OpenFiles::view(const Path& path, const Metric& metric) {
  const auto file = costs().files.find(path);
  if (file == costs().files.end()) return std::nullopt;
  return FileView{costs(), file->second, document(path, file->second), metric,
                  file->second.is_of_other_build ? "measured on another build" : staleness()};
}

std::string OpenFiles::uri_for(const Path& path) const {
  const auto open = open_.find(path);
  return open == open_.end() ? uri_of(path) : open->second.uri;
}

}  // namespace soroprof::lsp

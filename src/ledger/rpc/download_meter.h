// How much one run has downloaded, against the most that the user allows.
#pragma once

#include <cstdint>
#include <optional>

namespace soroprof {

class DownloadMeter {
 public:
  // A quiet one is for a run that has progress of its own to show.
  explicit DownloadMeter(std::optional<std::uint64_t> most_megabytes = {}, bool is_quiet = false)
      : most_(most_megabytes ? *most_megabytes * megabyte : UINT64_MAX), is_quiet_(is_quiet) {}

  void add(std::uint64_t bytes);
  [[nodiscard]] std::uint64_t room() const { return bytes_ < most_ ? most_ - bytes_ : 0; }
  // If there is no room, it warns once. The caller then goes on without what it wanted.
  bool has_room_for(std::uint64_t bytes);
  // Throws an Error if there is no room, or if `has_room_for` has ever returned false.
  void require_room_for(std::uint64_t bytes) const;

 private:
  static constexpr std::uint64_t megabyte = 1'000'000;

  std::uint64_t most_;
  bool is_quiet_;
  std::uint64_t bytes_ = 0;
  bool is_full_ = false;
};

}  // namespace soroprof

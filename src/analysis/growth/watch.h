// Follows one pump until a call breaks, the contract refuses, or nothing grows any more.
#pragma once

#include "analysis/growth/breach.h"
#include "analysis/growth/repetition.h"

namespace soroprof {

class GrowthWatch {
 public:
  // Without `watches_itself`, another watch follows the round's own growth, so this one goes on
  // only for its victims.
  GrowthWatch(Site site, Recipe recipe, std::vector<Victim> victims, bool watches_itself);

  // Goes on for as long as that takes no more than so many rounds. Throws OutOfTime.
  void follow(std::uint64_t rounds = UINT64_MAX);
  // What is left is then predicted. Nothing else may be called afterwards.
  Discoveries conclude() &&;

  [[nodiscard]] bool is_over() const { return is_over_; }
  [[nodiscard]] Driver driver() const;
  // The functions that have grown so far, or broken.
  [[nodiscard]] const std::set<std::string>& growing() const { return growing_; }
  [[nodiscard]] std::uint64_t rounds_made() const { return repetition_->made(); }
  // About how many more rounds it needs.
  [[nodiscard]] std::uint64_t rounds_to_go() const;

  // It makes this many rounds however long they take, if it has not met a limit by then.
  std::uint64_t least_rounds = 0;

 private:
  struct Watched {
    Victim victim;
    Sending sending = Sending::sent;
    std::optional<std::size_t> breach;  // Of a view that can no longer be sent.
    bool is_over = false;
  };

  void start(Recipe recipe);
  void go_to_next_mark();
  void add_peak();
  bool goes_further_otherwise();
  void look_at(Watched& watched);
  void add_failure(Watched& watched, Probed failed);
  void add_stop();
  // `failing` is the place of that function's call in the round.
  void add_own_breach(const std::string& function, std::size_t failing, Resource limit,
                      std::uint64_t rounds);
  void add_breach(Breach breach, std::uint64_t rounds, std::uint64_t fitted);
  void add_bound(BoundKind kind, std::uint64_t rounds, const std::string& refusal = "");
  void find_who();
  void predict();
  [[nodiscard]] bool has_grown() const;
  [[nodiscard]] std::optional<Projection> own_projection() const;
  [[nodiscard]] std::optional<Projection> projection_of(const Watched& watched) const;
  [[nodiscard]] std::optional<std::uint64_t> nearest_failure() const;
  [[nodiscard]] std::uint64_t next_mark() const;
  [[nodiscard]] std::uint64_t horizon() const;
  [[nodiscard]] std::uint64_t calls_before(const std::vector<ScenarioCall>& after_rounds) const;
  [[nodiscard]] std::uint64_t last_rise() const;

  Site site_;
  Recipe recipe_;
  std::vector<Victim> first_victims_;
  bool watches_itself_;
  std::optional<Repetition> repetition_;
  std::vector<Watched> watched_;
  std::vector<Reading> peaks_;  // At each mark, the most that any round so far has used.
  std::vector<Trial> early_round_;
  std::vector<Trial> later_round_;
  std::optional<Causer> causer_;
  std::optional<std::vector<Recipe>> other_recipes_;
  std::set<std::string> growing_;
  std::size_t rising_marks_ = 0;
  Discoveries found_;
  bool is_level_ = false;  // Nothing rose on the way to the last mark.
  bool is_over_ = false;
  bool needs_prediction_ = true;
};

}  // namespace soroprof

#include "ledger/history/ledger_files.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/crypto.h"
#include "base/error.h"
#include "base/lists.h"
#include "ledger/history/framing.h"

namespace soroprof {
namespace {

constexpr const char* accepted_forms =
    "--ledgers takes LedgerCloseMeta XDR: bare, record-marked or in Galexie's batches; raw, "
    "base64, gzip or zstd.";

constexpr std::size_t most_bytes_kept = std::size_t{16} << 20;

using Run = std::vector<const LedgerPlace*>;

// Stretches of ledgers that link in the order in which they were read.
std::vector<Run> runs_of(const std::vector<LedgerPlace>& places) {
  std::vector<Run> runs;
  for (const LedgerPlace& place : places) {
    if (runs.empty() || runs.back().back()->hash != place.previous_hash) runs.emplace_back();
    runs.back().push_back(&place);
  }
  return runs;
}

// Joins runs end to end. Galexie's file names sort with the newest ledger first.
std::vector<Run> joined_runs(std::vector<Run> runs) {
  std::multimap<Bytes, std::size_t> by_parent;
  for (std::size_t i = 0; i < runs.size(); ++i)
    by_parent.emplace(runs[i].front()->previous_hash, i);
  std::vector<std::size_t> order(runs.size());
  for (std::size_t i = 0; i < order.size(); ++i) order[i] = i;
  std::ranges::stable_sort(order, {}, [&](std::size_t i) { return runs[i].front()->sequence; });
  for (const std::size_t i : order) {
    while (!runs[i].empty()) {
      const auto [next, none] = by_parent.equal_range(runs[i].back()->hash);
      if (next == none || next->second == i) break;
      const Run more = std::exchange(runs[next->second], {});
      by_parent.erase(next);
      runs[i].insert(runs[i].end(), more.begin(), more.end());
    }
  }
  std::erase_if(runs, [](const Run& run) { return run.empty(); });
  return runs;
}

}  // namespace

LedgerFiles::LedgerFiles(const std::vector<Path>& paths, std::vector<std::string> passphrases,
                         ByteView wanted, std::optional<LedgerRange> range)
    : range_(range), passphrases_(std::move(passphrases)) {
  for (const Path& path : paths) {
    const std::size_t before = places_.size();
    if (!is_folder(path)) {
      add_file(path, false, wanted);
      continue;
    }
    for (const Path& file : files_under(path)) add_file(file, true, wanted);
    if (places_.size() == before) {
      throw Error(fmt::format("the folder {} holds no ledger files", path.string()),
                  accepted_forms);
    }
  }
}

void LedgerFiles::add_file(const Path& path, bool in_folder, ByteView wanted) {
  // A folder may hold other files. If one is too short or too damaged to recognise, its name
  // decides whether that is an error.
  constexpr std::size_t enough_to_tell = 72;
  bool is_ours = !in_folder || path.filename().string().find(".xdr") != std::string::npos;
  try {
    Bytes bytes = unpacked(read_file(path));
    if (bytes.size() < enough_to_tell)
      throw Malformed(bytes.empty() ? "it is empty" : "it is too short");
    if (!looks_like_ledgers(bytes)) {
      if (in_folder) return;
      throw Error(fmt::format("{} is not a ledger file", path.string()), accepted_forms);
    }
    is_ours = true;
    for_each_ledger(bytes, [&](std::size_t offset, ByteView record) {
      const LedgerSummary summary = summarize(record);
      const LedgerHeader& header = summary.header;
      if (range_ && (header.sequence < range_->first || header.sequence > range_->last)) {
        kept_.erase(places_.size());
        return summary.size;
      }
      places_.push_back({files_.size(), offset, summary.size, header.hash, header.previous_hash,
                         header.sequence, !summary.hashes.empty(), summary.holds(wanted)});
      return summary.size;
    });
    open_file_ = files_.size();
    open_bytes_ = std::move(bytes);
    files_.push_back(path);
  } catch (const Malformed& failure) {
    if (!is_ours) return;
    throw Error(fmt::format("cannot read the ledgers in {}: {}", path.string(), failure.what()),
                std::string("Fetch the file again, or leave it out. ") + accepted_forms);
  }
}

LedgerSummary LedgerFiles::summarize(ByteView record) {
  for (; kept_bytes_ < most_bytes_kept && likeliest_ < passphrases_.size(); ++likeliest_) {
    auto ledger = std::make_shared<Ledger>(decode_ledger(record, sha256(passphrases_[likeliest_])));
    if (ledger->fits_network) {
      kept_bytes_ += ledger->size;
      return static_cast<const LedgerSummary&>(*(kept_[places_.size()] = std::move(ledger)));
    }
    kept_.clear();
  }
  return summarize_ledger(record);
}

std::shared_ptr<const Ledger> LedgerFiles::read(const LedgerPlace& place,
                                                const std::string& passphrase) {
  const auto kept = kept_.find(static_cast<std::size_t>(&place - places_.data()));
  if (kept != kept_.end() && passphrase == passphrases_[likeliest_]) return kept->second;
  return std::make_shared<Ledger>(decode_ledger(bytes_of(place), sha256(passphrase)));
}

std::vector<Chain> LedgerFiles::chains() const {
  std::map<Bytes, const LedgerPlace*> by_hash;
  for (const LedgerPlace& place : places_) by_hash.emplace(place.hash, &place);
  std::vector<Chain> chains;
  for (const Run& run : joined_runs(runs_of(places_))) {
    Chain& chain = chains.emplace_back();
    for (const LedgerPlace* child = run.front();; child = chain.ledgers.back()) {
      const auto parent = by_hash.find(child->previous_hash);
      if (parent == by_hash.end() || parent->second->sequence >= child->sequence) break;
      chain.ledgers.push_back(parent->second);
    }
    std::ranges::reverse(chain.ledgers);
    chain.inherited = chain.ledgers.size();
    append(chain.ledgers, run);
  }
  return chains;
}

ByteView LedgerFiles::bytes_of(const LedgerPlace& place) {
  if (open_file_ != place.file) {
    open_bytes_ = unpacked(read_file(file_of(place)));
    open_file_ = place.file;
  }
  if (place.offset + place.size > open_bytes_.size()) {
    throw Error(fmt::format("{} changed while it was being read", file_of(place).string()),
                "Run the command again. A pipe can only be the sole ledger file.");
  }
  return ByteView(open_bytes_).substr(place.offset, place.size);
}

std::optional<std::string> LedgerFiles::find_network() {
  auto place = std::ranges::find(places_, true, &LedgerPlace::holds_wanted);
  if (place == places_.end())
    place = std::ranges::find(places_, true, &LedgerPlace::has_transactions);
  if (place != places_.end() && kept_.contains(static_cast<std::size_t>(place - places_.begin())))
    return passphrases_[likeliest_];
  for (const std::string& passphrase : passphrases_) {
    if (place == places_.end() || read(*place, passphrase)->fits_network) {
      return passphrase;
    }
  }
  return std::nullopt;
}

}  // namespace soroprof

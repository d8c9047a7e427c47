#include "monitor/ingest/stored_chain.h"

#include "base/lists.h"
#include "base/text.h"
#include "ledger/view/networks.h"
#include "monitor/store/progress.h"
#include "monitor/store/schema.h"

namespace soroprof {

std::vector<LedgerMark> StoredChain::marks() {
  std::vector<LedgerMark> marks;
  database_.run("SELECT ledger, closed, hash FROM marks WHERE passphrase = ?", {passphrase_},
                [&](const SqlRow& row) {
                  marks.push_back(
                      {static_cast<std::uint32_t>(row.id(0)), row.number(1), Bytes(row.bytes(2))});
                });
  return marks;
}

ChainStanding StoredChain::standing() {
  const auto accepted =
      database_.find_number("SELECT accepted FROM resets WHERE passphrase = ?", {passphrase_});
  if (!accepted) return ChainStanding::whole;
  return *accepted == 0 ? ChainStanding::reset : ChainStanding::started_again;
}

void StoredChain::add_marks(const std::vector<LedgerMark>& marks) {
  database_.insert("marks (passphrase, ledger, closed, hash)",
                   mapped(marks, [&](const LedgerMark& it) {
                     return SqlValues{passphrase_, it.sequence, it.close_time, SqlBlob{it.hash}};
                   }));
  database_.execute(
      "DELETE FROM marks WHERE passphrase = ? "
      "AND ledger > (SELECT min(ledger) FROM marks WHERE passphrase = ?) "
      "AND ledger < (SELECT max(ledger) FROM marks WHERE passphrase = ?)",
      {passphrase_, passphrase_, passphrase_});
}

void StoredChain::note_reset(bool is_reset) {
  database_.execute("DELETE FROM resets WHERE passphrase = ?", {passphrase_});
  if (is_reset) database_.insert("resets (passphrase, accepted)", {{passphrase_, 0}});
}

std::uint32_t StoredChain::place_of(const std::set<std::string>& contracts, LedgerRange window) {
  // The next ledger to read for each contract. Followers of every call are listed under "".
  std::map<std::string, std::uint32_t> places;
  database_.run(
      "SELECT contracts, next_ledger FROM work JOIN jobs ON id = job "
      "WHERE passphrase = ? AND last_ledger = ?",
      {passphrase_, no_last_ledger}, [&](const SqlRow& row) {
        const std::string_view list = row.bytes(0);
        for (const std::string& contract :
             list.empty() ? std::vector{std::string()} : split(list, ' '))
          places[contract] = std::max(places[contract], static_cast<std::uint32_t>(row.id(1)));
      });
  if (places.empty()) {
    if (standing() == ChainStanding::started_again) return window.first;
    return place_of_unknown_job(window).value_or(window.last);
  }
  const std::uint32_t of_all = places.contains("") ? places[""] : 0;
  if (contracts.empty() && of_all != 0) return of_all;
  const std::vector<std::uint32_t> all = mapped(places, [](const auto& it) { return it.second; });
  if (contracts.empty()) return std::ranges::min(all);
  // A contract that was never followed starts where the network's followers have got to.
  return std::ranges::min(mapped(contracts, [&](const std::string& contract) {
    const std::uint32_t own = std::max(places.contains(contract) ? places[contract] : 0, of_all);
    return own != 0 ? own : std::ranges::max(all);
  }));
}

// A store of version 1 knows a job only by a hash of its network and contracts. Networks are
// millions of ledgers apart, so a job at a ledger that this server has reached is taken as ours.
std::optional<std::uint32_t> StoredChain::place_of_unknown_job(LedgerRange window) {
  std::optional<std::uint32_t> place;
  database_.run(
      "SELECT next_ledger FROM work WHERE last_ledger = ? AND next_ledger <= ? "
      "AND job NOT IN (SELECT id FROM jobs) ORDER BY next_ledger DESC",
      {no_last_ledger, window.last + 1}, [&](const SqlRow& row) {
        if (!place || row.id(0) >= window.first) place = static_cast<std::uint32_t>(row.id(0));
      });
  return place;
}

void StoredChain::mark_from_progress() {
  if (!marks().empty()) return;
  const StoredProgress progress = read_progress(database_);
  const bool is_of_this_chain =
      database_.number(
          "SELECT count(*) FROM work JOIN jobs ON id = job "
          "WHERE passphrase = ? AND next_ledger > first_ledger AND next_ledger = ?",
          {passphrase_, progress.ledger + 1}) > 0;
  if (is_of_this_chain)
    add_marks({{static_cast<std::uint32_t>(progress.ledger), progress.close_time}});
}

std::vector<std::string> accept_resets(Database& database) {
  std::vector<std::string> names;
  change_store(database, [&] {
    const std::string reset = " IN (SELECT passphrase FROM resets WHERE accepted = 0)";
    names = mapped(database.column("SELECT passphrase FROM resets WHERE accepted = 0"),
                   [](const Bytes& passphrase) { return printable(network_name(passphrase)); });
    if (names.empty()) return;
    database.execute("DELETE FROM marks WHERE passphrase" + reset);
    database.execute("DELETE FROM work WHERE job IN (SELECT id FROM jobs WHERE passphrase" + reset +
                     ")");
    // A range of version 1 may be of that network too, and to read one again does no harm.
    database.execute("DELETE FROM work WHERE last_ledger <> ? AND job NOT IN (SELECT id FROM jobs)",
                     {no_last_ledger});
    database.execute("UPDATE resets SET accepted = 1");
  });
  return names;
}

}  // namespace soroprof

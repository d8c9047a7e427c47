// Connections to a store, each lent to one query at a time.
#pragma once

#include <mutex>

#include "monitor/store/schema.h"
#include "monitor/store/store_reader.h"

namespace soroprof {

class ReaderPool {
 public:
  // It opens the first at once, so that a bad address is found before anything is served.
  explicit ReaderPool(std::string address) : address_(std::move(address)) {
    idle_.push_back(std::make_unique<Reader>(address_));
  }

  // Runs `query` on an idle reader, or on a new one. The reader that was used last is preferred,
  // since it has the most in its caches.
  template <typename Query>
  auto lend(const Query& query) {
    std::unique_lock lock(mutex_);
    std::unique_ptr<Reader> taken = idle_.empty() ? nullptr : std::move(idle_.back());
    if (taken) idle_.pop_back();
    lock.unlock();
    const auto give_back = [this](Reader* reader) {
      const std::scoped_lock again(mutex_);
      idle_.emplace_back(reader);
    };
    const std::unique_ptr<Reader, decltype(give_back)> lent(
        (taken ? std::move(taken) : std::make_unique<Reader>(address_)).release(), give_back);
    return query(lent->reader);
  }

 private:
  struct Reader {
    explicit Reader(const std::string& address)
        : database(open_store(address, DatabaseAccess::read)), reader(*database) {}
    std::unique_ptr<Database> database;
    StoreReader reader;
  };

  std::string address_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<Reader>> idle_;
};

}  // namespace soroprof

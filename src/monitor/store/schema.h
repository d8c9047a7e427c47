// The store's tables, and the steps that bring an older store up to them.
#pragma once

#include <string>
#include <vector>

#include "monitor/store/database.h"

namespace soroprof {

// The statements that lead from one version to the next. A released one is never edited.
using Migration = std::vector<std::string>;
const std::vector<Migration>& migrations();

// Takes the steps that are missing, all or none. Throws an Error for a later version's store.
void migrate(Database& database, const std::vector<Migration>& steps = migrations());

// Runs `work` in a write transaction. Throws an Error if a later release has migrated the store
// since it was opened.
void change_store(Database& database, const std::function<void()>& work);

// With write access it creates or migrates the store. With read access the store is left as it is,
// so readers must not rely on tables or columns that came after version 1.
std::unique_ptr<Database> open_store(const std::string& address, DatabaseAccess access);

}  // namespace soroprof

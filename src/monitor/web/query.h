// The parameters of a request, checked. All throw an Error that names the parameter.
#pragma once

#include <map>
#include <set>
#include <string>

#include "monitor/store/traffic_reader.h"

namespace soroprof {

// The request is at fault. Any other Error is the store's.
struct BadRequest : Error {
  using Error::Error;
};

class ApiQuery {
 public:
  explicit ApiQuery(std::multimap<std::string, std::string> values) : values_(std::move(values)) {}

  std::optional<std::string> text(const std::string& name);
  std::optional<std::uint64_t> number(const std::string& name, std::uint64_t most);
  // With `prefix` before from, to and release.
  CallFilter filter(const std::string& prefix = "");

  // A misspelt filter would otherwise give figures for the wrong calls.
  void refuse_the_rest() const;

 private:
  std::multimap<std::string, std::string> values_;
  std::set<std::string> known_;
};

}  // namespace soroprof

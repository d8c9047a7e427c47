// How to reach one network. Its URLs and headers may hold tokens, so they are never shown.
#pragma once

#include <string>
#include <vector>

namespace soroprof {

struct Network {
  std::string name;                  // Empty when it was given by its URL alone.
  std::string passphrase;            // If it is empty, the server's is accepted.
  std::vector<std::string> urls;     // The later ones are to fall back on.
  std::vector<std::string> headers;  // Each "Name: value".
};

}  // namespace soroprof

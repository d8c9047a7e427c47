// Failures that the user can act on. A contract's trap is not one: it is a result.
#pragma once

#include <optional>
#include <stdexcept>
#include <string>
#include <utility>

namespace soroprof {

// Bad arguments or input: what() says what is wrong, `remedy` what to do next.
struct Error : std::runtime_error {
  Error(const std::string& cause, std::string next_step)
      : std::runtime_error(cause), remedy(std::move(next_step)) {}
  std::string remedy;
};

// The network or the machine failed, so the same command may work another time.
struct SystemError : Error {
  using Error::Error;
};

// Bytes that do not decode. Whoever knows where they came from turns this into an Error.
struct Malformed : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// Runs `work`, and returns the Error that it throws, if any. A SystemError is thrown on, since it
// says nothing about the input.
template <typename Work>
std::optional<Error> refusal_of(const Work& work) {
  try {
    work();
  } catch (const SystemError&) {
    throw;
  } catch (const Error& error) {
    return error;
  }
  return std::nullopt;
}

}  // namespace soroprof

#pragma once

namespace soroprof::test {

// Set by `soroprof-tests --update-golden`: the golden files are written instead of compared.
inline bool update_golden = false;

}  // namespace soroprof::test

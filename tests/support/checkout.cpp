#include "support/checkout.h"

namespace soroprof::test {

Path source_folder() { return SOROPROF_SOURCE; }

}  // namespace soroprof::test

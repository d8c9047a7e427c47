#pragma once

#include "base/files.h"

namespace soroprof::test {

Path source_folder();

}  // namespace soroprof::test

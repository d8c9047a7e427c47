// The archive is in base/, since the symbol store uses it too.
#pragma once

#include "base/archive.h"

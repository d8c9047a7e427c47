// An integer that holds a contract's amounts, and the product of any two counts.
#pragma once

namespace soroprof {

using Wide = __int128;

}  // namespace soroprof

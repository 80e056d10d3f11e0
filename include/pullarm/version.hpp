#pragma once

// CMakeLists.txt reads the version from this line.
#define PULLARM_VERSION "0.2.0"

/// For #if: major * 10000 + minor * 100 + patch.
#define PULLARM_VERSION_NUMBER 200

namespace pullarm {
inline constexpr const char* version = PULLARM_VERSION;
}

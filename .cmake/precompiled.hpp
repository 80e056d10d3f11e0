// The headers of other libraries that nearly all of our own sources include. Not xsimd: GCC 12
// would forget the pragmas that numeric/batch.hpp puts round it.
#pragma once
#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <filesystem>
#include <fstream>
#include <functional>
#include <map>
#include <mutex>
#include <span>
#include <variant>

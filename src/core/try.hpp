// Early return for Result.
#pragma once

#include <tarn/result.hpp>

#define TARN_JOIN_TOKENS(a, b) a##b
#define TARN_JOIN(a, b) TARN_JOIN_TOKENS(a, b)

/// Returns the error of a failed Result to the caller.
#define TARN_TRY(...)                                                                                        \
    do {                                                                                                     \
        if (auto tarn_tried = (__VA_ARGS__); !tarn_tried) {                                                  \
            return tarn_tried.error();                                                                       \
        }                                                                                                    \
    } while (false)

/// TARN_ASSIGN(auto file, open(path)); as TARN_TRY, and keeps the value.
// NOLINTBEGIN(bugprone-macro-parentheses): the target may be a declaration
#define TARN_ASSIGN(target, ...)                                                                             \
    auto TARN_JOIN(tarn_result_, __LINE__) = (__VA_ARGS__);                                                  \
    if (!TARN_JOIN(tarn_result_, __LINE__)) {                                                                \
        return TARN_JOIN(tarn_result_, __LINE__).error();                                                    \
    }                                                                                                        \
    target = *std::move(TARN_JOIN(tarn_result_, __LINE__))
// NOLINTEND(bugprone-macro-parentheses)

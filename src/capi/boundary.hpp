// What every C function does at the boundary: it checks pointers and sizes, and turns failures into statuses.
#pragma once

#define TARN_NO_VULKAN
#include <tarn/ripples.hpp>
#include <tarn/tarn.h>

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstring>
#include <new>
#include <stdexcept>
#include <type_traits>
#include <vector>

struct TarnWorld {
    explicit TarnWorld(tarn::World world) : value(std::move(world)) {
        for (const tarn::Fall& fall : value.info().falls) {
            falls.push_back({std::bit_cast<TarnDVec3>(fall.lip), std::bit_cast<TarnVec2>(fall.heading),
                             fall.width_m, fall.drop_m, fall.speed_mps, fall.body});
            fall_discharges_m3s.push_back(fall.discharge_m3s);
        }
    }

    tarn::World value;
    std::vector<TarnFall> falls;
    std::vector<float> fall_discharges_m3s;
};

struct TarnSnapshot {
    tarn::Snapshot value;
};

struct TarnReadback {
    std::shared_ptr<const tarn::RippleSquare> value;
};

// TARN_EACH(MACRO, a, b) is MACRO(a) MACRO(b), for up to 32 names.
#define TARN_PARENTHESES ()
#define TARN_RESCAN_4(...) TARN_RESCAN_1(TARN_RESCAN_1(TARN_RESCAN_1(TARN_RESCAN_1(__VA_ARGS__))))
#define TARN_RESCAN_16(...) TARN_RESCAN_4(TARN_RESCAN_4(TARN_RESCAN_4(TARN_RESCAN_4(__VA_ARGS__))))
#define TARN_RESCAN_1(...) __VA_ARGS__
#define TARN_EACH_AGAIN() TARN_EACH_STEP
#define TARN_EACH_STEP(MACRO, name, ...)                                                                     \
    MACRO(name) __VA_OPT__(TARN_EACH_AGAIN TARN_PARENTHESES(MACRO, __VA_ARGS__))
#define TARN_EACH(MACRO, ...) TARN_RESCAN_16(TARN_RESCAN_16(TARN_EACH_STEP(MACRO, __VA_ARGS__, )))

namespace tarn::capi {

/// The C++ struct that has a C struct's layout, so that arrays cross the boundary without a copy.
template <class C>
struct Twin {
    using Type = C;
};

struct AnyMember {
    template <class T>
    operator T() const;
};

/// Of an aggregate: the most values that it can be made from.
template <class T, class... Values>
consteval int member_count() {
    if constexpr (requires { T{Values{}..., AnyMember{}}; }) {
        return member_count<T, Values..., AnyMember>();
    } else {
        return sizeof...(Values);
    }
}

template <class C, class Cpp>
inline constexpr bool same_member =
    sizeof(C) == sizeof(Cpp) && (std::is_same_v<C, Cpp> || !std::is_arithmetic_v<Cpp>);

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and members
#define TARN_SAME_MEMBER(name)                                                                               \
    static_assert(offsetof(C, name) == offsetof(Type, name) &&                                               \
                  same_member<decltype(C::name), decltype(Type::name)>);
#define TARN_PLUS_ONE(name) +1

/// Declares Name and TarnName twins, and proves it. The list must name every member.
#define TARN_TWINS(Name, ...)                                                                                \
    template <>                                                                                              \
    struct Twin<Tarn##Name> {                                                                                \
        using C = Tarn##Name;                                                                                \
        using Type = Name;                                                                                   \
        static_assert(sizeof(C) == sizeof(Type));                                                            \
        static_assert(member_count<Type>() == TARN_EACH(TARN_PLUS_ONE, __VA_ARGS__));                        \
        TARN_EACH(TARN_SAME_MEMBER, __VA_ARGS__)                                                             \
    }

/// For a struct that crosses member by member, so that C cannot miss a new one.
#define TARN_COPIED(Name, count)                                                                             \
    static_assert(member_count<Name>() == count, "mirror " #Name "'s new member at the end of its C struct")

#define TARN_SAME_VALUE_OF(name, constant)                                                                   \
    case Type::name:                                                                                         \
        static_assert(static_cast<int>(Type::name) == constant);
#define TARN_SAME_VALUE(pair) TARN_SAME_VALUE_OF pair

/// Proves each (enumerator, C constant) equal. The compiler warns of an enumerator that the list lacks.
#define TARN_SAME_VALUES(Name, ...)                                                                          \
    [[maybe_unused]] inline void list_values(Name value) {                                                   \
        using Type = Name;                                                                                   \
        switch (value) { TARN_EACH(TARN_SAME_VALUE, __VA_ARGS__) }                                           \
    }                                                                                                        \
    static_assert(true)

#define TARN_COPY_MEMBER(name) copy_member(to.name, from.name);

/// Copies the members listed from `from` to `to`, in either direction across the boundary.
#define TARN_COPY(...) TARN_EACH(TARN_COPY_MEMBER, __VA_ARGS__) static_assert(true)
// NOLINTEND(bugprone-macro-parentheses)

TARN_TWINS(Vec2, x, y);
TARN_TWINS(Vec3, x, y, z);
TARN_TWINS(DVec3, x, y, z);
TARN_TWINS(Xz, x, z);

template <class To, class From>
void copy_member(To& to, const From& from) {
    if constexpr (std::is_same_v<To, From> || std::is_enum_v<To> || std::is_enum_v<From>) {
        to = static_cast<To>(from);
    } else {
        static_assert(std::is_same_v<typename Twin<To>::Type, typename Twin<From>::Type>);
        std::memcpy(static_cast<void*>(&to), &from, sizeof to);
    }
}

template <class C>
auto twin(const C& from) {
    typename Twin<C>::Type to;
    copy_member(to, from);
    return to;
}

/// Thrown by the checks below, and caught by `guarded`.
struct Failure {
    Error error;
    TarnStatus status = TARN_ERROR_ARGUMENT;
};

[[noreturn]] inline void refuse(const char* field, std::string message) {
    throw Failure{{std::move(message), "", 0, field}};
}

inline TarnStatus status_of(const Error& error) {
    return error.file.empty() ? TARN_ERROR_ARGUMENT : TARN_ERROR_FILE;
}

template <class T>
T value_of(Result<T>&& result) {
    if (!result) {
        throw Failure{result.error(), status_of(result.error())};
    }
    if constexpr (!std::is_void_v<T>) {
        return *std::move(result);
    }
}

template <class T>
T& required(T* pointer, const char* name) {
    if (pointer == nullptr) {
        refuse(name, "is null");
    }
    return *pointer;
}

/// The place for a new handle, which stays null if the call fails.
template <class T>
T*& cleared(T** handle, const char* name) {
    return required(handle, name) = nullptr;
}

template <class C>
auto span_of(C* first, std::size_t count, const char* name) {
    using Plain = typename Twin<std::remove_const_t<C>>::Type;
    using Element = std::conditional_t<std::is_const_v<C>, const Plain, Plain>;
    static_assert(alignof(C) == alignof(Plain));
    if (first == nullptr && count > 0) {
        refuse(name, fmt::format("is null, with a count of {}", count));
    }
    return std::span<Element>(reinterpret_cast<Element*>(first), count);
}

template <class C>
const C* array_of(std::span<const typename Twin<C>::Type> items) {
    return reinterpret_cast<const C*>(items.data());
}

template <class List>
const auto& element(const List& list, std::size_t index, const char* what) {
    if (index >= list.size()) {
        refuse("index", fmt::format("is {}, and there are {} {}", index, list.size(), what));
    }
    return list[index];
}

/// The caller's struct may be shorter than Tarn's, as one from an older header is.
template <class C>
void check_size(const C* given, const char* name) {
    const std::uint32_t size = required(given, name).struct_size;
    if (size == 0 || size % alignof(C) != 0 || size > sizeof(C)) {
        refuse(name, fmt::format("has a struct_size of {}, where this library's is {}; set it, and use the "
                                 "header that came with the library",
                                 size, sizeof(C)));
    }
}

/// For the tarn_init_ functions.
template <class C>
void initialise(C* to, std::size_t size, C defaults) {
    defaults.struct_size = static_cast<std::uint32_t>(size);
    if (to != nullptr) {
        std::memcpy(to, &defaults, std::min(size, sizeof(C)));
    }
}

/// The caller's struct, with defaults for the members that it is too short to have.
template <class C>
C read_sized(const C* given, void (*init)(C*, std::size_t), const char* name) {
    check_size(given, name);
    C whole;
    init(&whole, sizeof whole);
    std::memcpy(&whole, given, given->struct_size);
    return whole;
}

template <class C>
void write_sized(C* to, C whole, const char* name) {
    check_size(to, name);
    initialise(to, to->struct_size, whole);
}

/// It does not allocate, and cuts a long text between UTF-8 characters.
template <std::size_t Size>
void copy_text(char (&to)[Size], std::string_view text) {
    std::size_t length = std::min(text.size(), Size - 1);
    while (length > 0 && length < text.size() && (text[length] & 0xC0) == 0x80) {
        --length;
    }
    *std::copy_n(text.begin(), length, to) = '\0';
}

inline TarnStatus report(TarnError* error, TarnStatus status, std::string_view message,
                         std::string_view field = {}) {
    if (error != nullptr) {
        error->status = status;
        copy_text(error->field, field);
        copy_text(error->message, message);
    }
    return status;
}

/// Runs the body of a C function. No exception leaves it.
template <class Body>
TarnStatus guarded(TarnError* error, const Body& body) noexcept {
    try {
        try {
            body();
            return TARN_OK;
        } catch (const Failure& failure) {
            return report(error, failure.status, failure.error.text(), failure.error.field);
        }
    } catch (const std::bad_alloc&) {
        return report(error, TARN_ERROR_MEMORY, "out of memory");
    } catch (const std::length_error&) {
        return report(error, TARN_ERROR_MEMORY, "a count is more than memory can hold");
    } catch (const std::exception& failure) {
        return report(error, TARN_ERROR_INTERNAL, failure.what());
    } catch (...) {
        return report(error, TARN_ERROR_INTERNAL, "a callback threw an exception");
    }
}

} // namespace tarn::capi

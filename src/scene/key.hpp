// What a row of the table of scene keys can say. keys.cpp has the rows.
#pragma once

#include <tarn/scene.hpp>

#include <algorithm>
#include <any>
#include <array>
#include <bit>
#include <limits>
#include <variant>

namespace tarn::keys {

using Numbers = std::vector<double>;
using Points = std::vector<Xz>;
using Outlines = std::vector<Points>;
using Paths = std::vector<std::filesystem::path>;

/// The first stands for a key that is not stated. A choice is its name, and one path a list of one.
using Value =
    std::variant<std::monostate, bool, std::int64_t, double, std::string, Paths, Numbers, Points, Outlines>;

inline bool is_stated(const Value& value) {
    return !std::holds_alternative<std::monostate>(value);
}

enum class Form : std::uint8_t {
    flag,
    integer,
    number,
    text,
    path,
    paths,
    tuple,
    tuple_or_choice,
    interval,
    per_point, // of the table's line
    points,
    outlines,
    attributes, // a map file's, for the keys that are `from_map`
};

struct Type {
    Form form = Form::flag;
    std::string_view words{}; // complete "give it as ..."
    std::size_t least = 0;    // numbers in a tuple
    std::size_t most = least;
    bool whole = false;
};

namespace types {
inline constexpr Type flag{Form::flag, "true or false"};
inline constexpr Type integer{Form::integer, "a whole number"};
inline constexpr Type number{Form::number, "a number"};
inline constexpr Type text{Form::text, "text in quotes"};
inline constexpr Type path{Form::path, "a path"};
inline constexpr Type paths{Form::paths, "a path, or a list of them"};
inline constexpr Type pair{Form::tuple, "two numbers", 2};
inline constexpr Type whole_pair{Form::tuple, "two whole numbers", 2, 2, true};
inline constexpr Type xz{Form::tuple, "[x, z]", 2};
inline constexpr Type xyz{Form::tuple, "[x, y, z]", 3};
inline constexpr Type xz_or_xyz{Form::tuple, "[x, z] on the ground, or [x, y, z]", 2, 3};
inline constexpr Type rgb{Form::tuple, "[red, green, blue]", 3};
inline constexpr Type xz_or_choice{Form::tuple_or_choice, "[x, z]", 2};
inline constexpr Type interval{Form::interval, "one number, or [lowest, highest]", 1, 2};
inline constexpr Type per_point{Form::per_point, "one number, or one for each point"};
inline constexpr Type points{Form::points, "a list of [x, z]"};
inline constexpr Type outlines{Form::outlines, "a list of outlines"};
inline constexpr Type attributes{Form::attributes, "{ key = \"attribute\" }"};
} // namespace types

/// What points make. Each value is the fewest that it takes.
enum class Figure : std::uint8_t { places = 1, line = 2, ring = 3 };

/// The values that a key may have. A range holds for each number in it, and every number must be finite.
struct Allowed {
    double lowest = -std::numeric_limits<double>::infinity();
    double highest = std::numeric_limits<double>::infinity();
    bool above_lowest = false;
    std::string_view words{}; // for a tuple's message, in place of the range: complete "must be ..."
    bool gaps = false;        // nan leaves a point's value to the bake
    std::vector<std::string_view> choices{};
    bool others_too = false; // the choices are only suggestions
    std::string_view noun{}; // what a choice is, or what a ring goes around
    Figure figure = Figure::places;
};

/// When the bake heeds a key.
struct Condition {
    std::string_view words{}; // complete "is used only ..."
    bool (*holds)(const void* owner) = nullptr;
};

/// What only some keys need to say.
struct Notes {
    bool required = false;
    std::string_view unless{}; // a key that stands in its place: exactly one of the two is required
    std::string_view with{};   // a key that it needs
    std::vector<std::string_view> without{}; // keys that it stands in place of
    std::string_view given_as{};             // in place of its type's words
    std::string otherwise{};                 // the default, where it takes words
    Value usual{};                           // the default, where no member holds it
    std::string_view label{};                // in the editor; by default from the name
    std::string_view unit{};                 // by default from the name's ending
    double step = 0;       // for each pixel of a drag in the editor; by default from the range
    bool from_map = false; // a feature's attribute can stand for it
    Condition used{};
};

struct Key;

/// How a key reaches its member. Empty for a key that the reader turns into something else.
struct Binding {
    std::any member{};
    bool optional = false; // the member can be empty, and the bake then chooses
    Value initial{};       // of the member
    Value (*get)(const Key& key, const void* owner) = nullptr;
    void (*set)(const Key& key, void* owner, const Value& value) = nullptr;
};

struct Key {
    std::string_view name{};
    Type type{};
    Allowed allowed{};
    std::string_view meaning{}; // sentences in Markdown, with links from docs/
    Notes notes{};
    Binding binding{};

    [[nodiscard]] bool is_bound() const { return binding.get != nullptr; }
    [[nodiscard]] bool is_required() const { return notes.required || !notes.unless.empty(); }
    [[nodiscard]] bool is_used(const void* owner) const {
        return notes.used.holds == nullptr || notes.used.holds(owner);
    }
    [[nodiscard]] Value get(const void* owner) const {
        return is_bound() ? binding.get(*this, owner) : Value{};
    }
    [[nodiscard]] std::string_view words() const {
        return notes.given_as.empty() ? type.words : notes.given_as;
    }

    template <class Pointer>
    [[nodiscard]] Pointer member() const {
        return std::any_cast<Pointer>(binding.member);
    }

    /// Not stated where the key is required, or its default takes words.
    [[nodiscard]] Value default_value() const;
    [[nodiscard]] std::string_view unit() const;
    [[nodiscard]] std::string label() const;

    /// With the conditions on its use.
    [[nodiscard]] std::string full_meaning() const;

    /// Of its numbers.
    [[nodiscard]] Result<void> check(const Value& value, const Source& source) const;
};

/// Markdown without its links and code marks.
std::string plain(std::string_view markdown);

/// The double that was typed for a float: 0.1, and not 0.10000000149011612.
double as_typed(float value);

/// How a member's type is written in a scene, and turns into a Value and back.
template <class T>
struct Member;

template <class T, const Type& Written, class Held = T>
struct Plain {
    static constexpr const Type& type = Written;
    static Value get(const T& value, const Key& /*key*/) {
        if constexpr (requires { value.empty(); }) {
            return value.empty() ? Value{} : Value{value};
        } else if constexpr (std::is_same_v<T, float>) {
            return as_typed(value);
        } else {
            return static_cast<Held>(value);
        }
    }
    static T make(const Value& value, const Key& /*key*/) { return static_cast<T>(std::get<Held>(value)); }
};

/// A struct or an array of nothing but numbers of one type.
template <class T, const Type& Written, class Number>
struct Tuple {
    using Parts = std::array<Number, sizeof(T) / sizeof(Number)>;
    static constexpr const Type& type = Written;
    static Value get(const T& value, const Key& /*key*/) {
        Numbers numbers(Parts().size());
        std::ranges::transform(std::bit_cast<Parts>(value), numbers.begin(), [](Number part) {
            if constexpr (std::is_same_v<Number, float>) {
                return as_typed(part);
            } else {
                return static_cast<double>(part);
            }
        });
        return numbers;
    }
    static T make(const Value& value, const Key& /*key*/) {
        Parts parts{};
        std::ranges::transform(std::get<Numbers>(value), parts.begin(),
                               [](double number) { return static_cast<Number>(number); });
        return std::bit_cast<T>(parts);
    }
};

/// An enumeration's choices are in the order of its values. A bool may have two.
template <class T>
    requires std::is_enum_v<T> || std::is_same_v<T, bool>
struct Member<T> {
    static constexpr const Type& type = types::flag; // text, once it has choices
    static Value get(T value, const Key& key) {
        const auto& choices = key.allowed.choices;
        const auto index = static_cast<std::size_t>(value);
        return choices.empty()          ? Value{index != 0}
               : index < choices.size() ? std::string(choices[index])
                                        : Value{};
    }
    static T make(const Value& value, const Key& key) {
        const auto& choices = key.allowed.choices;
        return choices.empty() ? static_cast<T>(std::get<bool>(value))
                               : static_cast<T>(std::ranges::find(choices, std::get<std::string>(value)) -
                                                choices.begin());
    }
};

template <class T>
struct Member<std::optional<T>> {
    static constexpr const Type& type = Member<T>::type;
    static Value get(const std::optional<T>& value, const Key& key) {
        return value ? Member<T>::get(*value, key) : Value{};
    }
    static std::optional<T> make(const Value& value, const Key& key) { return Member<T>::make(value, key); }
};

template <>
struct Member<std::filesystem::path> {
    static constexpr const Type& type = types::path;
    static Value get(const std::filesystem::path& path, const Key& /*key*/) {
        return path.empty() ? Value{} : Paths{path};
    }
    static std::filesystem::path make(const Value& value, const Key& /*key*/) {
        return std::get<Paths>(value).front();
    }
};

/// Its choices are the kinds after the first.
template <>
struct Member<SurfaceFlow> {
    static constexpr const Type& type = types::xz_or_choice;
    static Value get(const SurfaceFlow& flow, const Key& key) {
        const auto choice = static_cast<std::size_t>(flow.kind) - 1;
        return choice < key.allowed.choices.size() ? Value{std::string(key.allowed.choices[choice])}
                                                   : Numbers{flow.mps.x, flow.mps.z};
    }
    static SurfaceFlow make(const Value& value, const Key& key) {
        if (const auto* mps = std::get_if<Numbers>(&value)) {
            return {.mps = {mps->front(), mps->back()}};
        }
        return {static_cast<SurfaceFlow::Kind>(
            1 + static_cast<int>(Member<SurfaceFlow::Kind>::make(value, key)))};
    }
};

// clang-format off
template <> struct Member<std::uint64_t> : Plain<std::uint64_t, types::integer, std::int64_t> {};
template <> struct Member<double> : Plain<double, types::number> {};
template <> struct Member<float> : Plain<float, types::number, double> {};
template <> struct Member<std::string> : Plain<std::string, types::text> {};
template <> struct Member<Paths> : Plain<Paths, types::paths> {};
template <> struct Member<Numbers> : Plain<Numbers, types::per_point> {};
template <> struct Member<Points> : Plain<Points, types::points> {};
template <> struct Member<Outlines> : Plain<Outlines, types::outlines> {};
template <> struct Member<Xz> : Tuple<Xz, types::xz, double> {};
template <> struct Member<Vec2> : Tuple<Vec2, types::xz, float> {};
template <> struct Member<DVec3> : Tuple<DVec3, types::xyz, double> {};
template <> struct Member<Vec3> : Tuple<Vec3, types::rgb, float> {};
template <> struct Member<Interval> : Tuple<Interval, types::interval, double> {};
template <> struct Member<std::array<double, 2>> : Tuple<std::array<double, 2>, types::pair, double> {};
template <> struct Member<std::array<int, 2>> : Tuple<std::array<int, 2>, types::whole_pair, int> {};
// clang-format on

template <class T>
inline constexpr bool is_optional = false;
template <class T>
inline constexpr bool is_optional<std::optional<T>> = true;

/// A key of the table that fills an `Owner`. Its member gives its type, and that member's initial value its
/// default.
template <class Owner>
struct Row : Key {
    template <class T>
    Row(std::string_view key_name, T Owner::* pointer, Allowed values, std::string_view sentences,
        Notes more = {})
        : Row(key_name, Member<T>::type, std::move(values), sentences, std::move(more)) {
        binding = {.member = pointer, .optional = is_optional<T>, .get = get_member<T>, .set = set_member<T>};
        const Owner fresh{};
        binding.initial = get(&fresh);
    }

    Row(std::string_view key_name, Type written, Allowed values, std::string_view sentences, Notes more = {})
        : Key{key_name,
              values.choices.empty() || written.form == Form::tuple_or_choice ? written : types::text,
              {},
              sentences,
              std::move(more)} {
        allowed = std::move(values);
    }

private:
    template <class T>
    static Value get_member(const Key& key, const void* owner) {
        return Member<T>::get(static_cast<const Owner*>(owner)->*key.member<T Owner::*>(), key);
    }
    template <class T>
    static void set_member(const Key& key, void* owner, const Value& value) {
        static_cast<Owner*>(owner)->*key.member<T Owner::*>() = Member<T>::make(value, key);
    }
};

/// How a table stands in a scene: [name], [[name]], or as keys among those of other tables.
enum class Heading : std::uint8_t { single, repeated, none };

struct AnyTable {
    std::string_view name{};
    Heading heading = Heading::single;
    std::string_view meaning{};
    const AnyTable* shared = nullptr; // whose keys it takes too
    std::vector<Key> keys{};

    /// It must be there.
    [[nodiscard]] const Key& operator[](std::string_view key) const;

    [[nodiscard]] std::vector<std::string_view> names_from_map() const;

    /// The first number of `owner` that is not allowed.
    [[nodiscard]] Result<void> check_numbers(const void* owner, const Source& source) const;
};

template <class Owner>
struct Table : AnyTable {
    Table(AnyTable head, const std::vector<Row<Owner>>& rows) : AnyTable(std::move(head)) {
        keys.assign(rows.begin(), rows.end());
    }

    [[nodiscard]] Result<void> check(const Owner& owner, const Source& source) const {
        return check_numbers(&owner, source);
    }
};

} // namespace tarn::keys

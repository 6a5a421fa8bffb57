// Typed access to a table of a scene file. Hides toml++, which is slow to compile.
#pragma once

#include <tarn/scene.hpp>

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace tarn::io {

/// A getter returns nothing for a key that is absent or wrong. All tables of a file share one record of the
/// first fault, so that a reader can take every key and ask for `status` once.
class SceneTable {
public:
    static Result<SceneTable> parse(std::string_view text, const std::string& file);

    [[nodiscard]] Result<void> status() const;
    void fail(std::string_view key, std::string message) const;
    void fail(Error fault) const;

    /// Fails on any other key.
    void allow_only(std::span<const std::string_view> keys) const;

    [[nodiscard]] bool has(std::string_view key) const;
    [[nodiscard]] bool has_text(std::string_view key) const;
    [[nodiscard]] const Source& source() const { return source_; }

    [[nodiscard]] std::optional<SceneTable> table(std::string_view key) const;
    [[nodiscard]] std::vector<SceneTable> tables(std::string_view key) const;

    [[nodiscard]] std::optional<std::string> text(std::string_view key) const;
    [[nodiscard]] std::optional<bool> flag(std::string_view key) const;
    [[nodiscard]] std::optional<std::int64_t> integer(std::string_view key) const;
    [[nodiscard]] std::optional<double> number(std::string_view key) const;

    /// One text, or a list of at least one. Empty if the key is absent or wrong.
    [[nodiscard]] std::vector<std::string> texts(std::string_view key) const;

    /// One number, or a list of at least one. With `gaps`, nan may stand in the list.
    [[nodiscard]] std::optional<std::vector<double>> numbers(std::string_view key, bool gaps = false) const;

    /// A list of `least` to `most` numbers. `form` shows them in a message: "[x, y, z]".
    [[nodiscard]] std::optional<std::vector<double>> tuple(std::string_view key, std::size_t least,
                                                           std::size_t most, std::string_view form) const;

    /// A list of [x, z].
    [[nodiscard]] std::optional<std::vector<Xz>> points(std::string_view key) const;

    /// A list of such lists.
    [[nodiscard]] std::optional<std::vector<std::vector<Xz>>> rings(std::string_view key) const;

    [[nodiscard]] std::string json() const;

private:
    struct State;
    SceneTable(std::shared_ptr<const State> state, std::string file, std::string name);

    std::shared_ptr<const State> state_;
    Source source_;
};

} // namespace tarn::io

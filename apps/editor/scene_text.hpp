// Changes the text of a scene file in place, so that its comments, order and layout stay as they were
// written.
#pragma once

#include "io/scene/writing.hpp"

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace tarn::editor {

using Keys = io::Entries;

/// The text must be valid TOML: this finds where values stand, and leaves their meaning to the scene's
/// reader. A path is as errors give it, "river[2].points[7]", and values go in and out as TOML.
class SceneText {
public:
    explicit SceneText(std::string text);

    [[nodiscard]] const std::string& text() const { return text_; }

    [[nodiscard]] std::optional<std::string> get(std::string_view path) const;
    [[nodiscard]] Keys keys(std::string_view table) const;

    /// The items of a list, or the tables of one kind. 0 for anything else.
    [[nodiscard]] std::size_t count(std::string_view path) const;

    /// Adds the key, and its table, where they are missing. An item of a list must be there.
    void set(std::string_view path, std::string_view value);

    /// Into a list that has an item already.
    void insert(std::string_view list, std::size_t index, std::string_view value);

    /// A key, an item of a list, or a table with the comments that head it.
    void erase(std::string_view path);

    void reverse(std::string_view list);

    /// Adds a [[kind]] after the last of them.
    void append(std::string_view kind, const Keys& keys);

    struct Node {
        enum class Form : std::uint8_t { value, list, inline_table, headed_table, implied_table, tables };

        Form form = Form::implied_table;
        std::string key{};
        std::size_t start = 0;                 // of its key or header, if it has one
        std::size_t begin = 0;                 // of its value
        std::size_t end = 0;                   // of its value, or of a table's last key
        std::size_t comma = std::string::npos; // that follows it
        std::size_t prefix_end = 0;            // a table of dotted keys: where "table." ends in its last one
        std::vector<Node> children{};
    };

private:
    [[nodiscard]] const Node* find(std::string_view path) const;
    [[nodiscard]] std::size_t line_start(std::size_t at) const;
    [[nodiscard]] std::size_t line_end(std::size_t at) const; // before its line break
    [[nodiscard]] std::size_t next_line(std::size_t at) const;
    [[nodiscard]] bool blank(std::size_t begin, std::size_t end) const;
    void splice(std::size_t begin, std::size_t end, std::string_view text);
    void add_key(std::string_view table, std::string_view key, std::string_view value);
    void add_table(std::size_t after, const std::string& lines);
    void erase_item(const Node& item);
    void erase_table(const Node& table);

    std::string text_;
    bool crlf_ = false;
    Node root_;
};

/// Rounded to so many decimals, without needless zeros.
std::string number_text(double value, int decimals = 2);
std::string point_text(Xz point);
std::string point_text(DVec3 point);

} // namespace tarn::editor

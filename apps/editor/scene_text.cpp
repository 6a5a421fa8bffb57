#include "editor/scene_text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>

namespace tarn::editor {
namespace {

using Node = SceneText::Node;
using Form = Node::Form;

constexpr std::size_t nowhere = std::string::npos;

class Scanner {
public:
    explicit Scanner(std::string_view text) : text_(text) {}

    Node scan() {
        Node root{Form::headed_table};
        Node* table = &root;
        for (skip_gaps(); at_ < text_.size(); skip_gaps()) {
            if (peek() == '[') {
                table = &header(root);
            } else {
                key_and_value(*table);
                table->end = at_;
            }
        }
        return root;
    }

private:
    [[nodiscard]] char peek() const { return at_ < text_.size() ? text_[at_] : '\0'; }

    bool take(std::string_view mark) {
        const bool there = text_.substr(at_).starts_with(mark);
        at_ += there ? mark.size() : 0;
        return there;
    }

    void skip_to(std::string_view stops) { at_ = std::min(text_.find_first_of(stops, at_), text_.size()); }

    void skip_gaps() {
        for (;; skip_to("\n")) {
            at_ = std::min(text_.find_first_not_of(" \t\r\n", at_), text_.size());
            if (peek() != '#') {
                return;
            }
        }
    }

    void skip_string() {
        const char quote = peek();
        const std::string mark(text_.substr(at_).starts_with(std::string(3, quote)) ? 3 : 1, quote);
        take(mark);
        while (at_ < text_.size() && !take(mark)) {
            at_ = std::min(at_ + (quote == '"' && peek() == '\\' ? 2 : 1), text_.size());
        }
        while (mark.size() == 3 && peek() == quote) { // a long string may end in quotes of its own
            ++at_;
        }
    }

    /// One part of a dotted key.
    std::string word() {
        skip_gaps();
        const std::size_t begin = at_;
        const std::size_t quotes = peek() == '"' || peek() == '\'' ? 1 : 0;
        if (quotes > 0) {
            skip_string();
        } else {
            skip_to(" \t.=]");
        }
        std::string found(text_.substr(begin + quotes, at_ - begin - 2 * quotes));
        skip_gaps();
        return found;
    }

    static Node& child(Node& table, const std::string& key) {
        Node& owner = table.form == Form::tables ? table.children.back() : table;
        const auto found = std::ranges::find(owner.children, key, &Node::key);
        return found != owner.children.end() ? *found : owner.children.emplace_back(Node{.key = key});
    }

    Node& header(Node& root) {
        const std::size_t start = at_;
        const bool listed = take("[[") || !take("[");
        Node* table = &child(root, word());
        while (take(".")) {
            table = &child(*table, word());
        }
        take(listed ? "]]" : "]");
        if (listed) {
            table->form = Form::tables;
            table = &table->children.emplace_back();
        }
        table->form = Form::headed_table;
        table->start = table->begin = start;
        table->end = at_;
        return *table;
    }

    void key_and_value(Node& table) {
        const std::size_t start = at_;
        std::vector<Node*> dotted;
        Node* node = &child(table, word());
        while (take(".")) {
            node->start = start;
            node->prefix_end = at_;
            dotted.push_back(node);
            node = &child(*node, word());
        }
        take("=");
        skip_gaps();
        value(*node);
        node->start = start;
        for (Node* implied : dotted) {
            implied->end = at_;
        }
        node->comma = comma_ahead();
    }

    std::size_t comma_ahead() {
        const std::size_t here = at_;
        skip_gaps();
        const std::size_t comma = peek() == ',' ? at_ : nowhere;
        at_ = here;
        return comma;
    }

    void value(Node& node) {
        node.start = node.begin = at_;
        node.form = take("[") ? Form::list : take("{") ? Form::inline_table : Form::value;
        if (node.form != Form::value) {
            for (skip_gaps(); at_ < text_.size() && !take("]") && !take("}"); skip_gaps()) {
                if (take(",")) {
                    continue;
                }
                if (node.form == Form::inline_table) {
                    key_and_value(node);
                } else {
                    value(node.children.emplace_back());
                    node.children.back().comma = comma_ahead();
                }
            }
        } else if (peek() == '"' || peek() == '\'') {
            skip_string();
        } else if (at_ < text_.size()) {
            ++at_;
            skip_to(",]}#\r\n");
            at_ = text_.find_last_not_of(" \t", at_ - 1) + 1;
        }
        node.end = at_;
    }

    std::string_view text_;
    std::size_t at_ = 0;
};

bool is_written_out(const Node& node) {
    return node.form == Form::value || node.form == Form::list || node.form == Form::inline_table;
}

/// Of a table with all the tables under it.
std::size_t furthest_end(const Node& node) {
    std::size_t end = node.end;
    for (const Node& child : node.children) {
        end = std::max(end, furthest_end(child));
    }
    return end;
}

} // namespace

SceneText::SceneText(std::string text)
    : text_(std::move(text)), crlf_(text_.find("\r\n") != nowhere), root_(Scanner(text_).scan()) {}

const Node* SceneText::find(std::string_view path) const {
    const Node* node = &root_;
    while (node != nullptr && !path.empty()) {
        const std::size_t length = std::min(path.find_first_of(".[", 1), path.size());
        const std::vector<Node>& children = node->children;
        std::size_t index = 0;
        if (path.front() == '[') {
            std::from_chars(path.data() + 1, path.data() + length, index);
        } else {
            const std::string_view key = path.substr(0, length).substr(path.front() == '.' ? 1 : 0);
            index = std::ranges::find(children, key, &Node::key) - children.begin();
        }
        node = index < children.size() ? &children[index] : nullptr;
        path.remove_prefix(length);
    }
    return node;
}

std::size_t SceneText::line_start(std::size_t at) const {
    return at == 0 ? 0 : text_.rfind('\n', at - 1) + 1;
}

std::size_t SceneText::line_end(std::size_t at) const {
    return std::min(text_.find_first_of("\r\n", at), text_.size());
}

std::size_t SceneText::next_line(std::size_t at) const {
    return std::min(text_.find('\n', at), text_.size() - 1) + 1;
}

bool SceneText::blank(std::size_t begin, std::size_t end) const {
    return text_.find_first_not_of(" \t\r\n", begin) >= end;
}

void SceneText::splice(std::size_t begin, std::size_t end, std::string_view text) {
    std::string written;
    for (const char letter : text) {
        if (crlf_ && letter == '\n' && !written.ends_with('\r')) {
            written += '\r';
        }
        written += letter;
    }
    text_.replace(begin, end - begin, written);
    root_ = Scanner(text_).scan();
}

std::optional<std::string> SceneText::get(std::string_view path) const {
    const Node* node = find(path);
    if (node == nullptr || !is_written_out(*node)) {
        return std::nullopt;
    }
    return text_.substr(node->begin, node->end - node->begin);
}

Keys SceneText::keys(std::string_view table) const {
    Keys found;
    if (const Node* node = find(table)) {
        for (const Node& child : node->children) {
            if (is_written_out(child)) {
                found.emplace_back(child.key, text_.substr(child.begin, child.end - child.begin));
            }
        }
    }
    return found;
}

std::size_t SceneText::count(std::string_view path) const {
    const Node* node = find(path);
    return node != nullptr && (node->form == Form::list || node->form == Form::tables) ? node->children.size()
                                                                                       : 0;
}

void SceneText::set(std::string_view path, std::string_view value) {
    if (const Node* node = find(path)) {
        splice(node->begin, node->end, value);
    } else {
        const std::size_t dot = path.rfind('.');
        add_key(path.substr(0, dot), path.substr(dot + 1), value);
    }
}

void SceneText::add_key(std::string_view table, std::string_view key, std::string_view value) {
    const std::string entry = fmt::format("{} = {}", key, value);
    const Node* node = find(table);
    if (node == nullptr || (node->form == Form::implied_table && node->prefix_end == 0)) {
        add_table(text_.size(), fmt::format("[{}]\n{}", table, entry));
    } else if (node->form == Form::inline_table) {
        const std::size_t last = text_.find_last_not_of(" \t", node->end - 2) + 1;
        splice(last, last, (node->children.empty() ? "" : ", ") + entry);
    } else {
        const bool dotted = node->form == Form::implied_table;
        const std::size_t start = dotted || node->children.empty() ? node->start : node->children[0].start;
        const std::size_t lead_end = dotted ? node->prefix_end : start;
        const std::string lead = text_.substr(line_start(start), lead_end - line_start(start));
        splice(line_end(node->end), line_end(node->end), "\n" + lead + entry);
    }
}

void SceneText::add_table(std::size_t after, const std::string& lines) {
    if (after == text_.size() && text_.ends_with('\n')) {
        splice(after, after, "\n" + lines + "\n");
    } else {
        splice(line_end(after), line_end(after), "\n\n" + lines);
    }
}

void SceneText::insert(std::string_view list, std::size_t index, std::string_view value) {
    const std::vector<Node>& items = find(list)->children;
    const bool last = index >= items.size();
    const Node& beside = last ? items.back() : items[index];
    const std::size_t start = line_start(beside.begin);
    const bool alone = blank(start, beside.begin) && beside.comma == beside.end &&
                       text_.find_first_not_of(" \t", beside.end + 1) >=
                           std::min(text_.find('#', beside.end), line_end(beside.end));
    const std::string indent = alone ? text_.substr(start, beside.begin - start) : "";
    if (!last) {
        splice(beside.begin, beside.begin, fmt::format("{},{}", value, alone ? "\n" + indent : " "));
    } else if (alone) {
        splice(line_end(beside.end), line_end(beside.end), fmt::format("\n{}{},", indent, value));
    } else {
        splice(beside.end, beside.end, fmt::format(", {}", value));
    }
}

void SceneText::erase(std::string_view path) {
    const Node* node = find(path);
    if (node == nullptr) {
        return;
    }
    if (is_written_out(*node)) {
        erase_item(*node);
        return;
    }
    // What is under a table may stand anywhere in the file.
    const auto apart = std::ranges::find_if(node->children, [&](const Node& child) {
        return node->form != Form::headed_table || furthest_end(child) > node->end ||
               child.start < node->start;
    });
    if (apart == node->children.end()) {
        erase_table(*node);
        return;
    }
    erase(node->form == Form::tables ? fmt::format("{}[0]", path) : fmt::format("{}.{}", path, apart->key));
    erase(path);
}

void SceneText::erase_item(const Node& item) {
    std::size_t begin = item.start;
    std::size_t end = item.end;
    const std::size_t before = begin == 0 ? nowhere : text_.find_last_not_of(" \t", begin - 1);
    if (before != nowhere && text_[before] == ',') {
        begin = before;
    } else if (item.comma < line_end(end)) {
        end = std::min(text_.find_first_not_of(" \t", item.comma + 1), text_.size());
    } else if (item.comma != nowhere) {
        text_.erase(item.comma, 1);
    }
    if (blank(line_start(begin), begin) && blank(end, line_end(end))) {
        begin = line_start(begin);
        end = next_line(end);
    }
    splice(begin, end, "");
}

void SceneText::erase_table(const Node& table) {
    std::size_t begin = line_start(table.start);
    std::size_t heading = begin;
    while (heading > 0 && text_[text_.find_first_not_of(" \t", line_start(heading - 1))] == '#') {
        heading = line_start(heading - 1);
    }
    // Comments that no empty line parts from what is above may be about that.
    if (heading > 0 && blank(line_start(heading - 1), heading)) {
        begin = line_start(heading - 1);
    }
    splice(begin, next_line(table.end), "");
}

void SceneText::reverse(std::string_view list) {
    if (count(list) < 2) {
        return;
    }
    const std::vector<Node>& items = find(list)->children;
    std::string turned;
    for (std::size_t index = 0; index < items.size(); ++index) {
        const Node& opposite = items[items.size() - 1 - index];
        turned.append(text_, opposite.begin, opposite.end - opposite.begin);
        if (index + 1 < items.size()) {
            turned.append(text_, items[index].end, items[index + 1].begin - items[index].end);
        }
    }
    text_.replace(items.front().begin, turned.size(), turned);
    root_ = Scanner(text_).scan();
}

void SceneText::append(std::string_view kind, const Keys& keys) {
    const Node* tables = find(kind);
    const bool is_inline = tables != nullptr && tables->form == Form::list;
    std::string lines;
    for (const auto& [key, value] : keys) {
        lines += fmt::format("{}{} = {}", !is_inline ? "\n" : lines.empty() ? "" : ", ", key, value);
    }
    if (!is_inline) {
        add_table(tables != nullptr ? furthest_end(*tables) : text_.size(),
                  fmt::format("[[{}]]{}", kind, lines));
    } else if (tables->children.empty()) {
        splice(tables->begin + 1, tables->begin + 1, "{ " + lines + " }");
    } else {
        insert(kind, tables->children.size(), "{ " + lines + " }");
    }
}

std::string number_text(double value, int decimals) {
    return fmt::format("{}", io::rounded(value, decimals));
}

std::string point_text(Xz point) {
    return fmt::format("[{}, {}]", number_text(point.x, 1), number_text(point.z, 1));
}

std::string point_text(DVec3 point) {
    return fmt::format("[{}, {}, {}]", number_text(point.x), number_text(point.y), number_text(point.z));
}

} // namespace tarn::editor

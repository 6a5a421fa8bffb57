// Writes a shell's completion script from the commands' own declarations.
#include "cli/command_line.hpp"

#include <fmt/core.h>

#include <vector>

namespace tarn::cli {
namespace {

/// An option, or with no names a positional argument.
struct Argument {
    std::vector<std::string> names; // with their dashes
    std::string purpose;
    bool takes_value = false;
    bool takes_path = false;
    std::string choices; // separated by spaces
};

Argument argument_of(const CLI::Option& option) {
    const std::string type = option.get_type_name(); // as the help has it: "TEXT:{raster,compute}"
    Argument argument{.purpose = option.get_description(),
                      .takes_value = option.get_items_expected_max() > 0};
    for (const std::string& name : option.get_snames()) {
        argument.names.push_back("-" + name);
    }
    for (const std::string& name : option.get_lnames()) {
        argument.names.push_back("--" + name);
    }
    if (const std::size_t open = type.find('{'); open != std::string::npos) {
        argument.choices = type.substr(open + 1, type.find('}') - open - 1);
        std::ranges::replace(argument.choices, ',', ' ');
    }
    argument.takes_path = argument.takes_value && argument.choices.empty() && !type.starts_with("INT") &&
                          !type.starts_with("UINT") && !type.starts_with("FLOAT");
    return argument;
}

/// One place on the command line: the program itself, a command, or a command within one.
struct Level {
    std::string path; // "tarn pack check"
    std::vector<Argument> arguments;
    std::vector<const CLI::App*> commands;
};

void collect(const CLI::App& app, const std::string& path, std::vector<Level>& levels) {
    Level level{.path = path, .commands = app.get_subcommands({})};
    for (const CLI::Option* option : app.get_options()) {
        level.arguments.push_back(argument_of(*option));
    }
    levels.push_back(level);
    for (const CLI::App* command : level.commands) {
        collect(*command, path + " " + command->get_name(), levels);
    }
}

/// The `case` pattern of every path.
std::string any_path(const std::vector<Level>& levels) {
    std::string pattern;
    for (const Level& level : levels) {
        pattern += fmt::format("{}'{}'", pattern.empty() ? "" : " | ", level.path);
    }
    return pattern;
}

/// The part that bash and zsh share. From `place`, `previous` and `current` it sets `offers` and `files`.
std::string choose_offers(const std::vector<Level>& levels) {
    std::string values;
    std::string flags;
    std::string words;
    const auto branch = [](const std::string& pattern, const std::string& offers, bool files) {
        return fmt::format("    {}) offers='{}' files={} ;;\n", pattern, offers, files ? "yes" : "");
    };
    for (const Level& level : levels) {
        std::string names;
        std::string choices;
        bool files = false;
        for (const CLI::App* command : level.commands) {
            choices += command->get_name() + " ";
        }
        for (const Argument& argument : level.arguments) {
            for (const std::string& name : argument.names) {
                names += name + " ";
                if (argument.takes_value) {
                    values += branch(fmt::format("'{}:{}:'*", level.path, name), argument.choices,
                                     argument.takes_path);
                }
            }
            if (argument.names.empty()) {
                choices += argument.choices;
                files = files || argument.takes_path;
            }
        }
        flags += branch(fmt::format("'{}:'*:-*", level.path), names, false);
        words += branch(fmt::format("'{}:'*", level.path), choices, files);
    }
    return fmt::format("    case $place:$previous:$current in\n{}{}{}    esac\n", values, flags, words);
}

std::string bash_script(const std::vector<Level>& levels) {
    return fmt::format(R"(_tarn() {{
    local place=tarn previous=${{COMP_WORDS[COMP_CWORD - 1]}} current=${{COMP_WORDS[COMP_CWORD]}} word offers files
    for word in "${{COMP_WORDS[@]:1:COMP_CWORD-1}}"; do
        case "$place $word" in {}) place+=" $word" ;; esac
    done
{}    COMPREPLY=($(compgen -W "$offers" -- "$current"))
    [[ -z $files ]] || compopt -o default
}}
complete -F _tarn tarn
)",
                       any_path(levels), choose_offers(levels));
}

std::string zsh_script(const std::vector<Level>& levels) {
    return fmt::format(R"(#compdef tarn
_tarn() {{
    local place=tarn previous=$words[CURRENT-1] current=$words[CURRENT] word offers files
    for word in $words[2,CURRENT-1]; do
        case "$place $word" in {}) place+=" $word" ;; esac
    done
{}    [[ -z $files ]] || _files
    compadd -- ${{=offers}}
}}
if [[ $funcstack[1] == _tarn ]]; then _tarn; else compdef _tarn tarn; fi
)",
                       any_path(levels), choose_offers(levels));
}

std::string fish_text(const std::string& text) {
    std::string quoted = "'";
    for (const char letter : text) {
        quoted += letter == '\'' || letter == '\\' ? std::string{'\\', letter} : std::string{letter};
    }
    return quoted + "'";
}

std::string fish_script(const std::vector<Level>& levels) {
    std::string paths;
    std::string rules;
    for (const Level& level : levels) {
        paths += " " + fish_text(level.path);
        const std::string start = fmt::format("complete -c tarn -n '__tarn_at {}'", level.path);
        for (const CLI::App* command : level.commands) {
            rules += fmt::format("{} -a {} -d {}\n", start, command->get_name(),
                                 fish_text(command->get_description()));
        }
        for (const Argument& argument : level.arguments) {
            rules += start;
            for (const std::string& name : argument.names) {
                rules += name.starts_with("--") ? " -l " + name.substr(2) : " -s " + name.substr(1);
            }
            rules += argument.takes_value && !argument.names.empty() ? " -r" : "";
            rules += argument.takes_path ? " -F" : " -f";
            rules += argument.choices.empty() ? "" : " -a " + fish_text(argument.choices);
            rules += " -d " + fish_text(argument.purpose) + "\n";
        }
    }
    return fmt::format(R"(function __tarn_at
    set -l place tarn
    for word in (commandline -opc)[2..]
        contains -- "$place $word"{}; and set place "$place $word"
    end
    test "$place" = "$argv"
end
complete -c tarn -f
{})",
                       paths, rules);
}

} // namespace

void add_completion_command(CLI::App& app, Result<void>& /*outcome*/) {
    CLI::App& command =
        *app.add_subcommand("completion", "Print a script that lets a shell complete tarn's commands");
    command.footer("Examples:\n  tarn completion fish | source\n  source <(tarn completion bash)\n"
                   "  source <(tarn completion zsh)");
    const auto shell = std::make_shared<std::string>();
    command.add_option("shell", *shell, "The shell")
        ->required()
        ->check(CLI::IsMember({"bash", "zsh", "fish"}));
    command.callback([&app, shell] {
        std::vector<Level> levels;
        collect(app, app.get_name(), levels);
        fmt::print("{}", *shell == "bash"  ? bash_script(levels)
                         : *shell == "zsh" ? zsh_script(levels)
                                           : fish_script(levels));
    });
}

} // namespace tarn::cli

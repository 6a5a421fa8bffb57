// Opens packs, and says what the game would make of them.
#pragma once

#include "minecraft/packs/descriptions.hpp"

namespace tarn::packs {

struct Pack {
    std::shared_ptr<const Archive> files{};
    PackMeta meta{};
};

struct PackSet {
    Release release{};
    std::shared_ptr<const Archive> assets{}; // the game's own, of `release`; null for the base pack
    std::vector<Pack> packs{};               // later ones lie on top

    /// `assets` is a client jar, its unpacked folder, or empty.
    static Result<PackSet> open(std::span<const std::filesystem::path> packs,
                                const std::filesystem::path& assets, const Release& release);

    /// With the overlays of that release. The base pack stands in for any release but the set's own.
    [[nodiscard]] Stack stack(const Release& for_release) const;
};

enum class Verdict : std::uint8_t { works, no_effect, defective, fails };

/// A vertex and a fragment shader, with all the pipelines and passes that use them.
struct CheckedPair {
    std::string vertex{}, fragment{};
    std::vector<std::string> users{};
    bool links = true;
};

struct ReleaseResult {
    Release release{};
    Verdict verdict = Verdict::works;
    bool declared = false; // by all the packs
    std::vector<CheckedPair> pairs{};
    Findings findings{}; // the gravest first

    [[nodiscard]] std::size_t linked() const;
};

struct CheckDesc {
    bool everything = false; // also what the packs do not reach
    bool other_releases = true;
    StepListener on_step{};
};

struct CheckReport {
    ReleaseResult target{};
    std::vector<ReleaseResult> releases{}; // all of them, oldest first, if asked for
};

CheckReport check(const PackSet& set, const CheckDesc& desc = {});

} // namespace tarn::packs

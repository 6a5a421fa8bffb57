#include "bake/tiles/sector.hpp"

#include "bake/tiles/field.hpp"
#include "bake/tiles/surface_mesh.hpp"
#include "world/file/format.hpp"
#include "world/waves/wave_bank.hpp"

#include <algorithm>
#include <cmath>

namespace tarn {
namespace {

constexpr double least_earthwork_m = 0.005;               // past the rounding of a texel
constexpr int overview_cells = tile_cells / sector_tiles; // of one square, along a side

/// What one square of a sector adds to it.
struct Square {
    Key key{};                     // of its tile, where it has one and there is a cache
    std::vector<Texel> overview{}; // its tile's every eighth texel
    std::vector<Triangle> mesh{};
    std::vector<BodyTally> tallies{};
    std::vector<Prop> props{};
    Extremes extremes{};
};

struct SectorWork {
    const SectorPlan* plan = nullptr;
    BakedSector* baked = nullptr;
    Key key{};
    Key place_key{}; // names the squares that were last baked here
    std::unique_ptr<Tile> overview{};
    std::array<Square, tiles_in_sector> squares{};

    [[nodiscard]] glm::ivec2 corner() const {
        return glm::ivec2(plan->place.column, plan->place.row) * sector_cells;
    }
};

/// Below 0 without rapids or lace.
float rapids_height_m(const Texel& texel) {
    const float churn = static_cast<float>(texel.churn) / 255;
    const float height_m =
        (1 + standing_peaking) * glm::length(texel.standing_wave()) + churn * churn * churn * churn;
    return height_m > 0 || texel.lace > 0 ? height_m : -1;
}

/// Adds up the water and the earthworks of a square of `side` from `first`. `corner` is the tile's, and
/// `step` its cell, in cells.
void tally(const BakeGround& ground, const Tile& tile, glm::ivec2 corner, int step, glm::ivec2 first,
           int side, Square& square) {
    const double texel_m = step * ground.cell_m;
    const glm::dvec2 size = to_glm(ground.terrain.size_m());
    std::map<std::uint16_t, BodyTally> tallies;
    for (int row = first.y; row < first.y + side; ++row) {
        for (int column = first.x; column < first.x + side; ++column) {
            const Texel& texel = tile.at(column, row);
            const bool wet = texel.shore_m > 0 && texel.level_m > texel.bed_m;
            // The picture needs to know that water is kept out only near the shore, over lower ground.
            const bool shows_paint =
                texel.wave_gain != 0 || texel.painted_foam() != 0 ||
                ((texel.paint & Texel::at_cut_edge) != 0 && texel.shore_m > -edge_cells * texel_m &&
                 texel.level_m - texel.bed_m > unseen_edge_m);
            square.extremes.add(
                {wet ? texel.fetch_m : 0,
                 shows_paint ? 1 + std::max<float>(texel.wave_gain, 0) / Texel::wave_gain_steps : 0,
                 rapids_height_m(texel)});
            if (!wet && texel.ground_weight == 0) {
                continue;
            }
            const glm::dvec2 middle = glm::dvec2(corner + glm::ivec2(column, row) * step) * ground.cell_m;
            const glm::dvec2 on_terrain =
                glm::max(glm::min(middle + texel_m / 2, size) - glm::max(middle - texel_m / 2, 0.0), 0.0);
            const double area_m2 = on_terrain.x * on_terrain.y;
            BodyTally here{texel.body, wet ? area_m2 : 0};
            if (const Xz place = to_api(ground.bounds().low + middle);
                texel.ground_weight > 0 && ground.terrain.contains(place)) {
                const double raised_m = texel.bed_m - ground.terrain.height_at(place);
                if (std::abs(raised_m) > least_earthwork_m) {
                    (raised_m > 0 ? here.fill : here.cut) = {std::abs(raised_m) * area_m2, std::abs(raised_m),
                                                             place};
                }
            }
            tallies.try_emplace(texel.body, BodyTally{texel.body}).first->second.add(here);
        }
    }
    for (const auto& [body, sum] : tallies) {
        square.tallies.push_back(sum);
    }
}

glm::ivec2 overview_corner(int number) {
    return glm::ivec2(number % sector_tiles, number / sector_tiles) * overview_cells;
}

/// Calls visit(texel of the overview, cells from the square's corner) for the texels that a square owns. An
/// edge between two squares is the later one's.
template <class Visit>
void for_overview_of(SectorWork& sector, int number, Visit visit) {
    const glm::ivec2 first = overview_corner(number);
    const glm::ivec2 count =
        overview_cells + glm::ivec2(glm::equal(first + overview_cells, glm::ivec2(tile_cells)));
    for (int row = 0; row < count.y; ++row) {
        for (int column = 0; column < count.x; ++column) {
            visit(sector.overview->at(first.x + column, first.y + row),
                  glm::ivec2(column, row) * sector_tiles);
        }
    }
}

void bake_square(const Waterscape& scape, bool keyed, SectorWork& sector, int number) {
    const BakeGround& ground = scape.ground;
    Square& square = sector.squares[number];
    const GridPlace place = sector.plan->tile_place(number);
    const glm::ivec2 corner = glm::ivec2(place.column, place.row) * tile_cells;
    const Box box{ground.place_of(corner), ground.place_of(corner + tile_cells)};
    const bool is_live = sector.plan->live[number];
    const Key key =
        keyed && sector.plan->detailed[number] ? Digest().add(scape.key_of(box), is_live).key() : Key{};
    if (key != Key{} && key == square.key) {
        for_overview_of(sector, number, [kept = square.overview.begin()](Texel& texel, glm::ivec2) mutable {
            texel = *kept++;
        });
        return;
    }
    square = {key};
    sector.baked->tiles[number].clear();
    Field field(ground, scape.shapes, scape.index.reaching(box), &scape.dresser,
                {scape.currents, scape.painting->reaching(box), scape.plunges->reaching(box)});
    if (sector.plan->detailed[number]) {
        const auto tile = std::make_unique<Tile>();
        field.fill_tile(*tile, corner);
        for_overview_of(sector, number, [&](Texel& texel, glm::ivec2 cell) {
            texel = square.overview.emplace_back(tile->at(cell.x, cell.y));
        });
        if (is_live ||
            std::ranges::any_of(tile->texels, [](const Texel& texel) { return texel.body != no_body; })) {
            sector.baked->tiles[number] = pack_tile(*tile);
            add_tile_mesh(*tile, place, ground.cell_m, square.mesh);
            tally(ground, *tile, corner, 1, {0, 0}, tile_cells, square);
            scape.dresser.add_scattered(box, square.props);
        }
        return;
    }
    for_overview_of(sector, number, [&](Texel& texel, glm::ivec2 cell) {
        texel = field.site_at(ground.place_of(corner + cell)).texel;
    });
    const glm::ivec2 first = overview_corner(number);
    if (const Texel& middle = sector.overview->at(first.x + overview_cells / 2, first.y + overview_cells / 2);
        middle.shore_m > 0) {
        add_open_water_mesh(place, middle.level_m, square.mesh);
        tally(ground, *sector.overview, sector.corner(), sector_tiles, first, overview_cells, square);
    }
}

void gather(SectorWork& sector) {
    BakedSector& baked = *sector.baked;
    std::vector<Triangle> mesh;
    for (const Square& square : sector.squares) {
        mesh.insert(mesh.end(), square.mesh.begin(), square.mesh.end());
        baked.props.insert(baked.props.end(), square.props.begin(), square.props.end());
        baked.tallies.insert(baked.tallies.end(), square.tallies.begin(), square.tallies.end());
        baked.extremes.add(square.extremes);
    }
    if (!mesh.empty() || !std::ranges::all_of(baked.tiles, &std::vector<std::byte>::empty) ||
        std::ranges::any_of(sector.overview->texels,
                            [](const Texel& texel) { return texel.body != no_body; })) {
        match_shares(*sector.overview);
        for (Texel& texel : sector.overview->texels) { // its cells are too long for them
            texel.scale_standing_wave(0);
            texel.churn = 0;
        }
        baked.overview = pack_tile(*sector.overview);
        baked.mesh = pack_mesh(mesh);
    }
}

Packer pack(const BakedSector& baked) {
    Packer packer;
    for (const std::vector<std::byte>& tile : baked.tiles) {
        packer.add_all(tile);
    }
    packer.add_all(baked.overview)
        .add_all(baked.mesh)
        .add_all(baked.tallies)
        .add_all(baked.props)
        .add(baked.extremes);
    return packer;
}

void unpack(Unpacker unpacker, BakedSector& baked) {
    for (std::vector<std::byte>& tile : baked.tiles) {
        unpacker.take_all(tile);
    }
    unpacker.take_all(baked.overview);
    unpacker.take_all(baked.mesh);
    unpacker.take_all(baked.tallies);
    unpacker.take_all(baked.props);
    unpacker.take(baked.extremes);
}

Packer pack_squares(const SectorWork& sector) {
    Packer packer;
    packer.add(sector.key);
    for (const Square& square : sector.squares) {
        packer.add(square.key, square.extremes)
            .add_all(square.overview)
            .add_all(square.mesh)
            .add_all(square.tallies)
            .add_all(square.props);
    }
    return packer;
}

/// Starts from the sector that was last baked in this place, as an edit leaves most of its tiles as they
/// were.
void recall_squares(const Cache& cache, SectorWork& sector) {
    const std::vector<std::byte> squares = cache.load(sector.place_key).value_or(std::vector<std::byte>());
    Unpacker unpacker(squares);
    Key key{};
    unpacker.take(key);
    const auto bytes = squares.empty() ? std::nullopt : cache.load(key);
    if (!bytes) {
        return;
    }
    BakedSector last;
    unpack(Unpacker(*bytes), last);
    sector.baked->tiles = std::move(last.tiles);
    for (Square& square : sector.squares) {
        unpacker.take(square.key, square.extremes);
        unpacker.take_all(square.overview);
        unpacker.take_all(square.mesh);
        unpacker.take_all(square.tallies);
        unpacker.take_all(square.props);
    }
}

} // namespace

void BodyTally::add(const BodyTally& other) {
    area_m2 += other.area_m2;
    for (const auto work : {&BodyTally::cut, &BodyTally::fill}) {
        const Earthwork& worse = (other.*work).most_m > (this->*work).most_m ? other.*work : this->*work;
        this->*work = {(this->*work).volume_m3 + (other.*work).volume_m3, worse.most_m, worse.place};
    }
}

Key Waterscape::key_of(const Box& box) const {
    Box flowing = box;
    for (const std::uint32_t number : index.reaching(box)) {
        flowing.add(shapes[number]->sources_of(box));
    }
    const Box sources = dresser.sources_of(box, flowing).grown(2 * ground.cell_m);
    Digest digest;
    digest.add(box, ground.cell_m, ground.wind.from_deg, ground.wind.fetch_m);
    describe_terrain(ground.terrain, sources, digest);
    dresser.describe(flowing, digest);
    for (const std::uint32_t number : index.reaching(sources)) {
        // The index is generous, and where its boxes end may shift with an edit far away.
        Digest part;
        shapes[number]->describe(sources, part);
        if (!part.bytes().empty()) {
            digest.add(number, shapes[number]->body.kind, shapes[number]->body.water, part.key());
            for (const std::size_t other : shapes[number]->other_parts) {
                digest.add(other, shapes[other]->body.water);
            }
        }
        if (currents != nullptr) {
            currents->describe(number, box, digest);
        }
    }
    for (const Coat* coat : painting != nullptr ? painting->reaching(box) : std::vector<const Coat*>()) {
        coat->describe(box, digest);
    }
    if (plunges != nullptr) {
        digest.add_all(plunges->reaching(box));
    }
    return digest.key();
}

std::vector<BakedSector> bake_sectors(const Waterscape& scape, std::span<const SectorPlan> plans,
                                      const Cache& cache, const Tasks& tasks) {
    std::vector<BakedSector> baked(plans.size());
    std::vector<SectorWork> work(plans.size());
    tasks.run(plans.size(), [&](std::size_t at) {
        SectorWork& sector = work[at];
        sector.plan = &plans[at];
        sector.baked = &baked[at];
        if (cache.in_use()) {
            const Box box{scape.ground.place_of(sector.corner()),
                          scape.ground.place_of(sector.corner() + sector_cells)};
            sector.key =
                Digest()
                    .add(scape.key_of(box), sector.plan->detailed.to_ullong(), sector.plan->live.to_ullong())
                    .key();
            if (const auto bytes = cache.load(sector.key)) {
                unpack(Unpacker(*bytes), baked[at]);
                return;
            }
            sector.place_key = Digest().add(box, scape.ground.bounds()).key();
            recall_squares(cache, sector);
        }
        sector.overview = std::make_unique<Tile>();
    });
    std::erase_if(work, [](const SectorWork& sector) { return !sector.overview; });
    tasks.run(work.size() * tiles_in_sector, [&](std::size_t job) {
        bake_square(scape, cache.in_use(), work[job / tiles_in_sector],
                    static_cast<int>(job % tiles_in_sector));
    });
    tasks.run(work.size(), [&](std::size_t at) {
        gather(work[at]);
        const auto& paged = scape.ground.terrain.paged; // what was made from a failed read must not be kept
        work[at].baked->unsaved = cache.in_use() && (!paged || paged->status()) &&
                                  !(cache.store(work[at].key, pack(*work[at].baked).bytes()) &&
                                    cache.store(work[at].place_key, pack_squares(work[at]).bytes()));
    });
    return baked;
}

} // namespace tarn

#include "bake/baked.hpp"
#include "bake/flow/flume.hpp"
#include "core/noise.hpp"
#include "support/support.hpp"
#include "world/waves/wave_kernel.hpp"

#include <gmock/gmock.h>

#include <cstring>
#include <sstream>

namespace tarn {
namespace {

using test::must;
using testing::HasSubstr;
using Table = std::vector<std::vector<double>>;

Table read_table(const std::string& name) {
    std::istringstream text(test::read_file(test::data_folder() / "hydraulics" / name));
    Table rows;
    std::string line;
    for (std::getline(text, line); std::getline(text, line);) {
        std::ranges::replace(line, ',', ' ');
        std::istringstream numbers(line);
        rows.emplace_back(std::istream_iterator<double>(numbers), std::istream_iterator<double>());
    }
    return rows;
}

/// The largest relative error in depth against a table of x, bed and depth.
double worst_depth_error(const Table& exact, double flux_m2s, double manning_n, bool free_outflow) {
    const double cell_m = exact[1][0];
    const double length_m = exact.back()[0];
    const auto bed = [&](glm::dvec2 place) { // carried on at its last slope, one cell past each end
        const double at = place.x / cell_m - 1;
        const auto row = static_cast<std::size_t>(std::clamp(at, 0.0, static_cast<double>(exact.size() - 2)));
        return glm::mix(exact[row][1], exact[row + 1][1], at - static_cast<double>(row));
    };
    const double width_m = 4 * cell_m;
    Flume flume({length_m + 2 * cell_m, width_m}, cell_m, bed);
    flume.stations =
        straight({cell_m, width_m / 2}, {cell_m + length_m, width_m / 2}, 125, width_m, flux_m2s * width_m);
    flume.river.manning_n = manning_n;
    if (!free_outflow) {
        flume.river.outflow_level_m = exact.back()[1] + exact.back()[2];
    }
    const HydraulicField field = flume.settled();
    double worst = 0;
    for (const auto& row : exact) {
        worst = std::max(worst, std::abs(field.sample({cell_m + row[0], width_m / 2})->depth_m / row[2] - 1));
    }
    testing::Test::RecordProperty("worst_depth_error", std::to_string(worst));
    return worst;
}

TEST(Hydraulic, UniformFlowHasManningsDepth) {
    TARN_NEEDS_DATA();
    const Table cases = read_table("manning_uniform.csv");
    ASSERT_EQ(cases.size(), 9U);
    double worst = 0;
    for (const auto& exact : cases) {
        Flume flume({220, 4}, 1, [&](glm::dvec2 place) { return 3000 - exact[2] * place.x; });
        flume.stations = straight({10, 2}, {210, 2}, 100, 4, 4 * exact[0]);
        flume.river.manning_n = exact[1];
        const HydraulicField field = flume.settled();
        for (double x = 10; x <= 210; x += 5) {
            const double error = std::abs(field.sample({x, 2})->depth_m / exact[3] - 1);
            // Nearly all of it is the bed's rounding to floats at this height: at sea level it is 0.04%.
            EXPECT_LT(error, 0.00225) << "slope " << exact[2] << " at " << x;
            worst = std::max(worst, error);
        }
    }
    RecordProperty("worst_depth_error", std::to_string(worst));
}

TEST(Hydraulic, DipsOverABump) {
    TARN_NEEDS_DATA();
    EXPECT_LT(worst_depth_error(read_table("bump_subcritical.csv"), 4.42, 0, false), 0.00725);
}

TEST(Hydraulic, PassesThroughCriticalDepth) {
    TARN_NEEDS_DATA();
    EXPECT_LT(worst_depth_error(read_table("macdonald_transcritical.csv"), 2, 0.0218, true), 0.00055);
}

TEST(Hydraulic, HoldsNearCriticalDepth) {
    TARN_NEEDS_DATA();
    EXPECT_LT(worst_depth_error(read_table("macdonald_subcritical.csv"), 2, 0.033, false), 0.00055);
}

TEST(Hydraulic, AStillLakeOverARoughBedStaysStill) {
    Flume flume({80, 40}, 1, [](glm::dvec2 place) { return 3999.5 + 2 * value_noise(3, place / 2.5); });
    flume.stations = straight({4, 20}, {76, 20}, 36, 40, 0);
    flume.river.outflow_level_m = 4000;
    const HydraulicSolution solution = must(flume.solve());
    EXPECT_TRUE(solution.report.converged);
    int wet = 0;
    int islands = 0;
    for (const HydraulicCell& cell : solution.cells) {
        wet += cell.depth_m > 0 ? 1 : 0;
        islands += cell.bed_m > 4000 ? 1 : 0;
        ASSERT_NEAR(cell.level_m, 4000, 3e-4); // one step of a float at this height
        ASSERT_LT(std::hypot(cell.flow_x_mps, cell.flow_z_mps), 1e-4);
    }
    EXPECT_GT(wet, 1500);
    EXPECT_GT(islands, 200);
}

/// A parabola 12 m wide and 1 m deep on a slope of 0.004, with the discharge that just fills it.
Flume carved_channel(double bearing, double length_m = 240) {
    Flume flume({2 * length_m + 40, 2 * length_m + 40}, length_m + 20, [](glm::dvec2) { return 100; });
    flume.cell_m = 1;
    flume.river.carve = true;
    // The integral of (1 - s²)^(5/3) from 0 to 1 is 0.5688.
    const double discharge_m3s = 12 * 0.5688 * std::sqrt(0.004) / flume.river.manning_n;
    const glm::dvec2 start(length_m + 20);
    flume.stations = straight(start, start + length_m * glm::dvec2(std::cos(bearing), std::sin(bearing)),
                              static_cast<int>(length_m / 2), 12.0, discharge_m3s);
    for (FlowStation& station : flume.stations) {
        station.level_m = 99 - 0.004 * glm::distance(station.place, start);
        station.depth_m = 1;
    }
    return flume;
}

TEST(Hydraulic, AChannelRunsFullWhicheverWayItCrossesTheGrid) {
    for (const double degrees : {0.0, 20.0, 135.0, 240.0, 270.0}) {
        const Flume flume = carved_channel(glm::radians(degrees));
        const HydraulicField field = flume.settled();
        const FlowStation& middle = flume.stations[50];
        const HydraulicSample water = *field.sample(middle.place);
        EXPECT_NEAR(water.depth_m, 1, 0.06) << degrees;
        EXPECT_NEAR(water.shore_m, 6, 0.3) << degrees;
        EXPECT_LT(water.white_water, 0.01) << degrees;
        EXPECT_NEAR(discharge_through(field, middle.place, middle.heading, 20) / middle.discharge_m3s, 1,
                    0.03);

        const glm::dvec2 aside(-middle.heading.y, middle.heading.x);
        EXPECT_NEAR(field.sample(middle.place + 20.0 * aside)->shore_m, -14, 0.3);
        EXPECT_NEAR(field.sample(middle.place + 20.0 * aside)->level_m, water.level_m, 0.02);
        EXPECT_FALSE(field.sample(middle.place + 40.0 * aside));
    }
}

TEST(Hydraulic, ATributaryAddsItsDischarge) {
    Flume flume = carved_channel(0);
    const double upper_m3s = flume.stations[0].discharge_m3s;
    for (FlowStation& station : std::span(flume.stations).subspan(60)) {
        station.discharge_m3s += 5;
    }
    const HydraulicField field = flume.settled();
    EXPECT_NEAR(discharge_through(field, flume.stations[30].place, {1, 0}, 24), upper_m3s, 0.2);
    EXPECT_NEAR(discharge_through(field, flume.stations[90].place, {1, 0}, 24), upper_m3s + 5, 0.3);
}

TEST(Hydraulic, ARockIsDryAndLeavesASlowWhiteWake) {
    Flume flume = carved_channel(0);
    const glm::dvec2 rock = flume.stations[60].place;
    flume.with_props = [&](glm::dvec2 place, double bed_m, double /*level_m*/) {
        return glm::distance(place, rock) < 1.6 ? bed_m + 3 : bed_m;
    };
    const HydraulicField field = flume.settled();
    const auto at = [&](double x, double z) { return *field.sample(rock + glm::dvec2(x, z)); };
    EXPECT_LT(at(0, 0).shore_m, -1);
    EXPECT_LT(at(3, 0).flow_mps.x, 0.3 * at(-30, 0).flow_mps.x);
    EXPECT_GT(at(-3, 0).level_m, at(3, 0).level_m + 0.05);
    EXPECT_GT(at(3, 2).white_water, 0.2);
}

TEST(Hydraulic, SpreadsPastItsWidthAndLeavesAPitDry) {
    Flume flume({200, 80}, 1, [](glm::dvec2 place) {
        const bool pit = glm::distance(place, {100, 70}) < 5;
        return pit ? -10 : 0.1 * std::abs(place.y - 40) - 0.002 * place.x;
    });
    flume.stations = straight({5, 40}, {195, 40}, 95, 4, 8);
    const HydraulicField field = flume.settled();
    // In a V with sides of 1 in 10, the discharge is 7.5 depth^(8/3) sqrt(slope) / n.
    const double depth_m = std::pow(8 * 0.04 / (7.5 * std::sqrt(0.002)), 3.0 / 8);
    EXPECT_NEAR(field.sample({100, 40})->shore_m, 10 * depth_m, 0.4);
    EXPECT_LT(field.sample({100, 70})->shore_m, 0);
}

TEST(Hydraulic, FallsOverACliffAndFillsAHollow) {
    Flume flume({120, 20}, 1, [](glm::dvec2 place) {
        return 0.3 * std::abs(place.y - 10) - 0.01 * place.x - (place.x > 40 ? 25 : 0) -
               (place.x > 60 && place.x < 80 ? 3 : 0);
    });
    flume.stations = straight({2, 10}, {118, 10}, 58, 8, 3);
    const HydraulicField field = flume.settled();
    EXPECT_GT(field.sample({42, 10})->white_water, 0.5);
    EXPECT_GT(field.sample({70, 10})->depth_m, 3);
    for (double x = 2; x <= 118; ++x) {
        EXPECT_GT(field.sample({x, 10})->shore_m, 0) << x;
    }
}

TEST(Hydraulic, GivesTheSameBytesOnAnyThreadsAndInstructions) {
    const auto cells_of = [](const Flume& flume, const Tasks& tasks) {
        const std::vector<HydraulicCell> cells = must(flume.solve(tasks)).cells;
        return std::string(reinterpret_cast<const char*>(cells.data()), cells.size() * sizeof(HydraulicCell));
    };
    const Flume small = carved_channel(0.5, 40);
    const std::string expected = cells_of(small, {});
    for (const std::string_view target : vector_targets()) {
        use_vector_target(target);
        EXPECT_TRUE(cells_of(small, {}) == expected) << target;
    }
    use_vector_target({});

    // Large enough for each step to be shared out.
    Flume wide({32, 1100}, 1,
               [](glm::dvec2 place) { return 0.02 * value_noise(1, place / 3.0) - 0.02 * place.x; });
    wide.stations = straight({2, 550}, {30, 550}, 7, 1100, 2000);
    const std::string alone = cells_of(wide, {});
    for (const std::size_t threads : {2U, 7U}) {
        int shared = 0;
        const Tasks tasks{[&](std::size_t count, const std::function<void(std::size_t)>& job) {
            shared += count > 1 ? 1 : 0;
            test::on_threads(threads).run(count, job);
        }};
        EXPECT_TRUE(cells_of(wide, tasks) == alone) << threads;
        EXPECT_GT(shared, 100);
    }
}

TEST(Hydraulic, RefusesWhatItCannotSolve) {
    Flume flume = carved_channel(0.7, 40'000);
    EXPECT_THAT(test::error_text(flume.solve()), HasSubstr("may have 4000000; split the river"));
    flume.stations = straight({-50, -50}, {-10, -10}, 10, 4, 1);
    EXPECT_THAT(test::error_text(flume.solve()), HasSubstr("too little of the terrain"));
}

/// A river along z = 0, a station a metre, over a parabolic bed with round rocks given as x, z and radius.
struct Stream {
    Stream(int length_m, std::vector<glm::dvec3> round_rocks, double start_m = 0)
        : rocks(std::move(round_rocks)), first_m(start_m),
          flow(stations(length_m), 1, [this](const ChannelPlace& at) {
              ++soundings;
              return Sounding{depth_m(at.place)};
          }) {}

    static double width_m(double x) { return 20 + 5 * std::sin(x / 30); }

    [[nodiscard]] std::vector<FlowStation> stations(int length_m) const {
        std::vector<FlowStation> all;
        for (double x = first_m; x <= length_m; ++x) {
            all.push_back({{x, 0}, {1, 0}, width_m(x), 12});
        }
        return all;
    }

    [[nodiscard]] double depth_m(glm::dvec2 place) const {
        const double side = 2 * place.y / width_m(place.x);
        const bool dry = std::ranges::any_of(
            rocks, [&](glm::dvec3 rock) { return glm::distance(place, glm::dvec2(rock)) < rock.z; });
        return dry ? 0 : std::max(1 - side * side, 0.0);
    }

    [[nodiscard]] glm::dvec2 at(glm::dvec2 place) const {
        return flow.flow_at(place, place.x - first_m, depth_m(place));
    }

    std::vector<glm::dvec3> rocks;
    double first_m;
    std::size_t soundings = 0;
    GuidedFlow flow;
};

std::vector<glm::dvec3> scattered_rocks() {
    std::vector<glm::dvec3> rocks;
    rocks.reserve(80);
    for (int at = 0; at < 80; ++at) {
        rocks.emplace_back(25.0 * at, 12 * hash_unit(1, at) - 6, 1 + 2 * hash_unit(2, at));
    }
    return rocks;
}

TEST(Guided, EverySectionCarriesTheDischarge) {
    const Stream stream(1000, scattered_rocks());
    for (double x = 0; x <= 1000; x += 1.3) {
        const auto flux = [&](glm::dvec2 place) { return stream.at(place) * stream.depth_m(place); };
        ASSERT_NEAR(discharge_through({x, 0}, {1, 0}, 26, flux), 12, 1.2) << x;
    }
}

TEST(Guided, SlowsAtTheBanksAndFollowsThem) {
    const Stream stream(400, {});
    const double x = 60 * pi; // where the river is 20 m wide, and widens by 1 in 6
    for (const double side : {0.3, 0.6, 0.9}) {
        const glm::dvec2 flow = stream.at({x, 10 * side});
        EXPECT_NEAR(flow.x / stream.at({x, 0}).x, std::pow(1 - side * side, 2.0 / 3), 0.01);
        EXPECT_NEAR(flow.y / flow.x, side / 12, 0.005);
    }
}

TEST(Guided, MeetsACylinderAsPotentialFlowDoes) {
    constexpr double radius_m = 4;
    const glm::dvec2 centre(150, 0);
    const GuidedFlow flow(straight({0, 0}, {300, 0}, 100, 48, 48), 1, [&](const ChannelPlace& at) {
        return Sounding{1, glm::distance(at.place, centre) < radius_m ? 2.0 : 0.0};
    });
    for (double angle = pi / 2; angle < 1.51 * pi; angle += pi / 10) { // its wake is another matter
        const glm::dvec2 place = centre + 1.6 * radius_m * glm::dvec2(std::cos(angle), std::sin(angle));
        const glm::dvec2 exact =
            glm::dvec2(1, 0) - glm::dvec2(std::cos(2 * angle), std::sin(2 * angle)) / (1.6 * 1.6);
        // The rock is a staircase 8 cells wide, and the banks are not infinitely far.
        EXPECT_LT(glm::distance(flow.flow_at(place, place.x / 3, 1), exact), 0.13) << angle;
    }
}

TEST(Guided, HasNoSeams) {
    const Stream stream(2000, scattered_rocks());
    for (double x = 0; x < 2000; x += 0.01) { // at the same depth, so that only the solved field shows
        const auto at = [&](double where) { return stream.flow.flow_at({where, -2}, where, 1); };
        const bool clear = stream.depth_m({x - 2, -2}) > 0 && stream.depth_m({x + 2, -2}) > 0 &&
                           std::abs(std::remainder(x, 25.0)) > 5;
        ASSERT_TRUE(!clear || glm::distance(at(x + 0.01) - at(x), at(x) - at(x - 0.01)) < 0.004) << x;
    }
}

TEST(Guided, ReadsAndDependsOnOnlyTheRiverNearby) {
    const Stream whole(20'000, scattered_rocks());
    const glm::dvec2 place(1512.5, 3);
    const glm::dvec2 flow = whole.at(place);
    EXPECT_LT(whole.soundings, 25U * 1500);

    const Stream part(2700, scattered_rocks(), 300);
    EXPECT_LT(glm::distance(part.at(place), flow), 1e-12);
}

} // namespace
} // namespace tarn

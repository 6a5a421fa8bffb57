// The queried sea against oceanography, and the water types against their measurements.
#include "core/math.hpp"
#include "core/noise.hpp"
#include "support/support.hpp"

#include <tarn/bake.hpp>
#include <tarn/query.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <complex>
#include <map>
#include <sstream>

namespace tarn::test {
namespace {

Snapshot sea_over(Terrain terrain, Wind wind, double cell_m) {
    World world = must(World::open_bytes(
        must(bake({.terrain = std::move(terrain), .bake_cell_m = cell_m, .wind = wind, .ocean = Ocean{}}))));
    must(world.load_all());
    return world.snapshot();
}

Snapshot open_sea(Wind wind) {
    return sea_over({2, 2, {256, 256}, {}, std::vector<float>(4, -200)}, wind, 8);
}

/// A beach of 1 in 40, whose shore runs along x = 240 with the land to the east.
Snapshot beach(Wind wind) {
    Terrain terrain{64, 256, {4, 4}, {0, -384}};
    for (int sample = 0; sample < 64 * 256; ++sample) {
        terrain.heights_m.push_back(static_cast<float>(4 * (sample % 64) + 2 - 240) / 40);
    }
    return sea_over(terrain, wind, 1);
}

using Record = std::vector<std::vector<SurfaceSample>>; // by moment, then by point

Record record(const Snapshot& world, const std::vector<DVec3>& points, int moments, double step_s) {
    Record samples(moments, std::vector<SurfaceSample>(points.size()));
    for (int moment = 0; moment < moments; ++moment) {
        must(sample_surface(world, moment * step_s, points, samples[moment]));
    }
    return samples;
}

/// The mean of the frequencies, weighted by the fourth power of the spectrum (Young 1995).
double peak_period_s(const Record& samples, double step_s) {
    const auto count = static_cast<int>(samples.size());
    double weighted_hz = 0;
    double weights = 0;
    for (int bin = 1; bin < count / 2; ++bin) {
        double power = 0;
        for (std::size_t point = 0; point < samples[0].size(); ++point) {
            std::complex<double> sum;
            for (int moment = 0; moment < count; ++moment) {
                sum += samples[moment][point].surface_m * std::polar(1.0, 2 * pi * bin * moment / count);
            }
            power += std::norm(sum);
        }
        weighted_hz += std::pow(power, 4) * bin / (count * step_s);
        weights += std::pow(power, 4);
    }
    return weights / weighted_hz;
}

struct SeaState {
    double height_m = 0;
    double period_s = 0;
};

SeaState measure(Wind wind, double step_s) {
    std::vector<DVec3> points;
    points.reserve(200);
    for (int point = 0; point < 200; ++point) {
        points.push_back({1000 + 3000 * hash_unit(1, point), 0, 3000 * hash_unit(2, point)});
    }
    const Record samples = record(open_sea(wind), points, 128, step_s);
    double variance = 0;
    for (const auto& moment : samples) {
        for (const SurfaceSample& sample : moment) {
            variance += sample.surface_m * sample.surface_m / (200 * 128);
        }
    }
    const SeaState sea{4 * std::sqrt(variance), peak_period_s(samples, step_s)};
    fmt::print("{} m/s over {} m: {:.3f} m, {:.2f} s\n", wind.speed_mps, wind.fetch_m, sea.height_m,
               sea.period_s);
    return sea;
}

/// JONSWAP's spectrum with γ = 3.3, integrated (Hasselmann et al. 1973).
SeaState jonswap(Wind wind) {
    const double fetch = gravity_mps2 * wind.fetch_m / (wind.speed_mps * wind.speed_mps);
    const double peak = 22 * gravity_mps2 / wind.speed_mps / std::cbrt(fetch);
    double variance = 0;
    for (int step = 300; step < 10'000; ++step) {
        const double ratio = step / 1000.0;
        const double width = ratio < 1 ? 0.07 : 0.09;
        variance += 0.076 * std::pow(fetch, -0.22) * gravity_mps2 * gravity_mps2 / std::pow(ratio * peak, 5) *
                    std::exp(-1.25 / std::pow(ratio, 4)) *
                    std::pow(3.3, std::exp(-0.5 * std::pow((ratio - 1) / width, 2))) * peak / 1000;
    }
    return {4 * std::sqrt(variance), 2 * pi / peak};
}

TEST(Sea, TenMetresASecondOverTenKilometres) {
    const SeaState sea = measure({10, 270, 10'000}, 0.3);
    EXPECT_NEAR(sea.height_m / 0.59, 1, 0.1);
    EXPECT_NEAR(sea.period_s / 2.9, 1, 0.1);
}

TEST(Sea, GrowsWithWindAndFetchAsJonswapDoes) {
    for (const Wind wind : {Wind{5, 10, 2000}, Wind{8, 130, 50'000}, Wind{20, 200, 100'000}}) {
        const SeaState expected = jonswap(wind);
        const SeaState sea = measure(wind, expected.period_s / 10);
        EXPECT_NEAR(sea.height_m / expected.height_m, 1, 0.1);
        EXPECT_NEAR(sea.period_s / expected.period_s, 1, 0.1);
    }
}

std::vector<DVec3> line_along_the_shore(double depth_m) {
    std::vector<DVec3> points;
    for (int z = 30; z < 226; z += 2) {
        points.push_back({240 - 40 * depth_m, 0, static_cast<double>(z)});
    }
    return points;
}

/// From the shore's normal, of the direction in which the surface rises most over 4 m, at 1 m of depth.
double heading_deg(const Snapshot& world) {
    std::vector<DVec3> points;
    for (const auto [x, y, z] : line_along_the_shore(1)) {
        points.insert(points.end(), {{x + 2, y, z}, {x - 2, y, z}, {x, y, z + 2}, {x, y, z - 2}});
    }
    glm::dvec3 moments{};
    for (const auto& moment : record(world, points, 60, 0.7)) {
        for (std::size_t at = 0; at < points.size(); at += 4) {
            const glm::dvec2 rise(moment[at].surface_m - moment[at + 1].surface_m,
                                  moment[at + 2].surface_m - moment[at + 3].surface_m);
            moments += glm::dvec3(rise * rise, rise.x * rise.y);
        }
    }
    return std::abs(glm::degrees(std::atan2(2 * moments.z, moments.x - moments.y) / 2));
}

TEST(Surf, TheWindsCrestsTurnToTheShore) {
    const Wind wind{10, 225, 30'000};
    const double offshore_deg = heading_deg(open_sea(wind));
    const double inshore_deg = heading_deg(beach(wind));
    const double slowing = std::sqrt(gravity_mps2 * 1) / (gravity_mps2 * jonswap(wind).period_s / (2 * pi));
    fmt::print("crests: {:.1f} degrees off the shore at sea, {:.1f} at 1 m\n", offshore_deg, inshore_deg);
    EXPECT_NEAR(offshore_deg, 45, 10);
    EXPECT_NEAR(inshore_deg, glm::degrees(std::asin(slowing * std::sin(pi / 4))), 5); // Snell's law
}

TEST(Surf, RunsUpTheSandAndDrainsWithoutGoingUnderIt) {
    double least = 1e9;
    double most = 0;
    for (const auto& moment : record(beach({10, 270, 30'000}), line_along_the_shore(0.1), 60, 0.7)) {
        for (const SurfaceSample& sample : moment) {
            const double filled = (sample.surface_m - sample.level_m) / sample.depth_m + 1;
            least = std::min(least, filled);
            most = std::max(most, filled);
        }
    }
    EXPECT_GT(least, 0);
    EXPECT_LT(least, 0.1);
    EXPECT_GT(most, 1.5);
}

/// Each column of a table in the optics folder, by wavelength.
std::map<std::string, std::map<double, double>> optics(const std::string& file) {
    std::string text = read_file(data_folder() / "optics" / file);
    std::ranges::replace(text, ',', ' ');
    std::istringstream header(text.substr(0, text.find('\n')));
    const std::vector<std::string> names(std::istream_iterator<std::string>(header), {});
    std::istringstream rows(text.substr(text.find('\n')));
    std::map<std::string, std::map<double, double>> table;
    for (double wavelength_nm = 0; rows >> wavelength_nm;) {
        for (const std::string& name : std::span(names).subspan(1)) {
            rows >> table[name][wavelength_nm];
        }
    }
    return table;
}

void expect_spectrum(Vec3 rgb, const std::map<double, double>& measured) {
    EXPECT_FLOAT_EQ(rgb.x, measured.at(610));
    EXPECT_FLOAT_EQ(rgb.y, measured.at(550));
    EXPECT_FLOAT_EQ(rgb.z, measured.at(450));
}

TEST(WaterTypes, TheMeasuredOnesAreTheirTablesValues) {
    TARN_NEEDS_DATA();
    const auto jerlov = optics("jerlov_absorption_scattering.csv");
    for (const auto& [name, type] : std::map<std::string, std::string>{
             {"ocean", "IB"}, {"tropical", "II"}, {"coastal", "1C"}, {"harbour", "5C"}}) {
        expect_spectrum(find_water_type(name)->absorption_per_m, jerlov.at("a_" + type));
        expect_spectrum(find_water_type(name)->scattering_per_m, jerlov.at("b_" + type));
    }
    expect_spectrum(find_water_type("pool")->absorption_per_m,
                    optics("pure_water_absorption.csv").at("a_per_m"));
}

TEST(WaterTypes, NoneIsClearerThanPureWater) {
    EXPECT_EQ(water_types().size(), 12U);
    const glm::vec3 pure = to_glm(find_water_type("pool")->absorption_per_m);
    for (const WaterType& water : water_types()) {
        EXPECT_TRUE(glm::all(glm::greaterThanEqual(to_glm(water.absorption_per_m), pure))) << water.name;
    }
}

} // namespace
} // namespace tarn::test

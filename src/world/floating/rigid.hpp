// The six ways in which a rigid body can move. All vectors are along the world's axes.
#pragma once

#include "world/floating/mesh.hpp"

#include <algorithm>
#include <cmath>

namespace tarn::floating {

/// A velocity and a spin, a force and a torque, or a shift and a turn. Each is about the centre of mass.
struct Six {
    glm::dvec3 linear{};
    glm::dvec3 angular{};

    /// A force that acts at `arm`. Its dot product with a velocity is that point's speed along the force.
    static Six at(glm::dvec3 arm, glm::dvec3 force) { return {force, glm::cross(arm, force)}; }

    [[nodiscard]] glm::dvec3 of_point(glm::dvec3 arm) const { return linear + glm::cross(angular, arm); }

    /// The most that any point within `radius_m` can have.
    [[nodiscard]] double most(double radius_m) const {
        return glm::length(linear) + radius_m * glm::length(angular);
    }

    [[nodiscard]] std::array<double, 6> values() const {
        return {linear.x, linear.y, linear.z, angular.x, angular.y, angular.z};
    }

    friend Six operator+(const Six& a, const Six& b) { return {a.linear + b.linear, a.angular + b.angular}; }
    friend Six operator-(const Six& a, const Six& b) { return {a.linear - b.linear, a.angular - b.angular}; }
    friend Six operator*(double scale, const Six& a) { return {scale * a.linear, scale * a.angular}; }
    friend double dot(const Six& a, const Six& b) {
        return glm::dot(a.linear, b.linear) + glm::dot(a.angular, b.angular);
    }
};

/// The matrix of a cross product with `v`.
inline glm::dmat3 crossing(glm::dvec3 v) {
    return {0, v.z, -v.y, -v.z, 0, v.x, v.y, -v.x, 0};
}

/// Of masses whose sum of m r rᵀ is `second`.
inline glm::dmat3 inertia_from(const glm::dmat3& second) {
    return glm::dmat3(second[0][0] + second[1][1] + second[2][2]) - second;
}

/// Takes a change of velocity to an impulse.
struct Inertia {
    std::array<std::array<double, 6>, 6> rows{};

    /// Adds a push along `push` for each unit of velocity along `felt`.
    void add(const Six& push, const Six& felt) {
        const std::array<double, 6> pushes = push.values();
        const std::array<double, 6> felts = felt.values();
        for (int row = 0; row < 6; ++row) {
            for (int column = 0; column < 6; ++column) {
                rows[row][column] += pushes[row] * felts[column];
            }
        }
    }

    /// Adds masses, given by their sum, their moment and their inertia.
    void add(double mass, glm::dvec3 moment, const glm::dmat3& inertia) {
        const glm::dmat3 coupling = crossing(moment);
        for (int row = 0; row < 3; ++row) {
            rows[row][row] += mass;
            for (int column = 0; column < 3; ++column) {
                rows[row][column + 3] -= coupling[column][row];
                rows[row + 3][column] += coupling[column][row];
                rows[row + 3][column + 3] += inertia[column][row];
            }
        }
    }

    /// The change of velocity that an impulse makes, by Gaussian elimination.
    [[nodiscard]] Six change_from(const Six& impulse) const {
        auto left = rows;
        std::array<double, 6> right = impulse.values();
        for (int pivot = 0; pivot < 6; ++pivot) {
            int best = pivot;
            for (int row = pivot + 1; row < 6; ++row) {
                best = std::abs(left[row][pivot]) > std::abs(left[best][pivot]) ? row : best;
            }
            std::swap(left[pivot], left[best]);
            std::swap(right[pivot], right[best]);
            for (int row = 0; row < 6; ++row) {
                const double factor = row == pivot ? 0 : left[row][pivot] / left[pivot][pivot];
                for (int column = pivot; column < 6; ++column) {
                    left[row][column] -= factor * left[pivot][column];
                }
                right[row] -= factor * right[pivot];
            }
        }
        const auto value = [&](int row) { return right[row] / left[row][row]; };
        return {{value(0), value(1), value(2)}, {value(3), value(4), value(5)}};
    }
};

/// A pose, measured from where the host has the body's centre of mass.
struct Stance {
    glm::dvec3 shift_m{};
    glm::dmat3 world_from_body{1};

    [[nodiscard]] Stance moved(const Six& by) const {
        const double angle = glm::length(by.angular);
        const glm::dmat3 turn =
            angle > 0 ? glm::mat3_cast(glm::angleAxis(angle, by.angular / angle)) : glm::dmat3(1);
        return {shift_m + by.linear, turn * world_from_body};
    }
};

} // namespace tarn::floating

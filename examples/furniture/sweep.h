// The game's collision: boxes that lie along the axes, and a sweep of one against another.

#pragma once

#include <algorithm>
#include <cmath>

/// A point, a size or a move in centimetres, with Z up.
struct Vec {
    float x;
    float y;
    float z;

    float along(int axis) const {
        return axis == 0 ? x : axis == 1 ? y : z;
    }
};

inline Vec operator+(Vec one, Vec other) {
    return {one.x + other.x, one.y + other.y, one.z + other.z};
}

inline Vec operator*(Vec vec, float scale) {
    return {vec.x * scale, vec.y * scale, vec.z * scale};
}

struct Box {
    Vec centre;
    Vec size;

    float low(int axis) const {
        return centre.along(axis) - size.along(axis) / 2;
    }

    float high(int axis) const {
        return centre.along(axis) + size.along(axis) / 2;
    }

    float top() const {
        return high(2);
    }
};

/// Where a swept box first touches another.
struct Touch {
    /// How much of the move it had made, from 0 to 1. It is 0 if the two overlapped from the start.
    float share;
    /// The middle of the top edge of where they touch.
    Vec at;
    Vec normal;
};

/// The middle of the stretch of an axis that two boxes share.
inline float shared_middle(const Box &one, const Box &other, int axis) {
    return (std::max(one.low(axis), other.low(axis)) + std::min(one.high(axis), other.high(axis))) / 2;
}

/// Sweeps a box along a move, and returns whether it touches a still one.
inline bool sweep(const Box &moving, Vec move, const Box &still, Touch *touch) {
    // They touch from when they have come to overlap on every axis, until they part on any.
    float enters = -INFINITY;
    float leaves = INFINITY;
    Vec normal = {0, 0, 0};
    for (int axis = 0; axis < 3; axis++) {
        const float step = move.along(axis);
        const float to_near = still.low(axis) - moving.high(axis);
        const float to_far = still.high(axis) - moving.low(axis);
        if (step == 0) {
            if (to_near >= 0 || to_far <= 0) return false;
            continue;
        }
        const float first = std::min(to_near / step, to_far / step);
        leaves = std::min(leaves, std::max(to_near / step, to_far / step));
        if (first > enters) {
            const float back = step > 0 ? -1 : 1;
            enters = first;
            normal = {axis == 0 ? back : 0, axis == 1 ? back : 0, axis == 2 ? back : 0};
        }
    }
    if (enters > leaves || enters > 1 || leaves <= 0) return false;

    const float share = std::max(enters, 0.0f);
    const Box there = {moving.centre + move * share, moving.size};
    const float top = std::min(there.top(), still.top());
    *touch = {share, {shared_middle(there, still, 0), shared_middle(there, still, 1), top}, normal};
    return true;
}

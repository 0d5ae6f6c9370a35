// A sofa is carried over a sill and against a wall. The game has no window: Feelbench shows what it reports.
//
//     c++ -O2 -I../../clients/c furniture.cpp feelbench.cpp -o furniture      (with MinGW, add -lws2_32)
//     feelbench furniture.scene.ron

#include "feelbench.h"
#include "sweep.h"

#include <cstdio>

namespace {

FB_CVAR(float, walk_cm_s, "Walk.Speed", 220.0f);
FB_DESCRIBE(walk_cm_s, 50, 500, "cm/s", "Top speed with the sofa in hand.");
FB_CVAR(float, acceleration_cm_s2, "Walk.Acceleration", 900.0f);
FB_DESCRIBE(acceleration_cm_s2, 200, 3000, "cm/s²", "How soon the carrier gets going, and stops.");
FB_CVAR(float, max_step_cm, "Carry.MaxStep", 45.0f);
FB_DESCRIBE(max_step_cm, 0, 80, "cm", "A hit on anything this low is dropped. Too low, and a sill blocks.");
FB_CVAR(float, reach_cm, "Carry.Reach", 40.0f);
FB_DESCRIBE(reach_cm, 0, 100, "cm", "How far ahead the guard looks. Too short, and the sofa clips a sill.");
FB_CVAR(float, lift_cm_s, "Carry.RaiseSpeed", 160.0f);
FB_DESCRIBE(lift_cm_s, 20, 400, "cm/s", "How fast the sofa is raised and lowered.");
FB_CVAR(float, bounce, "Impact.Bounce", 0.35f);
FB_DESCRIBE(bounce, 0, 1, "×", "Speed away from a wall, as a share of the speed into it. Too high rattles.");
FB_CVAR(float, contact_reset_sec, "Impact.ContactReset", 0.3f);
FB_DESCRIBE(contact_reset_sec, 0, 1, "s", "How long after a hit the next is still the same contact.");
FB_CVAR(float, wobble_deg, "Impact.Wobble", 9.0f);
FB_DESCRIBE(wobble_deg, 0, 25, "deg", "How far an impact at top speed would swing the sofa, with no decay.");
FB_CVAR(float, wobble_hz, "Impact.WobbleHz", 3.0f);
FB_DESCRIBE(wobble_hz, 1, 8, "Hz", "Swings a second. Slow feels heavy.");
FB_CVAR(float, wobble_decay, "Impact.WobbleDecay", 4.0f);
FB_DESCRIBE(wobble_decay, 0.5, 12, "/s", "How fast the swing dies away.");

const float pi = 3.14159265f;
const Vec carrier_size_cm = {40, 50, 176};
const Vec sofa_size_cm = {70, 120, 55};
/// The sofa's middle is this far ahead of the carrier's, and its underside this far above the feet.
const float hold_ahead_cm = 62;
const float hold_above_cm = 18;
/// The gap that is left over a sill, and before a wall.
const float clearance_cm = 4;
const float skin_cm = 0.1f;
/// How fast the feet follow the ground up and down.
const float climb_cm_s = 300;

struct Solid {
    const char *name;
    Box box;
    uint32_t colour;
};

const Solid room[] = {
    {"floor", {{250, 0, -10}, {3000, 3000, 20}}, 0x46536a},
    {"sill", {{260, 0, 15}, {30, 400, 30}}, 0x8f7a5e},
    {"wall", {{640, 0, 110}, {20, 400, 220}}, 0xb5a48e},
};

float moved_towards(float from, float to, float most) {
    return from + std::max(-most, std::min(to - from, most));
}

/// Someone who carries a sofa along X.
class Carrier {
public:
    /// Plays one tick, with the stick at `walk`, from -1 to 1.
    void step(float walk, float dt_sec) {
        since_hit_sec += dt_sec;
        since_impact_sec += dt_sec;
        speed_cm_s = moved_towards(speed_cm_s, walk * walk_cm_s, acceleration_cm_s2 * dt_sec);
        const Path path = guard(speed_cm_s * dt_sec);
        feet_cm.x += path.move_cm;
        feet_cm.z = moved_towards(feet_cm.z, ground_cm(), climb_cm_s * dt_sec);
        underside_cm = moved_towards(underside_cm, path.underside_cm, lift_cm_s * dt_sec);
        if (path.blocker) strike(*path.blocker);
    }

    /// Tells Feelbench where everything is. The guard has reported its own sweeps.
    void report() const {
        fb_signal("wobble_deg", swing_deg());
        fb_limit("wobble_deg", "Impact.Wobble");
        fb_signal("speed_cm_s", speed_cm_s);
        fb_limit("speed_cm_s", "Walk.Speed");
        fb_signal("lift_cm", underside_cm - hold_above_cm);
        fb_state("wall", "%s", since_hit_sec <= contact_reset_sec ? "contact" : "free");
        fb_player(fb_xyz(feet_cm), FB_STANDS);

        fb_capsule(fb_vec(feet_cm.x, 0, feet_cm.z + carrier_size_cm.z / 2), carrier_size_cm.x / 2,
                   carrier_size_cm.z);
        fb_role(FB_ACTOR);
        // A swinging sofa gives way, so that its corner stays out of the wall.
        const float give_cm = std::fabs(std::sin(swing_deg() * pi / 180)) * sofa_size_cm.y / 2;
        const Vec centre_cm = sofa_at(underside_cm).centre + Vec{-give_cm, 0, 0};
        fb_box(fb_xyz(centre_cm), fb_xyz(sofa_size_cm));
        fb_name("sofa");
        fb_role(FB_HELD);
        fb_colour(0x4f8fa8);
        fb_yaw_deg(swing_deg());
        fb_plane(fb_vec(feet_cm.x, 0, feet_cm.z + max_step_cm), 110);
        fb_name("step ceiling");
    }

private:
    /// What the guard allows on one tick.
    struct Path {
        float move_cm;
        /// The height that the sofa must be carried at.
        float underside_cm;
        const Solid *blocker;
    };

    Vec feet_cm = {0, 0, 0};
    float speed_cm_s = 0;
    float underside_cm = hold_above_cm;
    float since_hit_sec = INFINITY;
    float since_impact_sec = 0;
    float impact_swing_deg = 0;

    Box sofa_at(float height_cm) const {
        return {{feet_cm.x + hold_ahead_cm, 0, height_cm + sofa_size_cm.z / 2}, sofa_size_cm};
    }

    float swing_deg() const {
        const float phase = 2 * pi * wobble_hz * since_impact_sec;
        return impact_swing_deg * std::exp(-wobble_decay * since_impact_sec) * std::sin(phase);
    }

    /// The height of the highest top under the carrier.
    float ground_cm() const {
        float highest_cm = 0;
        for (const Solid &solid : room) {
            const float apart_cm = std::fabs(solid.box.centre.x - feet_cm.x);
            const bool is_under = apart_cm < (solid.box.size.x + carrier_size_cm.x) / 2;
            if (is_under) highest_cm = std::max(highest_cm, solid.box.top());
        }
        return highest_cm;
    }

    /// Sweeps the sofa ahead, and judges each thing that it meets.
    Path guard(float move_cm) const {
        // It sweeps at the height that the sofa would have with no lift, or a lift would undo its own cause.
        const Box sofa = sofa_at(feet_cm.z + hold_above_cm);
        const float length_cm = std::max(std::fabs(move_cm), reach_cm);
        const Vec ahead_cm = {std::copysign(length_cm, move_cm), 0, 0};
        const Vec to_cm = sofa.centre + ahead_cm;
        Path path = {move_cm, sofa.low(2), nullptr};
        int hits = 0;
        for (const Solid &solid : room) {
            Touch touch = {};
            if (!sweep(sofa, ahead_cm, solid.box, &touch)) continue;
            hits++;
            fb_sweep_box("guard", fb_xyz(sofa.centre), fb_xyz(to_cm), fb_xyz(sofa.size));
            fb_hit(solid.name, fb_xyz(touch.at), fb_xyz(touch.normal), touch.share * length_cm);
            judge(solid, touch, touch.share * length_cm, &path);
        }
        if (hits == 0) fb_sweep_box("guard", fb_xyz(sofa.centre), fb_xyz(to_cm), fb_xyz(sofa.size));
        return path;
    }

    /// Decides what one hit does to the path, and reports why.
    void judge(const Solid &solid, const Touch &touch, float distance_cm, Path *path) const {
        const float height_cm = touch.at.z - feet_cm.z;
        const float free_cm = std::max(distance_cm - skin_cm, 0.0f);
        fb_gauge("height", height_cm, "Carry.MaxStep");
        fb_gauge_line(fb_vec(touch.at.x, touch.at.y, feet_cm.z), fb_xyz(touch.at));
        if (solid.box.top() - feet_cm.z <= max_step_cm) {
            fb_verdict(FB_DROPPED, "below_step", "the sofa is lifted over the %s", solid.name);
            path->underside_cm = std::max(path->underside_cm, solid.box.top() + clearance_cm);
        } else if (free_cm >= std::fabs(path->move_cm)) {
            fb_verdict(FB_ACCEPTED, "ahead", "the %s is still %.0f cm away", solid.name, distance_cm);
        } else {
            fb_verdict(FB_BLOCKS, "too_high", "the %s is too high to step over", solid.name);
            path->move_cm = std::copysign(free_cm, path->move_cm);
            path->blocker = &solid;
        }
    }

    /// Stops at a solid. Only a hit that begins a contact rebounds, or leaning on a wall would rattle.
    void strike(const Solid &solid) {
        const bool is_impact = since_hit_sec > contact_reset_sec;
        since_hit_sec = 0;
        if (!is_impact) {
            speed_cm_s = 0;
            return;
        }
        fb_event("impact", "new_contact", "Impact.Bounce|Impact.Wobble|Impact.ContactReset",
                 "the sofa strikes the %s at %.0f cm/s, and rebounds at %.0f", solid.name,
                 std::fabs(speed_cm_s), std::fabs(speed_cm_s) * bounce);
        fb_alarm();
        since_impact_sec = 0;
        impact_swing_deg = walk_cm_s > 0 ? wobble_deg * speed_cm_s / walk_cm_s : 0;
        speed_cm_s *= -bounce;
    }
};

void report_room() {
    fb_begin_scenery();
    for (const Solid &solid : room) {
        fb_box(fb_xyz(solid.box.centre), fb_xyz(solid.box.size));
        fb_colour(solid.colour);
    }
    fb_end_scenery();
}

} // namespace

int main() {
    if (fb_mode() == FB_ON_ITS_OWN) {
        std::puts("This game has no window. Open furniture.scene.ron in Feelbench.");
        return 0;
    }
    fb_init("Furniture", 60, FB_CM, FB_Z_UP);
    fb_without(FB_TAKES);
    report_room();

    FbRun run = fb_own_run(60, 1);
    while (fb_next_run(&run)) {
        Carrier carrier;
        while (fb_next_tick()) {
            carrier.step(fb_control("walk", 0), 1 / static_cast<float>(run.hz));
            carrier.report();
            fb_end_frame();
        }
    }
    while (const char *notice = fb_take_notice()) std::fprintf(stderr, "%s\n", notice);
    fb_shutdown();
    return 0;
}

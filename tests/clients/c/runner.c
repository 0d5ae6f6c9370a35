// The conformance game in C. It is the game of tests/cli/clients/runner.rs, and then reports all else that
// the protocol has. Build it in its own folder, which is where its CVars' source is looked for.

#define _POSIX_C_SOURCE 200809L
#define FEELBENCH_IMPLEMENTATION
#include "feelbench.h"

#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

enum { TAKE_TICKS = 20 };

static void sleep_for_a_tick(int hz) {
#ifdef _WIN32
    Sleep((DWORD)(1000 / hz));
#else
    struct timespec tick = {0, 999999999L / hz};
    nanosleep(&tick, NULL);
#endif
}

static void print_notices(void) {
    for (const char *notice = fb_take_notice(); notice; notice = fb_take_notice()) {
        fprintf(stderr, "%s\n", notice);
    }
}

static void report_scenery(void) {
    fb_begin_scenery();
    fb_box(fb_vec(0, 0, -50), fb_vec(800, 400, 100));
    fb_mesh();
    fb_triangle(fb_vec(0, 0, 0), fb_vec(100, 0, 0), fb_vec(0, 100, 0));
    fb_end_scenery();
}

/// Reports the four shapes that every client's game has.
static void report_common_shapes(void) {
    const FbVec centre_cm = fb_vec(100, -300, 200);
    const FbVec size_cm = fb_vec(50, 25, 100);
    fb_actor(centre_cm, size_cm);
    fb_yaw_deg(90);
    fb_box(fb_vec(10, 0, -20), fb_vec(30, 4, 40));
    fb_ray("down", centre_cm, fb_vec(100, -300, -100));
    fb_hit("floor", fb_vec(100, -300, 0), fb_vec(0, 0, 1), FB_NO_DISTANCE);
    fb_sweep_box("ahead", centre_cm, fb_vec(200, -300, 200), size_cm);
    fb_yaw_deg(90);
}

static void report_other_shapes(void) {
    fb_box(fb_vec(0, 0, 80), fb_vec(40, 30, 20));
    fb_name("sofa");
    fb_role(FB_HELD);
    fb_colour(0xc08040);
    fb_rotation(0, 0.6, 0, 0.8);
    fb_sphere(fb_vec(0, 100, 10), 10);
    fb_capsule(fb_vec(0, 200, 50), 20, 100);
    fb_cylinder(fb_vec(0, 300, 50), 20, 100);
    fb_line(fb_vec(0, 0, 0), fb_vec(0, 0, 45));
    fb_plane(fb_vec(0, 0, 45), 50);
    fb_name("step ceiling");
    fb_label(fb_vec(0, 0, 120), "\"h\xc3\xa9\" <b>\\");
}

static void report_sweeps(float max_step_cm) {
    const float top_cm = 30;
    const bool is_low = max_step_cm >= top_cm;
    fb_sweep_box("guard", fb_vec(0, 0, 55), fb_vec(7, 0, 55), fb_vec(44, 36, 6));
    fb_hit("sill", fb_vec(28, 0, top_cm), fb_vec(-1, 0, 0), FB_NO_DISTANCE);
    fb_verdict(is_low ? FB_DROPPED : FB_BLOCKS, is_low ? "below_step" : "too_high", "the sill is 30 cm high");
    fb_gauge("top", top_cm, "Run.maxStep");
    fb_gauge_limit(max_step_cm, NULL);
    fb_gauge_line(fb_vec(28, 0, 0), fb_vec(28, 0, top_cm));
    fb_sweep_sphere("ball", fb_vec(0, 0, 10), fb_vec(50, 0, 10), 10);
    fb_hit("post", fb_vec(40, 0, 10), fb_vec(-1, 0, 0), FB_NO_DISTANCE);
}

/// Reports a player who hops on ticks 11 to 15, and a camera.
static void report_player(int tick) {
    const int z_cm = tick >= 11 && tick <= 15 ? 30 - 10 * abs(tick - 13) : 0;
    fb_player(fb_vec(tick, 0, z_cm), z_cm == 0 ? FB_STANDS : FB_IN_AIR);
    fb_camera(fb_vec(0, -500, 100), fb_vec(0, 0, 100), 50);
}

/// Links to the loopback port that the test names, and returns whether it names one.
static bool connect_if_asked(void) {
    const char *port = getenv("RUNNER_PORT");
    if (!port) return false;
    char address[32];
    snprintf(address, sizeof address, "127.0.0.1:%s", port);
    fb_connect(address, "open-sesame");
    fb_wait_for_values(60);
    return true;
}

int main(void) {
    fb_init("Runner", 60, FB_CM, FB_Z_UP);
    FB_CVAR(double, speed_m_s, "Run.Speed", 2.0);
    FB_DESCRIBE(speed_m_s, 0, 10, "m/s", "Its pace.");
    FB_CVAR(int, lives, "Run.Lives", 3);
    FB_CVAR(bool, is_tired, "Run.IsTired", false);
    FB_TEXT_CVAR(gait, "Run.Gait", "walk", "walk|trot");
    FB_CVAR(float, max_step_cm, "Run.maxStep", 45.0f);
    FB_DESCRIBE(max_step_cm, 0, 0, "cm", NULL);
    report_scenery();
    if (!connect_if_asked() && fb_mode() == FB_ON_ITS_OWN) return 0;

    const bool is_take = fb_mode() == FB_TAKE;
    FbRun run = fb_own_run(60, 1);
    while (fb_next_run(&run)) {
        for (int tick = 0; !(is_take && tick == TAKE_TICKS) && fb_next_tick(); tick++) {
            const bool is_boost_held = is_take && tick >= 5 && tick <= 9;
            const double pace_m_s = speed_m_s * (1 + fb_control("boost", is_boost_held));
            fb_signal("pace_m_s", pace_m_s);
            fb_limit("pace_m_s", "Run.Speed");
            fb_signal("lives", lives);
            fb_signal("is_tired", is_tired);
            fb_signal("lost", NAN);
            fb_state("gait", "%s", gait);
            if (tick % 10 == 0) fb_event("step", "due", "Run.Speed", "a foot came down");
            report_common_shapes();
            report_other_shapes();
            report_sweeps(max_step_cm);
            fb_frame_gauge("pace", pace_m_s, "Run.Speed");
            report_player(tick);
            fb_end_frame();
            print_notices();
            if (!run.is_replay) sleep_for_a_tick(run.hz);
        }
    }
    print_notices();
    fb_shutdown();
    return 0;
}

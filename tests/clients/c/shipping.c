// A game that makes every call, for a shipping build. It exits with 0 if its loop and its defaults work.
// .ci/check-c looks in its object file for symbols of the client, and for the word in all of its strings.

#include "feelbench.h"

#if defined(bool) && !defined(__cplusplus) && !defined(FEELBENCH_IMPLEMENTATION)
#error "a game's own bool would clash with the header's"
#endif
#include <stdbool.h>

#ifdef __cplusplus
FB_CVAR(int, at_file_scope, "TELLTALE.FileScope", 1);
FB_DESCRIBE(at_file_scope, 0, 1, "TELLTALE", "TELLTALE");
#endif

/// Its variables are used only for reports, and must give no warning.
static void report(double height, FbVec at) {
    const FbVec to = fb_xyz(at);
    const int count = 2;
    fb_signal("TELLTALE", height);
    fb_limit("TELLTALE", "TELLTALE");
    fb_state("TELLTALE", "TELLTALE %d", count);
    fb_event("TELLTALE", "TELLTALE", "TELLTALE", "TELLTALE %d", count);
    fb_alarm();
    fb_player(at, FB_STANDS);
    fb_player_on_wall(true);
    fb_player_teleported();
    fb_camera(at, to, 50);
    fb_ortho_camera(at, to, 50);
    fb_camera_up(to);
    fb_camera_aspect(1);
    fb_actor(at, to);
    fb_box(at, to);
    fb_sphere(at, 1);
    fb_capsule(at, 1, 2);
    fb_cylinder(at, 1, 2);
    fb_line(at, to);
    fb_plane(at, 1);
    fb_label(at, "TELLTALE");
    fb_name("TELLTALE");
    fb_colour(0xc08040);
    fb_role(FB_HELD);
    fb_rotation(0, 0, 0, 1);
    fb_yaw_deg(90);
    fb_begin_scenery();
    fb_mesh();
    fb_triangle(at, to, fb_vec(0, 0, 0));
    fb_end_scenery();
    fb_ray("TELLTALE", at, to);
    fb_sweep_box("TELLTALE", at, to, to);
    fb_sweep_sphere("TELLTALE", at, to, 1);
    fb_sweep_capsule("TELLTALE", at, to, 1, 2);
    fb_sweep_cylinder("TELLTALE", at, to, 1, 2);
    fb_hit("TELLTALE", at, to, FB_NO_DISTANCE);
    fb_verdict(FB_BLOCKS, "TELLTALE", "TELLTALE");
    fb_gauge("TELLTALE", 1, "TELLTALE");
    fb_frame_gauge("TELLTALE", 1, "TELLTALE");
    fb_gauge_limit(1, "TELLTALE");
    fb_gauge_line(at, to);
    fb_end_frame_at(height);
    fb_end_frame();
}

static void bind_variables(void) {
    static float speed = 1;
    static double mass = 1;
    static int lives = 1;
    static bool is_tired = false;
    static char tag[4];
    fb_float("TELLTALE", &speed);
    fb_double("TELLTALE", &mass);
    fb_int("TELLTALE", &lives);
    fb_bool("TELLTALE", &is_tired);
    fb_text("TELLTALE", tag, sizeof tag, "TELLTALE");
    FB_BIND(float, speed, "TELLTALE");
    fb_describe(&speed, 0, 1, "TELLTALE", "TELLTALE");
    fb_source_line(&speed, "TELLTALE", 1);
    fb_source_key(&speed, "TELLTALE", "TELLTALE");
    fb_unbind(&speed);
}

int main(void) {
    FB_CVAR(float, jump, "TELLTALE.Jump", 2.0f);
    FB_DESCRIBE(jump, 0, 9, "TELLTALE", "TELLTALE");
    FB_TEXT_CVAR(gait, "TELLTALE.Gait", "walk", "TELLTALE|walk");
    fb_init("TELLTALE", 60, FB_CM, FB_Z_UP);
    bind_variables();
    fb_without(FB_TAKES);
    fb_connect("TELLTALE", "TELLTALE");
    fb_wait_for_values(1);
    fb_receive();

    float height = 0;
    FbRun run = fb_own_run(50, 7);
    while (fb_next_run(&run)) {
        for (int tick = 0; tick < 3 && fb_next_tick(); tick++) {
            height += jump * fb_control("TELLTALE", 0.5f);
            report(height, fb_vec(0, 0, height));
        }
    }
    const char *notice = fb_take_notice();
    const bool is_alone = fb_mode() == FB_ON_ITS_OWN && !fb_is_connected() && !notice;
    const bool is_own_run = run.hz == 50 && run.seed == 7 && !run.is_replay;
    fb_shutdown();
    return is_alone && is_own_run && (int)height == 3 && gait[0] == 'w' ? 0 : 1;
}

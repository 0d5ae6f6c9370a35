// What frames and scenery look like on the wire.

#include "harness.h"

#include <cmath>

namespace {

const FbVec here = {1, 2, 3};
const FbVec there = {4, 5, 6.5f};

/// Ends a frame, and returns what follows its type.
std::string frame(Editor &editor) {
    fb_end_frame_at(NAN);
    const std::string line = editor.next("frame");
    const size_t start = std::string(R"({"type":"frame")").size();
    return line.substr(start, line.size() - start - 1);
}

} // namespace

TEST(reports_signals_states_and_events) {
    Editor editor;
    editor.link();
    fb_signal("x_cm", -1.5);
    fb_limit("x_cm", "Reach");
    fb_state("gear", "%d", 2);
    fb_event("bump", "late", "A|B", "at %d cm/s", 40);
    fb_alarm();
    fb_event("bare", nullptr, nullptr, nullptr);
    CHECK_EQUAL(frame(editor), R"(,"signals":{"x_cm":-1.5},"limits":{"x_cm":"Reach"},"states":{"gear":"2"},)"
                               R"("events":[{"kind":"bump","reason":"late","cvars":["A","B"],)"
                               R"("text":"at 40 cm/s","alarm":true},{"kind":"bare"}])");
    CHECK_EQUAL(frame(editor), "");
}

TEST(gives_each_gauge_to_its_own_cast) {
    Editor editor;
    editor.link();
    fb_sweep_cylinder("body", here, there, 7, 8);
    fb_gauge("top", 30, "MaxStep");
    fb_frame_gauge("pace", 2, nullptr);
    fb_gauge_limit(3, "m/s");
    fb_hit("sill", there, fb_vec(0, 0, 0), 0);
    fb_gauge("gap", 1, nullptr);
    fb_gauge_line(here, there);
    fb_verdict(FB_ACCEPTED, "fits", nullptr);
    fb_ray("down", here, there);
    CHECK_EQUAL(
        frame(editor),
        R"(,"shapes":[{"shape":"sweep","at":[1,2,3],"to":[4,5,6.5],"name":"body","radius":7,)"
        R"("height":8,"form":"cylinder","hit":{"body":"sill","at":[4,5,6.5],"distance":0},)"
        R"("verdict":"accepted","reason":"fits","gauges":[{"name":"top","value":30,"cvar":"MaxStep"},)"
        R"({"name":"gap","value":1,"from":[1,2,3],"to":[4,5,6.5]}]},)"
        R"({"shape":"ray","at":[1,2,3],"to":[4,5,6.5],"name":"down"}],)"
        R"("gauges":[{"name":"pace","value":2,"limit":3,"unit":"m/s"}])");
}

TEST(reports_the_last_player_and_camera) {
    Editor editor;
    editor.link();
    fb_player(there, FB_STANDS);
    fb_player(here, FB_NO_GRAVITY);
    fb_player_on_wall(false);
    fb_player_teleported();
    fb_camera(there, here, 50);
    fb_ortho_camera(here, there, 240);
    fb_camera_up(fb_vec(0, 1, 0));
    fb_camera_aspect(1.5);
    CHECK_EQUAL(frame(editor), R"(,"player":{"at":[1,2,3],"on_wall":false,"teleported":true},"camera":)"
                               R"({"at":[1,2,3],"target":[4,5,6.5],"height":240,"up":[0,1,0],"aspect":1.5})");
}

TEST(leaves_out_what_is_not_a_number_or_belongs_to_nothing) {
    Editor editor;
    editor.link();
    fb_colour(0xffffff);
    fb_hit("nothing", here, here, 1);
    fb_gauge_line(here, there);
    fb_gauge("of no cast", 1, nullptr);
    fb_triangle(here, here, here);
    fb_alarm();
    fb_end_scenery();
    fb_signal("lost", NAN);
    fb_signal("huge", 1e300);
    fb_signal(nullptr, 1);
    fb_sphere(fb_vec(0, INFINITY, 0), 1);
    fb_sphere(here, NAN);
    fb_gauge("of a lost shape", 1, nullptr);
    fb_player(fb_vec(NAN, 0, 0), FB_STANDS);
    fb_ray(nullptr, here, here);
    fb_rotation(0, 0, NAN, 1);
    fb_hit("lost", fb_vec(NAN, 0, 0), here, 1);
    fb_gauge("lost", NAN, nullptr);
    fb_begin_scenery();
    fb_box(here, fb_vec(NAN, 0, 0));
    fb_end_scenery();
    fb_end_frame_at(NAN);
    CHECK_EQUAL(editor.next(), R"({"type":"scenery","shapes":[]})");
    CHECK_EQUAL(editor.next(), R"({"type":"frame","shapes":[{"shape":"ray","at":[1,2,3],"to":[1,2,3]}]})");
}

TEST(cuts_a_frame_that_is_too_large_between_its_items) {
    Editor editor;
    editor.link();
    const std::string name(100, 'n');
    for (int i = 0; i < 3000; i++) {
        fb_signal(name.c_str(), i);
        fb_limit(name.c_str(), "Limit");
        fb_state(name.c_str(), "on");
        fb_event(name.c_str(), "why", "A", "text");
        fb_frame_gauge(name.c_str(), 1, "A");
        fb_ray(name.c_str(), here, there);
        fb_gauge("top", 1, nullptr);
    }
    const std::string cut = frame(editor);
    CHECK(count_of(cut, R"("ray")") > 900 && count_of(cut, R"("ray")") == count_of(cut, R"("top")"));
    CHECK_EQUAL(notices(), "more was reported than a frame holds, and the rest is left out\n");
    fb_signal("after", 1);
    CHECK_EQUAL(frame(editor), R"(,"signals":{"after":1})");
}

TEST(sends_a_large_level_in_lines_that_append) {
    Editor editor;
    editor.link();
    const size_t triangles = 20000;
    fb_begin_scenery();
    fb_mesh();
    fb_name("hill");
    for (size_t i = 0; i < triangles; i++) fb_triangle(here, there, fb_vec(i, 0.123456, 0.654321));
    fb_box(here, there);
    fb_end_scenery();

    editor.game_turn = [] { fb_end_frame(); };
    size_t lines = 0;
    size_t heard = 0;
    for (std::string line; count_of(line, R"("box")") == 0; lines++) {
        line = editor.next("scenery");
        CHECK(count_of(line, R"("append":true)") == (lines == 0 ? 0 : 1));
        CHECK(count_of(line, R"({"shape":"mesh","name":"hill","vertices":[[1,2,3],)") ==
              count_of(line, "mesh"));
        heard += count_of(line, "0.654321]");
    }
    CHECK(lines > 4 && heard == triangles);

    fb_begin_scenery();
    fb_end_scenery();
    CHECK_EQUAL(editor.next("scenery"), R"({"type":"scenery","shapes":[]})");
}

TEST(allocates_nothing_once_it_runs) {
    Editor editor;
    char gait[8] = "walk";
    fb_text("Gait", gait, sizeof gait, "walk|trot");
    editor.link();
    const size_t before = test_allocations;
    for (int tick = 0; tick < 200; tick++) {
        fb_text("Gait", gait, sizeof gait, "walk|trot");
        editor.set("Gait", tick % 2 == 0 ? R"("trot")" : R"("gallop")");
        fb_signal("tick", tick);
        fb_event("step", "due", "Gait", "tick %d", tick);
        for (int i = 0; i < tick; i++) fb_sweep_box("guard", here, there, here);
        fb_gauge("top", 1, "Gait");
        CHECK(count_of(frame(editor), "guard") == static_cast<size_t>(tick));
    }
    editor.die();
    CHECK_HAS(notices(), "cannot hold");
    editor.next_notice();
    editor.welcome();
    editor.next("cvar");
    CHECK(test_allocations == before);
}

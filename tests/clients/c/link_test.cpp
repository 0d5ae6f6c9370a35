// The live link, with an editor that is absent, killed, slow or wrong.

#include "harness.h"

#include <thread>

/// Sends frames and never reads, so that it is a write that finds the editor gone.
static void end_frames_until_unlinked() {
    while (fb_is_connected()) {
        test_clock_sec++;
        fb_end_frame();
    }
}

TEST(greets_with_its_name_space_and_token) {
    Editor editor;
    fb_init("Hop", 120, FB_M, FB_Y_UP_LEFT);
    fb_connect(editor.address().c_str(), "open-sesame");
    CHECK_EQUAL(editor.accept(), R"({"type":"hello","version":1,"game":"Hop","hz":120,"token":"open-sesame",)"
                                 R"("unit":"m","axes":"y_up_left"})");
}

TEST(plays_on_with_no_editor_and_links_when_one_comes) {
    Editor editor(Editor::Port::Closed);
    fb_init("Test", 50, FB_CM, FB_Z_UP);
    fb_connect(editor.address().c_str(), nullptr);
    CHECK(!fb_wait_for_values(1000));
    for (int frame = 0; frame < 200; frame++) {
        test_clock_sec++;
        CHECK(fb_next_tick());
        fb_signal("unheard", 1);
        fb_end_frame();
    }
    CHECK_EQUAL(notices(), editor.address() + ": no editor is listening\n");

    editor.listen();
    editor.welcome();
    CHECK_HAS(editor.next_notice(), "linked to the editor");
    fb_end_frame();
    CHECK_EQUAL(editor.next("frame"), R"({"type":"frame","time_sec":4})");
}

TEST(looks_up_no_name) {
    for (const char *address : {"", "editor:1", "127.0.0.1", "127.0.0.1:", "127.0.0.1:65536", "[]:1", ":1"}) {
        const Editor editor;
        fb_init("Test", 50, FB_CM, FB_Z_UP);
        fb_connect(address, nullptr);
        CHECK_HAS(editor.next_notice(), "not a numeric one");
    }
}

TEST(says_when_it_was_not_initialised) {
    const Editor editor;
    fb_connect(editor.address().c_str(), nullptr);
    fb_end_frame();
    CHECK(!fb_receive());
    CHECK_EQUAL(notices(), "fb_init has not been called\n");
}

TEST(waits_for_its_first_values) {
    Editor editor;
    int lives = 3;
    fb_int("Lives", &lives);
    editor.link();
    editor.leave_game_to_its_thread();
    std::thread editing([&] {
        editor.next("ready");
        editor.send(R"({"type": "set", "name": "Lives", "value": 7})");
        editor.send(R"({"type": "synced"})");
    });
    CHECK(fb_wait_for_values(1));
    CHECK(lives == 7);
    editing.join();
    CHECK(!fb_wait_for_values(0));
}

TEST(outlives_a_killed_editor_and_tells_the_next_everything) {
    Editor editor;
    int lives = 3;
    fb_int("Lives", &lives);
    fb_begin_scenery();
    fb_sphere(fb_vec(1, 2, 3), 4);
    fb_end_scenery();
    editor.link();
    fb_end_frame();
    const std::string scenery = editor.next("scenery");
    CHECK_EQUAL(editor.set("Lives", "9"), "9");

    editor.die();
    end_frames_until_unlinked();
    CHECK_HAS(notices(), "the editor closed the connection");
    editor.welcome();
    CHECK_EQUAL(editor.next(), R"({"type":"cvar","name":"Lives","default":3,"integer":true,"value":9})");
    fb_end_frame();
    CHECK_EQUAL(editor.next(), scenery);
}

TEST(gets_no_signal_for_writing_to_an_editor_that_has_closed) {
    Editor editor;
    editor.link();
    editor.quit();
    end_frames_until_unlinked();
    CHECK_HAS(notices(), "the editor closed the connection");
}

TEST(drops_frames_for_a_slow_editor_but_no_cvar_or_value) {
    Editor editor;
    int lives = 3;
    bool is_late = true;
    fb_int("Lives", &lives);
    editor.link();
    // That is 32 MB, which is more than the system will hold.
    const int frames = 2000;
    const std::string name(4000, 'x');
    for (int frame = 0; frame < frames; frame++) {
        for (int i = 0; i < 4; i++) fb_ray(name.c_str(), fb_vec(0, 0, 0), fb_vec(0, 0, 1));
        test_clock_sec += 0.0021;
        fb_end_frame();
    }
    editor.send(R"({"type": "set", "name": "Lives", "value": 7})");
    while (!fb_receive()) continue;
    fb_bool("IsLate", &is_late);

    int heard = 0;
    std::string line = editor.next("frame");
    for (; count_of(line.substr(0, 20), "frame") == 1; line = editor.next()) heard++;
    CHECK(heard > 0 && heard < frames);
    CHECK_EQUAL(line, R"({"type":"value","name":"Lives","value":7})");
    CHECK_HAS(editor.next(), R"({"type":"cvar","name":"IsLate")");
}

TEST(sends_a_frame_at_once_unless_it_has_just_sent) {
    Editor editor;
    editor.link();
    test_clock_sec += 0.05;
    fb_end_frame_at(1);
    fb_end_frame_at(2);
    editor.leave_game_to_its_thread();
    CHECK_EQUAL(editor.next(), R"({"type":"frame","time_sec":1})");
    test_clock_sec += 0.05;
    fb_receive();
    CHECK_EQUAL(editor.next(), R"({"type":"frame","time_sec":2})");
}

TEST(pings_when_idle_and_leaves_a_silent_editor) {
    Editor editor;
    editor.link();
    test_clock_sec += 4.5;
    CHECK_EQUAL(editor.next(), R"({"type":"ping"})");
    CHECK(fb_is_connected());
    test_clock_sec++;
    CHECK_HAS(editor.next_notice(), "the editor has gone silent");
    CHECK_HAS(editor.accept(), "hello");
}

TEST(tells_of_a_refusal_on_one_line_and_tries_again) {
    Editor editor;
    fb_init("Test", 50, FB_CM, FB_Z_UP);
    fb_connect(editor.address().c_str(), nullptr);
    editor.accept();
    editor.send(R"({"type": "error", "message": "wrong\ntoken\u001b %s"})");
    CHECK_EQUAL(editor.next_notice(), editor.address() + ": the editor refused the link: wrong token  %s");
    CHECK_HAS(editor.accept(), "hello");
}

TEST(hangs_up_on_garbage_and_keeps_its_values) {
    const std::string set = R"({"type": "set", "name": "Lives", "value": )";
    const std::string deep = set + std::string(100000, '[');
    for (const std::string &garbage : {std::string("HTTP/1.1 400"), std::string("\0\xff", 2), std::string(),
                                       std::string("[1]"), set + "9", set + "9}}", set + "9.}", deep}) {
        Editor editor;
        int lives = 3;
        fb_int("Lives", &lives);
        editor.link();
        editor.send(garbage);
        CHECK_HAS(editor.next_notice(), "is not a message");
        CHECK(lives == 3);
        editor.welcome();
        CHECK_EQUAL(editor.set("Lives", "4"), "4");
    }
}

TEST(hangs_up_on_a_line_that_is_too_long) {
    Editor editor;
    editor.link();
    editor.write(std::string(300000, ' '));
    CHECK_HAS(editor.next_notice(), "too long");
    CHECK_HAS(editor.accept(), "hello");
}

TEST(reads_lines_that_come_byte_by_byte_and_passes_over_unknown_ones) {
    Editor editor;
    int lives = 3;
    fb_int("Lives", &lives);
    editor.link();
    const std::string lines =
        R"({"type": "later", "name": "Lives", "value": 1})"
        "\r\n"
        R"({"more": [{"value": "]}\""}, null], "value": 9, "name": "Lives", "type": "set"})"
        "\n";
    for (const char byte : lines) {
        CHECK(!fb_receive());
        editor.write(std::string(1, byte));
    }
    CHECK_EQUAL(editor.next("value"), R"({"type":"value","name":"Lives","value":9})");
}

TEST(tells_of_a_fault_once_a_minute) {
    Editor editor;
    int lives = 3;
    fb_int("Lives", &lives);
    editor.link();
    editor.set("Lives", "true");
    editor.set("Lives", "true");
    CHECK_EQUAL(notices(), "Lives cannot hold the value true\n");
    test_clock_sec += 60;
    editor.send(R"({"type": "ping"})");
    editor.set("Lives", "true");
    CHECK_EQUAL(notices(), "Lives cannot hold the value true\n");
}

TEST(goes_on_without_a_link_when_memory_runs_out) {
    for (size_t allowed = 0; allowed < 30; allowed++) {
        const Editor editor;
        test_allocations_allowed = test_allocations + allowed;
        int lives = 3;
        fb_int("Lives", &lives);
        fb_describe(&lives, 0, 9, "lives", "How many.");
        fb_init("Test", 50, FB_CM, FB_Z_UP);
        fb_connect(editor.address().c_str(), "token");
        fb_begin_scenery();
        fb_mesh();
        fb_triangle(fb_vec(0, 0, 0), fb_vec(1, 0, 0), fb_vec(0, 1, 0));
        fb_end_scenery();
        CHECK(fb_next_tick());
        fb_end_frame();
        CHECK(lives == 3);
        if (allowed == 0) CHECK_HAS(notices(), "not enough memory");
    }
    test_allocations_allowed = SIZE_MAX;
}

// The run loop: a game on its own, replayed, and played for a take.

#include "harness.h"

#include <thread>

namespace {

/// Plays every run that comes, with the player's hand on `jump`.
void play(int *runs) {
    int lives = 3;
    fb_int("Lives", &lives);
    fb_begin_scenery();
    fb_end_scenery();
    FbRun run = fb_own_run(50, 0);
    while (fb_next_run(&run)) {
        while (fb_next_tick()) {
            fb_signal("jump", fb_control("jump", 0.35f));
            fb_signal("lives", lives);
            fb_end_frame();
        }
    }
    *runs = run.count;
}

/// A launched game on a thread of its own, since it waits for the editor.
class LaunchedGame {
public:
    explicit LaunchedGame(Editor &launcher) : editor(launcher) {
        editor.leave_game_to_its_thread();
        editor.launch("replay");
        thread = std::thread(play, &runs);
    }

    /// Kills the editor, and returns how many runs the game had begun when it ended.
    int runs_when_left() {
        editor.die();
        thread.join();
        return runs;
    }

private:
    Editor &editor;
    int runs = 0;
    std::thread thread;
};

/// Brings a launched game on this thread to the start of a run.
FbRun begin_run(Editor &editor, const std::string &line) {
    editor.welcome();
    editor.next("ready");
    editor.send(line);
    FbRun run = fb_own_run(50, 0);
    CHECK(fb_next_run(&run));
    return run;
}

} // namespace

TEST(plays_one_run_on_its_own) {
    const Editor unused;
    fb_init("Test", 50, FB_CM, FB_Z_UP);
    FbRun run = fb_own_run(50, 7);
    CHECK(fb_mode() == FB_ON_ITS_OWN);
    CHECK(fb_next_run(&run) && run.hz == 50 && run.seed == 7 && !run.is_replay);
    CHECK(fb_next_tick() && fb_control("jump", 0.5f) == 0.5f);
    CHECK(!fb_next_run(&run));
}

TEST(replays_input_and_timed_edits_and_starts_over) {
    Editor editor;
    LaunchedGame game(editor);
    editor.welcome();
    CHECK_HAS(editor.next(), R"({"type":"cvar","name":"Lives")");
    CHECK_HAS(editor.next(), "scenery");
    CHECK_EQUAL(editor.next(), R"({"type":"ready"})");
    editor.send(R"({"type": "run", "ticks": 3, "hz": 10, "seed": 1, "values": {"Lives": 5},)"
                R"( "input": [{"tick": 1, "controls": {"duck": 1, "jump": 1.0}}],)"
                R"( "edits": [{"tick": 2, "values": {"Lives": 6}}]})");
    CHECK_EQUAL(editor.next(), R"({"type":"frame","time_sec":0,"signals":{"jump":0,"lives":5}})");
    CHECK_EQUAL(editor.next(), R"({"type":"frame","time_sec":0.1,"signals":{"jump":1,"lives":5}})");
    CHECK_EQUAL(editor.next(), R"({"type":"frame","time_sec":0.2,"signals":{"jump":1,"lives":6}})");
    CHECK_EQUAL(editor.next(), R"({"type":"ready"})");

    editor.send(R"({"type": "run", "ticks": 1, "hz": 10, "seed": 1, "values": {}, "input": []})");
    CHECK_EQUAL(editor.next(), R"({"type":"frame","time_sec":0,"signals":{"jump":0,"lives":3}})");
    CHECK_EQUAL(editor.next(), R"({"type":"ready"})");
    CHECK(game.runs_when_left() == 2);
}

TEST(takes_a_long_run_and_drops_none_of_its_frames) {
    Editor editor;
    LaunchedGame game(editor);
    editor.welcome();
    editor.next("ready");
    const int ticks = 20000;
    std::string run = R"({"type": "run", "ticks": )" + std::to_string(ticks) + R"(, "input": [)";
    for (int tick = 0; tick < ticks; tick++) {
        run += R"({"tick": )" + std::to_string(tick) + R"(, "controls": {"jump": )";
        run += std::to_string(tick) + (tick + 1 < ticks ? "}}," : "}}]}");
    }
    editor.send(run);
    for (int tick = 0; tick < ticks; tick++) {
        CHECK_HAS(editor.next("frame"), R"("jump":)" + std::to_string(tick) + ",");
    }
    CHECK(game.runs_when_left() == 1);
}

TEST(ends_a_replay_whose_editor_is_killed) {
    Editor editor;
    LaunchedGame game(editor);
    editor.welcome();
    editor.next("ready");
    editor.send(R"({"type": "run", "ticks": 2000000000})");
    editor.next("frame");
    CHECK(game.runs_when_left() == 1);
}

TEST(has_no_run_if_its_launcher_is_gone) {
    const Editor editor(Editor::Port::Closed);
    editor.launch("replay");
    FbRun run = fb_own_run(50, 0);
    CHECK(!fb_next_run(&run) && !fb_next_tick());
    CHECK_HAS(notices(), "no editor is listening");
}

TEST(says_what_it_supports_when_launched) {
    const std::string hello = R"({"type":"hello","version":1,"game":"Test","hz":50,"token":"launched",)"
                              R"("unit":"cm","axes":"z_up","replay":true,)";
    for (const FbFeature lacking : {FB_TAKES, FB_TIMED_EDITS}) {
        Editor editor;
        editor.launch("replay");
        fb_without(lacking);
        CHECK_EQUAL(editor.accept(), hello + (lacking == FB_TAKES ? R"("edits":true})" : R"("play":true})"));
    }
}

TEST(records_controls_and_answers_edits_in_a_take) {
    Editor editor;
    int lives = 3;
    fb_int("Lives", &lives);
    editor.launch("play");
    FbRun run =
        begin_run(editor, R"({"type": "play", "hz": 30, "seed": 4294967295, "values": {"Lives": 5}})");
    CHECK(fb_mode() == FB_TAKE && !run.is_replay && run.hz == 30 && run.seed == UINT32_MAX && lives == 5);

    editor.send(R"({"type": "edit", "values": {"Lives": 6}})");
    while (lives != 6) CHECK(fb_next_tick());
    CHECK(fb_control("jump", 0.35f) == 0.35f);
    fb_end_frame();
    CHECK_EQUAL(editor.next(), R"({"type":"value","name":"Lives","value":6})");
    CHECK_EQUAL(editor.next(), R"({"type":"frame","time_sec":0,"controls":{"jump":0.35}})");

    editor.quit();
    while (fb_next_tick()) continue;
    CHECK(!fb_next_run(&run));
    CHECK_EQUAL(notices(), "");
}

TEST(allocates_nothing_during_a_replay) {
    Editor editor;
    editor.launch("replay");
    begin_run(editor, R"({"type": "run", "ticks": 9, "input": [{"tick": 4, "controls": {"jump": 1}}]})");
    const size_t before = test_allocations;
    float held_ticks = 0;
    while (fb_next_tick()) {
        held_ticks += fb_control("jump", 0);
        fb_end_frame();
    }
    CHECK(held_ticks == 5 && test_allocations == before);
}

TEST(warns_of_a_cvar_that_comes_after_the_first_run) {
    Editor editor;
    editor.launch("replay");
    begin_run(editor, R"({"type": "run", "ticks": 1})");
    int lives = 3;
    fb_int("Lives", &lives);
    CHECK_EQUAL(notices(), "Lives is declared too late to be tuned in a run\n");
}

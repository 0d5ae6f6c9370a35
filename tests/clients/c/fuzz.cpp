// A libFuzzer target: its input is all that an editor says, to a live game and then to a launched one.
// The game must not crash, must keep its values valid, and must answer only in JSON.

#define FEELBENCH_IMPLEMENTATION
#include "feelbench.h"

#include "strict_json.h"

namespace {

const int most_ticks = 4;

void require(bool holds) {
    if (!holds) abort();
}

/// A game with a CVar of each type, which reports all that it is given.
struct Game {
    float speed = 2;
    double mass = 0.1;
    int lives = 3;
    bool is_tired = false;
    char gait[8] = "walk";
    char tag[12] = "";

    void declare() {
        fb_float("Speed", &speed);
        fb_double("Mass", &mass);
        fb_int("Lives", &lives);
        fb_bool("IsTired", &is_tired);
        fb_text("Gait", gait, sizeof gait, "walk|trot");
        fb_text("Tag", tag, sizeof tag, nullptr);
    }

    void tick() const {
        require(strcmp(gait, "walk") == 0 || strcmp(gait, "trot") == 0);
        require(strlen(tag) < sizeof tag && fbi_is_finite(speed) && fbi_is_finite(mass));
        fb_signal(tag, mass);
        fb_sphere(fb_vec(speed, lives, is_tired), fb_control("jump", 1));
        while (const char *notice = fb_take_notice()) {
            require(strchr(notice, '\n') == nullptr);
            fb_label(fb_vec(0, 0, 0), "%s", notice);
        }
        fb_end_frame();
    }
};

/// Puts the client where it has said hello, and the editor has said all this. Returns the editor's socket.
int connect_to(const uint8_t *bytes, size_t size) {
    int ends[2];
    require(socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0, ends) == 0);
    require(write(ends[1], bytes, size) == static_cast<ssize_t>(size));
    shutdown(ends[1], SHUT_WR);
    fbi_keep(&fbi.address, "the fuzzer");
    fbi.handle = ends[0];
    fbi.link = FBI_GREETING;
    fbi.heard_at_sec = FEELBENCH_CLOCK_SEC();
    return ends[1];
}

void hear(int editor, std::string *heard) {
    char bytes[4096];
    for (ssize_t count = 0; (count = read(editor, bytes, sizeof bytes)) > 0;) {
        heard->append(bytes, static_cast<size_t>(count));
    }
}

void play(const uint8_t *bytes, size_t size, FbMode mode) {
    Game game;
    game.declare();
    fb_init("Fuzz", 60, FB_CM, FB_Z_UP);
    const int editor = connect_to(bytes, size);
    fbi.is_launched = mode != FB_ON_ITS_OWN;
    if (fbi.is_launched) fbi.phase = FBI_BETWEEN_RUNS;
    std::string heard;
    FbRun run = fb_own_run(60, 1);
    while (fb_next_run(&run)) {
        require(run.hz > 0);
        for (int tick = 0; tick < most_ticks && fb_next_tick(); tick++) {
            game.tick();
            hear(editor, &heard);
        }
    }
    fb_shutdown();
    hear(editor, &heard);
    close(editor);
    for (size_t at = 0; at < heard.size(); at = heard.find('\n', at) + 1) {
        require(heard.back() == '\n' && StrictJson::accepts(heard.substr(at, heard.find('\n', at) - at)));
    }
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    play(bytes, size, FB_ON_ITS_OWN);
    play(bytes, size, FB_REPLAY);
    return 0;
}

// What 10 signals and 5 sweeps cost a game on each frame, with the reading and sending, over loopback.
//
//     c++ -O2 -pthread -Iclients/c benches/c/frame.cpp -o frame && ./frame
//
// At 60 Hz every third frame has a send, which wakes the editor, and the caches have gone cold. It exits with
// 1 if a mean is over the budget, or a frame allocates or is dropped.

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cmath>
#include <cstdlib>
#include <numeric>
#include <string>
#include <thread>
#include <vector>

static size_t allocations = 0;

static void *counted_realloc(void *block, size_t size_bytes) {
    allocations++;
    return std::realloc(block, size_bytes);
}

#define FEELBENCH_REALLOC counted_realloc
#define FEELBENCH_FREE std::free
#define FEELBENCH_IMPLEMENTATION
#include "feelbench.h"

namespace {

using Clock = std::chrono::steady_clock;

const double budget_us = 20;
const size_t quick_frames = 5000;
const size_t slow_frames = 600;

FB_CVAR(float, max_step_cm, "Carry.MaxStep", 45.0f);

/// Welcomes a game, and counts its lines until it leaves.
void play_editor(int listener, std::atomic<long> *lines) {
    const int game = accept(listener, nullptr, nullptr);
    const std::string greeting = "{\"type\":\"welcome\",\"version\":1}\n";
    const std::string ping = "{\"type\":\"ping\"}\n";
    send(game, greeting.data(), greeting.size(), MSG_NOSIGNAL);
    std::vector<char> bytes(65536);
    for (long reads = 1;; reads++) {
        const ssize_t count = recv(game, bytes.data(), bytes.size(), 0);
        if (count <= 0) break;
        *lines += std::count(bytes.begin(), bytes.begin() + count, '\n');
        if (reads % 100 == 0) send(game, ping.data(), ping.size(), MSG_NOSIGNAL);
    }
    close(game);
}

/// Listens on a loopback port that the system picks, and returns its address.
std::string listen_on_loopback(int listener) {
    FbiAddress address = {};
    socklen_t size = sizeof address.v4;
    address.v4.sin_family = AF_INET;
    address.v4.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    if (bind(listener, &address.any, size) != 0 || listen(listener, 1) != 0) std::abort();
    getsockname(listener, &address.any, &size);
    return "127.0.0.1:" + std::to_string(ntohs(address.v4.sin_port));
}

/// Reports one frame. Its numbers have all their digits, as a game's do.
void report(float x_cm) {
    static const char *const signals[] = {"x_cm",    "y_cm",       "z_cm",     "speed_cm_s", "yaw_deg",
                                          "lift_cm", "wobble_deg", "idle_sec", "health",     "gap_cm"};
    fb_receive();
    for (const char *name : signals) {
        x_cm *= 1.013f;
        fb_signal(name, x_cm);
    }
    for (int sweep = 0; sweep < 5; sweep++) {
        x_cm *= 1.013f;
        const FbVec at = fb_vec(x_cm, x_cm * 0.37f, x_cm * 0.11f);
        const FbVec hit = fb_vec(at.x + 28, at.y + 3, at.z - 5);
        fb_sweep_box("guard", at, fb_vec(at.x + 7, at.y + 1, at.z), fb_vec(44, 36, 6));
        fb_hit("sill", hit, fb_vec(-0.8f, 0.6f, 0), x_cm * 0.01f);
        fb_verdict(FB_DROPPED, "below_step", "the sill is lower than a step");
        fb_gauge("top", hit.z, "Carry.MaxStep");
        fb_gauge_line(fb_vec(hit.x, hit.y, 0), hit);
    }
    fb_end_frame();
}

/// Times frames that come at a rate, prints their cost, and returns its mean.
double measure_us(size_t frames, int hz) {
    std::vector<double> costs_us(frames);
    float x_cm = 100;
    for (double &cost_us : costs_us) {
        x_cm += 0.137f;
        const Clock::time_point start = Clock::now();
        report(x_cm);
        cost_us = std::chrono::duration<double, std::micro>(Clock::now() - start).count();
        while (Clock::now() - start < std::chrono::microseconds(1000000 / hz)) continue;
    }
    std::sort(costs_us.begin(), costs_us.end());
    const double mean_us =
        std::accumulate(costs_us.begin(), costs_us.end(), 0.0) / static_cast<double>(frames);
    std::printf("at %d Hz: median %.1f us, mean %.1f us, 99th percentile %.1f us\n", hz, costs_us[frames / 2],
                mean_us, costs_us[frames * 99 / 100]);
    return mean_us;
}

} // namespace

int main() {
    const int listener = socket(AF_INET, SOCK_STREAM, 0);
    fb_init("Benchmark", 60, FB_CM, FB_Z_UP);
    fb_connect(listen_on_loopback(listener).c_str(), nullptr);
    std::atomic<long> lines(0);
    std::thread editor(play_editor, listener, &lines);
    while (!fb_is_connected()) fb_receive();

    const size_t allocations_before = allocations;
    const double quick_us = measure_us(quick_frames, 5000);
    const double mean_us = std::max(quick_us, measure_us(slow_frames, 60));
    const size_t allocated = allocations - allocations_before;
    fb_shutdown();
    editor.join();

    // The other two lines are the hello and the CVar.
    const auto heard = static_cast<size_t>(lines - 2);
    const size_t frames = quick_frames + slow_frames;
    std::printf("%zu allocations; %zu of %zu frames heard\n", allocated, heard, frames);
    return mean_us <= budget_us && allocated == 0 && heard >= frames ? 0 : 1;
}

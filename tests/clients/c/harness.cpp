// Runs the client's tests: all of them, or those whose names have the first argument in them.

#include "harness.h"
#include "strict_json.h"

#include <arpa/inet.h>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>
#include <thread>
#include <unistd.h>
#include <utility>
#include <vector>

namespace {

/// A test that would wait for ever is ended after this long.
const unsigned hang_sec = 30;
/// How long the client waits before it connects again, and a little over how long it holds frames back.
const double retry_sec = 0.5;
const double batch_sec = 0.041;
const size_t line_limit_bytes = size_t{256} * 1024;

std::vector<std::pair<const char *, void (*)()>> &tests() {
    static std::vector<std::pair<const char *, void (*)()>> all;
    return all;
}

bool is_readable(int socket) {
    pollfd watched = {socket, POLLIN, 0};
    return poll(&watched, 1, 0) > 0;
}

} // namespace

Test::Test(const char *name, void (*body)()) noexcept {
    tests().emplace_back(name, body);
}

void check(bool holds, const std::string &what, const char *file, int line) {
    if (holds) return;
    std::fprintf(stderr, "%s:%d: failed: %.2000s\n", file, line, what.c_str());
    std::_Exit(1);
}

void check_equal(const std::string &found, const std::string &wanted, const char *file, int line) {
    check(found == wanted, "\n" + found + "\nis not\n" + wanted, file, line);
}

void check_has(const std::string &found, const std::string &part, const char *file, int line) {
    check(found.find(part) != std::string::npos, part + " is not in\n" + found, file, line);
}

size_t count_of(const std::string &text, const std::string &part) {
    size_t count = 0;
    for (size_t at = 0; at + part.size() <= text.size(); at++) {
        if (text[at] == part[0] && text.compare(at, part.size(), part) == 0) count++;
    }
    return count;
}

std::string notices() {
    std::string all;
    while (const char *notice = fb_take_notice()) all += std::string(notice) + "\n";
    return all;
}

Editor::Editor(Port port) : listener(socket(AF_INET, SOCK_STREAM, 0)) {
    sockaddr_in any_port = {};
    any_port.sin_family = AF_INET;
    any_port.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    CHECK(bind(listener, reinterpret_cast<sockaddr *>(&any_port), sizeof any_port) == 0);
    if (port == Port::Listening) listen();
}

Editor::~Editor() {
    if (connection >= 0) die();
    close(listener);
    // The game's variables have ended by now, so this also shows that shutting down leaves them alone.
    fb_shutdown();
}

void Editor::leave_game_to_its_thread() {
    game_turn = [] { std::this_thread::yield(); };
    keeps_time = false;
}

void Editor::pass_time(double time_sec) const {
    if (keeps_time) test_clock_sec += time_sec;
}

std::string Editor::address() const {
    sockaddr_in bound = {};
    socklen_t size = sizeof bound;
    CHECK(getsockname(listener, reinterpret_cast<sockaddr *>(&bound), &size) == 0);
    return "127.0.0.1:" + std::to_string(ntohs(bound.sin_port));
}

void Editor::listen() const {
    CHECK(::listen(listener, 8) == 0);
}

std::string Editor::accept() {
    if (connection >= 0) close(connection);
    unread.clear();
    pass_time(retry_sec);
    while (!is_readable(listener)) game_turn();
    connection = ::accept(listener, nullptr, nullptr);
    const int is_on = 1;
    setsockopt(connection, IPPROTO_TCP, TCP_NODELAY, &is_on, sizeof is_on);
    return next();
}

void Editor::welcome() {
    CHECK_HAS(accept(), R"({"type":"hello",)");
    send(R"({"type": "welcome", "version": 1})");
}

void Editor::link() {
    fb_init("Test", 50, FB_CM, FB_Z_UP);
    fb_connect(address().c_str(), nullptr);
    welcome();
    while (!fb_is_connected()) game_turn();
    notices();
}

void Editor::launch(const char *mode) const {
    setenv("FEELBENCH_MODE", mode, 1);
    setenv("FEELBENCH_ADDRESS", address().c_str(), 1);
    setenv("FEELBENCH_TOKEN", "launched", 1);
    fb_init("Test", 50, FB_CM, FB_Z_UP);
}

void Editor::die() {
    const linger at_once = {1, 0};
    setsockopt(connection, SOL_SOCKET, SO_LINGER, &at_once, sizeof at_once);
    quit();
}

void Editor::quit() {
    close(connection);
    connection = -1;
}

void Editor::write(const std::string &bytes) const {
    for (size_t at = 0; at < bytes.size();) {
        const ssize_t sent = ::send(connection, &bytes[at], bytes.size() - at, MSG_DONTWAIT | MSG_NOSIGNAL);
        if (sent < 0 && errno != EAGAIN) return;
        if (sent < 0) game_turn();
        if (sent > 0) at += static_cast<size_t>(sent);
    }
}

void Editor::send(const std::string &line) const {
    write(line + "\n");
}

std::string Editor::next() {
    while (unread.find('\n') == std::string::npos) {
        if (keeps_time && !is_readable(connection)) {
            pass_time(batch_sec);
            // Or the game would take a long test for a silent editor.
            if (++batches_passed % 50 == 0) send(R"({"type":"ping"})");
        }
        while (!is_readable(connection)) game_turn();
        char bytes[16384];
        const ssize_t count = recv(connection, bytes, sizeof bytes, 0);
        CHECK(count > 0);
        unread.append(bytes, static_cast<size_t>(count));
    }
    std::string line = unread.substr(0, unread.find('\n'));
    unread.erase(0, line.size() + 1);
    CHECK(line.size() < line_limit_bytes);
    check(StrictJson::accepts(line), "this is not JSON: " + line, __FILE__, __LINE__);
    return line;
}

std::string Editor::next(const std::string &type) {
    for (;;) {
        std::string line = next();
        if (line.rfind(R"({"type":")" + type + '"', 0) == 0) return line;
    }
}

std::string Editor::set(const std::string &name, const std::string &json) {
    send(R"({"type": "set", "name": ")" + name + R"(", "value": )" + json + "}");
    const std::string line = next("value");
    const std::string key = R"(,"value":)";
    const size_t at = line.find(key) + key.size();
    return line.substr(at, line.size() - at - 1);
}

std::string Editor::next_notice() const {
    for (;;) {
        if (const char *notice = fb_take_notice()) return notice;
        game_turn();
    }
}

int main(int count, char **arguments) {
    int passed = 0;
    for (const auto &test : tests()) {
        if (count > 1 && count_of(test.first, arguments[1]) == 0) continue;
        std::fprintf(stderr, "%s\n", test.first);
        alarm(hang_sec);
        unsetenv("FEELBENCH_MODE");
        test_clock_sec = 0;
        test.second();
        passed++;
    }
    std::fprintf(stderr, "%d passed\n", passed);
    return passed > 0 ? 0 : 1;
}

// How tests are declared, and the editor that stands in for the real one.

#pragma once

#include "feelbench.h"
#include "hooks.h"

#include <string>

/// Adds a test to those that are run.
struct Test {
    Test(const char *name, void (*body)()) noexcept;
};

#define TEST(name) \
    static void name(); \
    static const Test name##_is_a_test(#name, name); \
    static void name()

/// Ends the program with a message, unless something holds.
void check(bool holds, const std::string &what, const char *file, int line);
void check_equal(const std::string &found, const std::string &wanted, const char *file, int line);
void check_has(const std::string &found, const std::string &part, const char *file, int line);

#define CHECK(condition) check(condition, #condition, __FILE__, __LINE__)
#define CHECK_EQUAL(found, wanted) check_equal(found, wanted, __FILE__, __LINE__)
#define CHECK_HAS(found, part) check_has(found, part, __FILE__, __LINE__)

/// How often a part occurs in some text.
size_t count_of(const std::string &text, const std::string &part);
/// The client's unread notices, one a line.
std::string notices();

/// An editor on a loopback port. It runs on the game's thread, and so gives the game a turn whenever it
/// waits. It checks that each line is valid JSON within the protocol's limit.
class Editor {
public:
    /// Whether its port takes connections from the start.
    enum class Port { Listening, Closed };

    explicit Editor(Port port = Port::Listening);
    Editor(const Editor &) = delete;
    Editor &operator=(const Editor &) = delete;
    ~Editor();

    /// What the game does while the editor waits.
    void (*game_turn)() = [] { fb_receive(); };

    /// Gives the game no more turns, and leaves its clock alone.
    void leave_game_to_its_thread();
    std::string address() const;
    void listen() const;
    /// Takes the game's next connection, and returns its hello.
    std::string accept();
    /// Takes the game's next connection, and welcomes it.
    void welcome();
    /// Starts a game, and has it link.
    void link();
    /// Starts a game as if it had been launched in this mode.
    void launch(const char *mode) const;
    /// Resets the connection, as the system does for a process that is killed.
    void die();
    /// Closes the connection in good order.
    void quit();

    /// Sends bytes, or as many as the game takes before it hangs up.
    void write(const std::string &bytes) const;
    void send(const std::string &line) const;
    /// The game's next line.
    std::string next();
    /// The game's next line of a type. Those before it are passed over.
    std::string next(const std::string &type);
    /// Sets a CVar to some JSON, and returns the JSON of the value that the game answers with.
    std::string set(const std::string &name, const std::string &json);
    /// Gives the game turns until it has a notice, and returns that.
    std::string next_notice() const;

private:
    int listener = -1;
    int connection = -1;
    int batches_passed = 0;
    bool keeps_time = true;
    std::string unread;

    void pass_time(double time_sec) const;
};

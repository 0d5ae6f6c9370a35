// Feelbench's client for C99 and C++11: live tuning, takes and replay. The manual is docs/c.md.
//
// Define FEELBENCH_IMPLEMENTATION before including this in one source file. On Windows that brings in
// Winsock, so give it a file of its own, and with MinGW link with -lws2_32.
// Define FEELBENCH_DISABLED in every file of a shipping build, and nothing of this is left.
//
//     fb_init("Hop", 60, FB_CM, FB_Z_UP);
//     FB_CVAR(float, jump_cm_s, "Hop.JumpSpeed", 700.0f);
//     fb_connect(FB_DEFAULT_ADDRESS, NULL);
//     FbRun run = fb_own_run(60, seed);
//     while (fb_next_run(&run)) {
//         World world = new_world(run.seed);
//         while (fb_next_tick()) {
//             step(&world, fb_control("jump", is_space_down()), jump_cm_s, 1.0 / run.hz);
//             fb_signal("height_cm", world.height_cm);
//             fb_end_frame();
//             if (!run.is_replay) draw_and_wait(&world);
//         }
//     }
//
// Make every call from one thread. Text is UTF-8 and is copied; NULL leaves it out. A number that is NaN or
// infinite is left out, and so is a shape or a gauge that cannot do without it.

#ifndef FEELBENCH_H
#define FEELBENCH_H

#include <stddef.h>
#include <stdint.h>

/// The language's own bool. Many C games define that word themselves, so stdbool.h is kept from them.
#ifdef __cplusplus
typedef bool FbBool;
#else
typedef _Bool FbBool;
#endif

/// Goes before each function. Define it to export them from a shared library.
#ifndef FEELBENCH_API
#define FEELBENCH_API
#endif

#if defined(__MINGW32__) && !defined(__clang__)
#define FBI_PRINTF(place) __attribute__((format(gnu_printf, place, (place) + 1)))
#elif defined(__GNUC__)
#define FBI_PRINTF(place) __attribute__((format(printf, place, (place) + 1)))
#else
#define FBI_PRINTF(place)
#endif

#ifdef __GNUC__
#define FBI_MAYBE_UNUSED __attribute__((unused))
#else
#define FBI_MAYBE_UNUSED
#endif

#ifdef __cplusplus
/// Lets a call be made at file scope, as the argument of a constructor.
struct FbiCall {
    explicit FbiCall(int /*unused*/) noexcept {}
};
#define FBI_CALL(label, ...) const FbiCall label(((__VA_ARGS__), 0))
#define FBI_MAKE(type, ...) (type{__VA_ARGS__})
#define FBI_CAST(type, value) static_cast<type>(value)
extern "C" {
#else
#define FBI_CALL(label, ...) (__VA_ARGS__)
#define FBI_MAKE(type, ...) ((type){__VA_ARGS__})
#define FBI_CAST(type, value) ((type)(value))
#endif

// ---- The link --------------------------------------------------------------------------------------------

/// Where the editor listens, unless its user chose otherwise.
#define FB_DEFAULT_ADDRESS "127.0.0.1:7463"

/// The unit of every length that the game reports.
typedef enum FbUnit { FB_CM, FB_M, FB_PX } FbUnit;

/// The game's axes. Those that do not say otherwise are right-handed.
typedef enum FbAxes {
    FB_Z_UP,        ///< As in Blender and Quake.
    FB_Y_UP,        ///< As in raylib and Godot.
    FB_Z_UP_LEFT,   ///< As in Unreal.
    FB_Y_UP_LEFT,   ///< As in Unity.
    FB_FLAT_Y_DOWN, ///< 2D, as in SDL.
    FB_FLAT_Y_UP    ///< 2D, as in Box2D.
} FbAxes;

/// What a launched game is taken to support, until it says otherwise.
typedef enum FbFeature {
    FB_TAKES,      ///< It can be played by hand.
    FB_TIMED_EDITS ///< It follows a value that changes between two ticks.
} FbFeature;

/// Names the game, which ends at most `hz` frames a second. Only CVars may come before this.
FEELBENCH_API void fb_init(const char *game, int hz, FbUnit unit, FbAxes axes);
/// Says that the game lacks a feature. Call it before the first run.
FEELBENCH_API void fb_without(FbFeature feature);
/// Looks for an editor at a numeric `host:port` from now on, and again whenever it goes away.
/// It does nothing in a game that Feelbench has launched.
FEELBENCH_API void fb_connect(const char *address, const char *token);
/// Waits until the editor's values are in force, and returns whether they are. It gives up as soon as it
/// finds that no editor listens. Call it once the CVars are declared.
FEELBENCH_API FbBool fb_wait_for_values(double timeout_sec);
/// Takes in the editor's values, and returns whether any changed. A game with no run loop calls it at the
/// start of every frame, also while it is paused.
FEELBENCH_API FbBool fb_receive(void);
/// Whether anyone hears the reports, for a game that would spare the work of making them.
FEELBENCH_API FbBool fb_is_connected(void);
/// The oldest unread sentence for the game's log, or NULL. It lasts until the next call of any function.
FEELBENCH_API const char *fb_take_notice(void);
/// Gives the last frames 0.1 s to leave, closes the link, forgets every CVar and frees all memory.
FEELBENCH_API void fb_shutdown(void);

// ---- CVars -----------------------------------------------------------------------------------------------

/// The most bytes that a text CVar holds, with its terminator.
#define FB_TEXT_BYTES 256

/// Defines a static variable of the type float, double, int or bool, and makes it a CVar. Keep it on one
/// line, which is where its value is written back. In C++ it may stand at file scope.
#define FB_CVAR(type, variable, name, value) \
    FBI_MAYBE_UNUSED static type variable = value; \
    FBI_CALL(variable##_is_a_cvar, fb_##type(name, &(variable)), \
             fb_source_line(&(variable), __FILE__, __LINE__))

/// As FB_CVAR, for an array of char. `choices` are such as "walk|trot", or NULL for any text.
#define FB_TEXT_CVAR(variable, name, value, choices) \
    FBI_MAYBE_UNUSED static char variable[FB_TEXT_BYTES] = value; \
    FBI_CALL(variable##_is_a_cvar, fb_text(name, variable, FB_TEXT_BYTES, choices), \
             fb_source_line(variable, __FILE__, __LINE__))

/// As fb_describe, for a variable of FB_CVAR. In C++ it may stand at file scope.
#define FB_DESCRIBE(variable, low, high, unit, help) \
    FBI_CALL(variable##_is_described, fb_describe(&(variable), low, high, unit, help))

/// Makes a CVar of a variable or a field that exists, and that is given its value in this file.
#define FB_BIND(type, variable, name) \
    (fb_##type(name, &(variable)), fb_source_key(&(variable), __FILE__, #variable))

/// These make a variable a CVar, whose default is what it holds now. It must last until fb_unbind or
/// fb_shutdown. If the name is taken, the variable joins that CVar and is given its value.
/// The game may write to the variable too, and the editor is then told.
FEELBENCH_API void fb_float(const char *name, float *variable);
FEELBENCH_API void fb_double(const char *name, double *variable);
FEELBENCH_API void fb_int(const char *name, int *variable);
FEELBENCH_API void fb_bool(const char *name, FbBool *variable);
FEELBENCH_API void fb_text(const char *name, char *variable, size_t size_bytes, const char *choices);
/// Lets go of a variable that is about to end. Its CVar stays, and keeps its value.
FEELBENCH_API void fb_unbind(const void *variable);

/// Gives a variable's CVar the ends of its slider, a unit and a tooltip. Equal ends are left out.
FEELBENCH_API void fb_describe(const void *variable, double low, double high, const char *unit,
                               const char *help);
/// Says on which line a variable's default is written.
FEELBENCH_API void fb_source_line(const void *variable, const char *file, int line);
/// Says what a variable's default is assigned to in a file, as in `key = 1.0f` or `#define key 1`.
/// Of a path such as `player->key`, the last name counts.
FEELBENCH_API void fb_source_key(const void *variable, const char *file, const char *key);

// ---- Runs and takes --------------------------------------------------------------------------------------

/// Who started the game, and what for.
typedef enum FbMode { FB_ON_ITS_OWN, FB_REPLAY, FB_TAKE } FbMode;

/// How to play the game from its start.
typedef struct FbRun {
    int hz;           ///< Ticks a second. Step the game by its inverse, and never by the clock.
    uint32_t seed;    ///< The seed for all that is random.
    FbBool is_replay; ///< Whether it needs no window, and goes as fast as it can.
    int count;        ///< How many runs have begun.
} FbRun;

/// The one run that the game plays if Feelbench has not launched it.
#define fb_own_run(hz, seed) FBI_MAKE(FbRun, FBI_CAST(int, hz), FBI_CAST(uint32_t, seed), 0, 0)

/// Says who started the game. It is known from the start, so a replay need open no window.
FEELBENCH_API FbMode fb_mode(void);
/// Waits for the next run, and puts its values in force. Declare every CVar first; exit once it is false.
FEELBENCH_API FbBool fb_next_run(FbRun *run);
/// Begins a tick, and returns false if the run is over. It takes the place of fb_receive.
FEELBENCH_API FbBool fb_next_tick(void);
/// A control's value on this tick: the recorded one in a replay, and otherwise `from_player`.
FEELBENCH_API float fb_control(const char *name, float from_player);

// ---- Reports ---------------------------------------------------------------------------------------------

/// A point, a size or a direction, in the game's unit and axes. In 2D, z is passed over.
typedef struct FbVec {
    float x;
    float y;
    float z;
} FbVec;

/// Makes an FbVec of any three numbers.
#define fb_vec(x, y, z) FBI_MAKE(FbVec, FBI_CAST(float, x), FBI_CAST(float, y), FBI_CAST(float, z))
/// Makes an FbVec of any vector that has an x, a y and a z.
#define fb_xyz(vector) fb_vec((vector).x, (vector).y, (vector).z)

/// What holds the player up.
typedef enum FbFooting { FB_IN_AIR, FB_STANDS, FB_NO_GRAVITY } FbFooting;

/// Plots a number. A name that ends in a unit, such as `height_cm`, is shown with that unit.
FEELBENCH_API void fb_signal(const char *name, double value);
/// Gives a signal's plot a guide line at a CVar's value.
FEELBENCH_API void fb_limit(const char *signal_name, const char *cvar);
/// Reports the state that something is in, which is drawn as a band. Its text is formatted as by printf.
FEELBENCH_API void fb_state(const char *name, const char *format, ...) FBI_PRINTF(2);
/// Reports what happened, the CVars that decided it, such as "Hop.Speed|Hop.Gravity", and a sentence.
FEELBENCH_API void fb_event(const char *kind, const char *reason, const char *cvars, const char *format, ...)
    FBI_PRINTF(4);
/// Makes the last event stand out: something went wrong for the player.
FEELBENCH_API void fb_alarm(void);

/// Reports the player, which gives the trail, the jump events and their metrics.
FEELBENCH_API void fb_player(FbVec at, FbFooting footing);
/// Says whether that player is on a wall.
FEELBENCH_API void fb_player_on_wall(FbBool is_on_wall);
/// Says that this frame put that player elsewhere.
FEELBENCH_API void fb_player_teleported(void);

/// Reports a camera, whose field of view is from top to bottom.
FEELBENCH_API void fb_camera(FbVec at, FbVec target, double fov_deg);
/// Reports a camera with no perspective that sees this height. In 2D, `at` is the middle of what it sees.
FEELBENCH_API void fb_ortho_camera(FbVec at, FbVec target, double height);
/// Rolls that camera.
FEELBENCH_API void fb_camera_up(FbVec up);
/// Gives that camera's width over its height.
FEELBENCH_API void fb_camera_aspect(double aspect);

/// Sends what was reported, as one step at a fixed rate. The live link drops it if the editor is behind.
FEELBENCH_API void fb_end_frame(void);
/// As fb_end_frame, at this time on the game's clock.
FEELBENCH_API void fb_end_frame_at(double time_sec);

// ---- Shapes ----------------------------------------------------------------------------------------------

/// What a solid is to the player.
typedef enum FbRole {
    FB_ACTOR, ///< The camera follows it.
    FB_HELD,  ///< The actor carries it, and the section view measures it.
    FB_GUIDE  ///< It is drawn as an outline.
} FbRole;

/// These each draw a shape. `at` is a solid's centre, and sizes and heights are whole.
FEELBENCH_API void fb_actor(FbVec at, FbVec size);
FEELBENCH_API void fb_box(FbVec at, FbVec size);
FEELBENCH_API void fb_sphere(FbVec at, double radius);
FEELBENCH_API void fb_capsule(FbVec at, double radius, double height);
FEELBENCH_API void fb_cylinder(FbVec at, double radius, double height);
FEELBENCH_API void fb_line(FbVec at, FbVec to);
FEELBENCH_API void fb_plane(FbVec at, double radius);
FEELBENCH_API void fb_label(FbVec at, const char *format, ...) FBI_PRINTF(2);

/// These each add to the last shape or cast, once. A colour is such as 0xc08040; a rotation is a quaternion.
FEELBENCH_API void fb_name(const char *name);
FEELBENCH_API void fb_colour(uint32_t rgb);
FEELBENCH_API void fb_role(FbRole role);
FEELBENCH_API void fb_rotation(double x, double y, double z, double w);
FEELBENCH_API void fb_yaw_deg(double yaw_deg);

/// The shapes between these two stand still, and replace the last such. Each editor and run is sent them.
FEELBENCH_API void fb_begin_scenery(void);
FEELBENCH_API void fb_end_scenery(void);
/// Begins a mesh in the scenery. Give it any name and colour next, and then its triangles.
FEELBENCH_API void fb_mesh(void);
FEELBENCH_API void fb_triangle(FbVec a, FbVec b, FbVec c);

// ---- Casts and gauges ------------------------------------------------------------------------------------

/// What the game's code did with a hit.
typedef enum FbVerdict { FB_ACCEPTED, FB_BLOCKS, FB_DROPPED } FbVerdict;

/// Stands for a hit's distance where the game has none.
#define FB_NO_DISTANCE (-1.0)

/// These each report a cast from `at` to `to`. Report it once for each thing that it met.
FEELBENCH_API void fb_ray(const char *name, FbVec at, FbVec to);
FEELBENCH_API void fb_sweep_box(const char *name, FbVec at, FbVec to, FbVec size);
FEELBENCH_API void fb_sweep_sphere(const char *name, FbVec at, FbVec to, double radius);
FEELBENCH_API void fb_sweep_capsule(const char *name, FbVec at, FbVec to, double radius, double height);
FEELBENCH_API void fb_sweep_cylinder(const char *name, FbVec at, FbVec to, double radius, double height);
/// Says what the last cast met, and how far it had gone. A normal of zero is left out.
FEELBENCH_API void fb_hit(const char *body, FbVec at, FbVec normal, double distance);
/// Says what came of that hit, with a word for the rule that decided, and a sentence.
FEELBENCH_API void fb_verdict(FbVerdict verdict, const char *reason, const char *format, ...) FBI_PRINTF(3);

/// Adds a number that decided the last cast, and the CVar that limits it.
FEELBENCH_API void fb_gauge(const char *name, double value, const char *cvar);
/// As fb_gauge, for a number that belongs to no cast.
FEELBENCH_API void fb_frame_gauge(const char *name, double value, const char *cvar);
/// Gives the last gauge a limit and a unit, in place of its CVar's.
FEELBENCH_API void fb_gauge_limit(double limit, const char *unit);
/// Draws the last gauge as a dimension line.
FEELBENCH_API void fb_gauge_line(FbVec from, FbVec to);

#ifdef __cplusplus
}
#endif

// ---- Shipping builds -------------------------------------------------------------------------------------

#ifdef FEELBENCH_DISABLED

// Arguments are checked and count as used, but are not evaluated, and leave no code even unoptimised.
#define FBI_SKIP(call) (0 ? (void)(call) : (void)0)

#undef FBI_CALL
#ifdef __cplusplus
#define FBI_CALL(label, ...) static_assert(sizeof((__VA_ARGS__), 0) != 0, "")
#else
#define FBI_CALL(label, ...) (__VA_ARGS__)
#endif

// A call, unlike a constant, may have its result ignored with no warning.
#ifdef __GNUC__
static inline FbBool fbi_false(double unused) __attribute__((always_inline, unused));
#endif
static inline FbBool fbi_false(double unused) {
    (void)unused;
    return 0;
}

#define fb_wait_for_values(timeout_sec) fbi_false(timeout_sec)
#define fb_receive() fbi_false(0)
#define fb_is_connected() fbi_false(0)
#define fb_take_notice() FBI_CAST(const char *, NULL)
#define fb_mode() FB_ON_ITS_OWN
#define fb_next_run(run) ((run)->count++ == 0)
#define fb_next_tick() (!fbi_false(0))
#define fb_control(name, from_player) (0 ? fb_control(name, 0) : FBI_CAST(float, from_player))
#define fb_init(...) FBI_SKIP(fb_init(__VA_ARGS__))
#define fb_without(...) FBI_SKIP(fb_without(__VA_ARGS__))
#define fb_connect(...) FBI_SKIP(fb_connect(__VA_ARGS__))
#define fb_shutdown() FBI_SKIP(fb_shutdown())
#define fb_float(...) FBI_SKIP(fb_float(__VA_ARGS__))
#define fb_double(...) FBI_SKIP(fb_double(__VA_ARGS__))
#define fb_int(...) FBI_SKIP(fb_int(__VA_ARGS__))
#define fb_bool(...) FBI_SKIP(fb_bool(__VA_ARGS__))
#define fb_text(...) FBI_SKIP(fb_text(__VA_ARGS__))
#define fb_unbind(...) FBI_SKIP(fb_unbind(__VA_ARGS__))
#define fb_describe(...) FBI_SKIP(fb_describe(__VA_ARGS__))
#define fb_source_line(...) FBI_SKIP(fb_source_line(__VA_ARGS__))
#define fb_source_key(...) FBI_SKIP(fb_source_key(__VA_ARGS__))
#define fb_signal(...) FBI_SKIP(fb_signal(__VA_ARGS__))
#define fb_limit(...) FBI_SKIP(fb_limit(__VA_ARGS__))
#define fb_state(...) FBI_SKIP(fb_state(__VA_ARGS__))
#define fb_event(...) FBI_SKIP(fb_event(__VA_ARGS__))
#define fb_alarm() FBI_SKIP(fb_alarm())
#define fb_player(...) FBI_SKIP(fb_player(__VA_ARGS__))
#define fb_player_on_wall(...) FBI_SKIP(fb_player_on_wall(__VA_ARGS__))
#define fb_player_teleported() FBI_SKIP(fb_player_teleported())
#define fb_camera(...) FBI_SKIP(fb_camera(__VA_ARGS__))
#define fb_ortho_camera(...) FBI_SKIP(fb_ortho_camera(__VA_ARGS__))
#define fb_camera_up(...) FBI_SKIP(fb_camera_up(__VA_ARGS__))
#define fb_camera_aspect(...) FBI_SKIP(fb_camera_aspect(__VA_ARGS__))
#define fb_end_frame() FBI_SKIP(fb_end_frame())
#define fb_end_frame_at(...) FBI_SKIP(fb_end_frame_at(__VA_ARGS__))
#define fb_actor(...) FBI_SKIP(fb_actor(__VA_ARGS__))
#define fb_box(...) FBI_SKIP(fb_box(__VA_ARGS__))
#define fb_sphere(...) FBI_SKIP(fb_sphere(__VA_ARGS__))
#define fb_capsule(...) FBI_SKIP(fb_capsule(__VA_ARGS__))
#define fb_cylinder(...) FBI_SKIP(fb_cylinder(__VA_ARGS__))
#define fb_line(...) FBI_SKIP(fb_line(__VA_ARGS__))
#define fb_plane(...) FBI_SKIP(fb_plane(__VA_ARGS__))
#define fb_label(...) FBI_SKIP(fb_label(__VA_ARGS__))
#define fb_name(...) FBI_SKIP(fb_name(__VA_ARGS__))
#define fb_colour(...) FBI_SKIP(fb_colour(__VA_ARGS__))
#define fb_role(...) FBI_SKIP(fb_role(__VA_ARGS__))
#define fb_rotation(...) FBI_SKIP(fb_rotation(__VA_ARGS__))
#define fb_yaw_deg(...) FBI_SKIP(fb_yaw_deg(__VA_ARGS__))
#define fb_begin_scenery() FBI_SKIP(fb_begin_scenery())
#define fb_end_scenery() FBI_SKIP(fb_end_scenery())
#define fb_mesh() FBI_SKIP(fb_mesh())
#define fb_triangle(...) FBI_SKIP(fb_triangle(__VA_ARGS__))
#define fb_ray(...) FBI_SKIP(fb_ray(__VA_ARGS__))
#define fb_sweep_box(...) FBI_SKIP(fb_sweep_box(__VA_ARGS__))
#define fb_sweep_sphere(...) FBI_SKIP(fb_sweep_sphere(__VA_ARGS__))
#define fb_sweep_capsule(...) FBI_SKIP(fb_sweep_capsule(__VA_ARGS__))
#define fb_sweep_cylinder(...) FBI_SKIP(fb_sweep_cylinder(__VA_ARGS__))
#define fb_hit(...) FBI_SKIP(fb_hit(__VA_ARGS__))
#define fb_verdict(...) FBI_SKIP(fb_verdict(__VA_ARGS__))
#define fb_gauge(...) FBI_SKIP(fb_gauge(__VA_ARGS__))
#define fb_frame_gauge(...) FBI_SKIP(fb_frame_gauge(__VA_ARGS__))
#define fb_gauge_limit(...) FBI_SKIP(fb_gauge_limit(__VA_ARGS__))
#define fb_gauge_line(...) FBI_SKIP(fb_gauge_line(__VA_ARGS__))

#endif // FEELBENCH_DISABLED
#endif // FEELBENCH_H

// ==== The implementation ==================================================================================

#if defined(FEELBENCH_IMPLEMENTATION) && !defined(FEELBENCH_DISABLED) && !defined(FBI_IMPLEMENTED)
#define FBI_IMPLEMENTED

#include <float.h>
#include <limits.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/// The allocator. Define both to use the game's own.
#ifndef FEELBENCH_REALLOC
#define FEELBENCH_REALLOC realloc
#define FEELBENCH_FREE free
#endif

/// The steady clock, in seconds. Define it to use the game's own.
#ifndef FEELBENCH_CLOCK_SEC
#define FEELBENCH_CLOCK_SEC fbi_system_clock_sec
#define FBI_NEEDS_CLOCK
#endif

// ---- The system ------------------------------------------------------------------------------------------

/// What a socket is waited on for.
typedef enum FbiWait { FBI_TO_READ, FBI_TO_WRITE } FbiWait;

#ifdef _WIN32

#ifndef WIN32_LEAN_AND_MEAN
#define WIN32_LEAN_AND_MEAN
#endif
#ifndef NOMINMAX
#define NOMINMAX
#endif
#include <winsock2.h>
#include <ws2tcpip.h>
#ifdef _MSC_VER
#pragma comment(lib, "ws2_32.lib")
#pragma warning(push)
#pragma warning(disable : 4996) // It would have getenv replaced by a call that only it has.
#endif

typedef SOCKET FbiSocket;
typedef int FbiByteCount;
#define FBI_SEND_FLAGS 0

static bool fbi_open_socket(FbiSocket *opened, int family) {
    // Winsock is left running, since loading it again for each retry would hold up a frame.
    static bool is_started = false;
    WSADATA version;
    u_long is_on = 1;
    if (!is_started) is_started = WSAStartup(MAKEWORD(2, 2), &version) == 0;
    *opened = socket(family, SOCK_STREAM, 0);
    if (*opened == INVALID_SOCKET) return false;
    SetHandleInformation((HANDLE)*opened, HANDLE_FLAG_INHERIT, 0);
    ioctlsocket(*opened, (long)FIONBIO, &is_on);
    return true;
}

static void fbi_close_socket(FbiSocket handle) {
    closesocket(handle);
}

static bool fbi_would_block(void) {
    return WSAGetLastError() == WSAEWOULDBLOCK;
}

// WSAPoll misses a refused connection on older Windows, so this selects.
static bool fbi_wait(FbiSocket handle, FbiWait what, int timeout_ms) {
    fd_set ready = {1, {handle}};
    fd_set failed = {1, {handle}};
    struct timeval timeout = {timeout_ms / 1000, timeout_ms % 1000 * 1000};
    bool is_read = what == FBI_TO_READ;
    return select(0, is_read ? &ready : NULL, is_read ? NULL : &ready, &failed, &timeout) > 0;
}

#ifdef FBI_NEEDS_CLOCK
static double fbi_system_clock_sec(void) {
    LARGE_INTEGER count;
    LARGE_INTEGER count_per_sec;
    QueryPerformanceCounter(&count);
    QueryPerformanceFrequency(&count_per_sec);
    return (double)count.QuadPart / (double)count_per_sec.QuadPart;
}
#endif

#else

#include <arpa/inet.h>
#include <errno.h>
#include <fcntl.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/times.h>
#include <time.h>
#include <unistd.h>

typedef int FbiSocket;
typedef size_t FbiByteCount;
#ifdef MSG_NOSIGNAL
#define FBI_SEND_FLAGS MSG_NOSIGNAL
#else
#define FBI_SEND_FLAGS 0
#endif

static bool fbi_open_socket(FbiSocket *opened, int family) {
    *opened = socket(family, SOCK_STREAM, 0);
    if (*opened < 0) return false;
    fcntl(*opened, F_SETFD, FD_CLOEXEC);
    fcntl(*opened, F_SETFL, O_NONBLOCK);
#ifdef SO_NOSIGPIPE
    int is_on = 1;
    setsockopt(*opened, SOL_SOCKET, SO_NOSIGPIPE, &is_on, sizeof is_on);
#endif
    return true;
}

static void fbi_close_socket(FbiSocket handle) {
    close(handle);
}

static bool fbi_would_block(void) {
    return errno == EAGAIN || errno == EINPROGRESS || errno == EINTR;
}

static bool fbi_wait(FbiSocket handle, FbiWait what, int timeout_ms) {
    struct pollfd watched = {handle, (short)(what == FBI_TO_READ ? POLLIN : POLLOUT), 0};
    return poll(&watched, 1, timeout_ms) > 0;
}

#ifdef FBI_NEEDS_CLOCK
static double fbi_system_clock_sec(void) {
#ifdef CLOCK_MONOTONIC
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
#else
    // Strict C99 hides the finer clock.
    struct tms unused;
    return (double)times(&unused) / (double)sysconf(_SC_CLK_TCK);
#endif
}
#endif

#endif // _WIN32

// ---- State -----------------------------------------------------------------------------------------------

#define FBI_KIB ((size_t)1024)
#define FBI_LINE_BYTES (256 * FBI_KIB)
#define FBI_RUN_LINE_BYTES (65537 * FBI_KIB)
#define FBI_SCENERY_BYTES (262144 * FBI_KIB)
/// Frames are dropped while this much waits to be sent.
#define FBI_QUEUED_BYTES (512 * FBI_KIB)
/// A replay's frames are sent, and the scenery's lines and meshes are cut, at about this size.
#define FBI_BATCH_BYTES (64 * FBI_KIB)
/// Frames that come this soon after a send wait for the next, since a send costs more than writing a frame.
#define FBI_BATCH_SEC 0.04
#define FBI_RETRY_SEC 0.5
#define FBI_PING_SEC 1.0
#define FBI_PATIENCE_SEC 5.0

enum {
    FBI_NAME_BYTES = 129,
    FBI_SENTENCE_BYTES = 1024,
    FBI_STRING_BYTES = 4096,
    FBI_MOST_CVARS = 4096,
    FBI_MOST_CONTROLS = 256,
    FBI_MOST_NOTICES = 32,
    FBI_MOST_DEPTH = 32
};

/// Bytes that grow up to a limit. Most hold JSON items, of which the last may be open for more keys.
typedef struct FbiBuffer {
    char *bytes;
    size_t size;
    size_t capacity;
    size_t most;
    size_t item_at;
    bool is_open;
    bool has_overflowed;
    /// Whether the open item lacks a number that it needs, and so is to be left out.
    bool is_void;
} FbiBuffer;

/// A stretch of JSON. An empty one stands for a value that is left out.
typedef struct FbiJson {
    const char *at;
    const char *end;
} FbiJson;

typedef enum FbiType { FBI_FLOAT, FBI_DOUBLE, FBI_INT, FBI_BOOL, FBI_TEXT } FbiType;

typedef union FbiValue {
    float as_float;
    double as_double;
    int as_int;
    bool as_bool;
    char as_text[FB_TEXT_BYTES];
} FbiValue;

/// What the editor has yet to be told of a CVar. Only the newest value waits, however far behind it is.
typedef enum FbiUntold { FBI_NOTHING, FBI_VALUE, FBI_DECLARATION } FbiUntold;

typedef struct FbiCVar {
    char *name;
    char *unit;
    char *help;
    char *choices;
    char *file;
    char *key;
    int line;
    FbiType type;
    FbiUntold untold;
    size_t size_bytes;
    double low;
    double high;
    FbiValue initial;
    FbiValue value;
} FbiCVar;

/// A variable of the game's that follows a CVar.
typedef struct FbiBinding {
    void *variable;
    size_t cvar;
} FbiBinding;

typedef struct FbiControl {
    char name[FBI_NAME_BYTES];
    float value;
} FbiControl;

/// The changes of a replay that are yet to come, of its input or of its values.
typedef struct FbiTrack {
    FbiJson rest;
    FbiJson next;
    double next_tick;
} FbiTrack;

typedef struct FbiTold {
    uint32_t hash;
    double at_sec;
} FbiTold;

/// The parts of a frame, in the order of fbi_parts.
typedef enum FbiPart {
    FBI_SIGNALS,
    FBI_LIMITS,
    FBI_STATES,
    FBI_CONTROLS,
    FBI_EVENTS,
    FBI_SHAPES,
    FBI_GAUGES,
    FBI_PLAYER,
    FBI_CAMERA,
    FBI_PART_COUNT
} FbiPart;

/// How each part is written. Together they fit a line, so no frame is ever too long.
static const struct {
    const char *opening;
    const char *closing;
    size_t most_kib;
} fbi_parts[FBI_PART_COUNT] = {
    {",\"signals\":{", "}", 16}, {",\"limits\":{", "}", 8},  {",\"states\":{", "}", 8},
    {",\"controls\":{", "}", 8}, {",\"events\":[", "]", 24}, {",\"shapes\":[", "]", 180},
    {",\"gauges\":[", "]", 8},   {",\"player\":", "", 1},    {",\"camera\":", "", 1},
};

typedef enum FbiLink { FBI_UNLINKED, FBI_CONNECTING, FBI_GREETING, FBI_LINKED } FbiLink;
typedef enum FbiSync { FBI_NOT_ASKED, FBI_TO_ASK, FBI_ASKED, FBI_ANSWERED } FbiSync;
typedef enum FbiPhase { FBI_NOT_STARTED, FBI_BETWEEN_RUNS, FBI_REPLAYING, FBI_PLAYING, FBI_OVER } FbiPhase;

/// All that the client knows. It starts as zeros, so a CVar may be declared before main.
typedef struct FbiClient {
    char *game;
    int hz;
    FbUnit unit;
    FbAxes axes;
    bool lacks[FB_TIMED_EDITS + 1];
    bool is_launched;

    FbiBuffer cvars;
    FbiBuffer bindings;
    bool has_new_values;

    char *address;
    char *token;
    FbiSocket handle;
    FbiLink link;
    FbiSync sync;
    double retry_at_sec;
    double heard_at_sec;
    double sent_at_sec;
    FbiBuffer out;
    FbiBuffer in;
    size_t line_at;
    size_t searched_to;

    FbiPhase phase;
    FbRun run;
    double ticks;
    double tick;
    FbiTrack input;
    FbiTrack edits;
    FbiControl controls[FBI_MOST_CONTROLS];
    size_t control_count;

    double frames;
    FbiBuffer parts[FBI_PART_COUNT];
    FbiBuffer cast_gauges;
    FbiBuffer *last_gauges;

    /// Whether a launched game has said `ready` yet.
    bool has_been_ready;
    bool is_in_scenery;
    FbiBuffer still_shape;
    FbiBuffer vertices;
    FbiBuffer scenery;
    size_t scenery_line_at;
    size_t scenery_sent;
    /// Hashes of the scenery: as it is now, as the editor has it, and as it starts each run. Nothing has 0.
    uint64_t scenery_hash;
    uint64_t heard_scenery_hash;
    uint64_t first_scenery_hash;

    char notices[FBI_MOST_NOTICES][256];
    FbiTold told[FBI_MOST_NOTICES];
    size_t notices_made;
    size_t notices_read;
    uint32_t link_notice_hash;
} FbiClient;

static FbiClient fbi;

// ---- Notices ---------------------------------------------------------------------------------------------

static uint32_t fbi_hash(const char *text) {
    uint64_t hash = 1;
    for (; *text; text++) hash = (hash * 257 + (unsigned char)*text) % UINT32_MAX;
    return (uint32_t)hash;
}

/// Queues a notice, unless it has been told this many times in the last minute.
static void fbi_tell(const char *text, int most_times) {
    FbiTold told = {fbi_hash(text), FEELBENCH_CLOCK_SEC()};
    for (size_t i = 0; i < FBI_MOST_NOTICES; i++) {
        if (fbi.told[i].hash == told.hash && told.at_sec - fbi.told[i].at_sec < 60) most_times--;
    }
    if (most_times <= 0) return;
    size_t slot = fbi.notices_made++ % FBI_MOST_NOTICES;
    fbi.told[slot] = told;
    char *notice = fbi.notices[slot];
    // The editor's words must not break the log's lines, or steer a terminal.
    for (size_t i = 0; text[i] && i + 1 < sizeof fbi.notices[0]; i++) {
        *notice++ = (char)((unsigned char)text[i] < ' ' ? ' ' : text[i]);
    }
    *notice = '\0';
}

FBI_PRINTF(1) static void fbi_fault(const char *format, ...) {
    char text[FBI_SENTENCE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    fbi_tell(text, 1);
}

static void fbi_tell_of_link(const char *change) {
    char text[FBI_SENTENCE_BYTES];
    snprintf(text, sizeof text, "%.64s: %.512s", fbi.address, change);
    if (fbi_hash(text) != fbi.link_notice_hash) fbi_tell(text, 3);
    fbi.link_notice_hash = fbi_hash(text);
}

const char *fb_take_notice(void) {
    if (fbi.notices_read == fbi.notices_made) return NULL;
    if (fbi.notices_made - fbi.notices_read > FBI_MOST_NOTICES) {
        fbi.notices_read = fbi.notices_made - FBI_MOST_NOTICES;
    }
    return fbi.notices[fbi.notices_read++ % FBI_MOST_NOTICES];
}

// ---- Memory ----------------------------------------------------------------------------------------------

/// Makes room for more bytes, and returns whether there is.
static bool fbi_reserve(FbiBuffer *buffer, size_t more) {
    size_t needed = buffer->size + more;
    if (needed <= buffer->capacity) return true;
    if (needed > buffer->most) return false;
    size_t capacity = needed < buffer->most / 2 ? needed * 2 : buffer->most;
    char *bytes = (char *)FEELBENCH_REALLOC(buffer->bytes, capacity);
    if (!bytes) return false;
    buffer->bytes = bytes;
    buffer->capacity = capacity;
    return true;
}

/// Gives a buffer all of its room now, so that no frame has to allocate.
static void fbi_allocate(FbiBuffer *buffer, size_t most) {
    buffer->most = most;
    if (!fbi_reserve(buffer, most - buffer->size)) fbi_fault("there is not enough memory for the link");
}

static void fbi_clear(FbiBuffer *buffer) {
    buffer->size = 0;
    buffer->is_open = false;
    buffer->has_overflowed = false;
}

static void fbi_remove_first(FbiBuffer *buffer, size_t count) {
    if (count == 0) return;
    buffer->size -= count;
    memmove(buffer->bytes, buffer->bytes + count, buffer->size);
}

static inline void fbi_put_bytes(FbiBuffer *buffer, const void *bytes, size_t count) {
    if (count == 0) return;
    if (count > buffer->capacity - buffer->size && !fbi_reserve(buffer, count)) {
        buffer->has_overflowed = true;
        return;
    }
    memcpy(buffer->bytes + buffer->size, bytes, count);
    buffer->size += count;
}

static inline void fbi_put(FbiBuffer *buffer, const char *text) {
    fbi_put_bytes(buffer, text, strlen(text));
}

/// Replaces a copy of some text, and returns whether that changed it.
static bool fbi_keep(char **kept, const char *text) {
    if (*kept && text ? strcmp(*kept, text) == 0 : *kept == text) return false;
    FEELBENCH_FREE(*kept);
    *kept = text ? (char *)FEELBENCH_REALLOC(NULL, strlen(text) + 1) : NULL;
    if (*kept) memcpy(*kept, text, strlen(text) + 1);
    return true;
}

// ---- Writing JSON ----------------------------------------------------------------------------------------

// It looks at the bits, since a game that is built with fast maths has no isfinite.
static bool fbi_is_finite(double number) {
    uint64_t bits = 0;
    memcpy(&bits, &number, sizeof bits);
    return (bits >> 52 & 0x7ff) != 0x7ff;
}

static bool fbi_fits_float(double number) {
    // The digits of the greatest float lie a little above it, and still round to it.
    const double beyond = 3.4028235677973366e38;
    return fbi_is_finite(number) && number < beyond && number > -beyond;
}

static bool fbi_is_same(double one, double other) {
    return one <= other && one >= other;
}

/// Reads digits times a power of ten. With no decimal point, the locale has no say.
static double fbi_from_decimal(uint64_t digits, int exponent) {
    char text[48];
    snprintf(text, sizeof text, "%llue%d", (unsigned long long)digits, exponent);
    return strtod(text, NULL);
}

/// Writes digits times a power of ten.
static void fbi_put_decimal(FbiBuffer *buffer, bool is_negative, uint64_t digits, int exponent) {
    char text[64];
    char *end = text + 48;
    char *at = end;
    if (digits == 0) exponent = 0;
    for (; exponent < 0 && digits % 10 == 0; digits /= 10) exponent++;
    if (exponent > 0 || exponent < -20) {
        end += snprintf(end, 16, "e%d", exponent);
    } else if (exponent < 0) {
        for (; exponent < 0; exponent++, digits /= 10) *--at = (char)('0' + digits % 10);
        *--at = '.';
    }
    do {
        *--at = (char)('0' + digits % 10);
        digits /= 10;
    } while (digits > 0);
    if (is_negative) *--at = '-';
    fbi_put_bytes(buffer, at, (size_t)(end - at));
}

/// Writes a finite number with the fewest digits that read back as the same value of its type.
static void fbi_put_shortest(FbiBuffer *buffer, double number, FbiType type) {
    double size = number < 0 ? -number : number;
    uint64_t digits = 0;
    int exponent = 0;
    for (int decimals = 0; decimals <= 16; decimals++) {
        char text[48];
        snprintf(text, sizeof text, "%.*e", decimals, size);
        const char *at = text;
        for (digits = 0; *at && *at != 'e'; at++) {
            if (*at >= '0' && *at <= '9') digits = digits * 10 + (uint64_t)(*at - '0');
        }
        exponent = (*at ? (int)strtol(at + 1, NULL, 10) : 0) - decimals;
        double back = fbi_from_decimal(digits, exponent);
        if (type == FBI_FLOAT && fbi_fits_float(back)) back = (double)(float)back;
        if (fbi_is_same(back, size)) break;
    }
    for (; exponent > 0 && exponent < 16 && digits < UINT64_MAX / 10; exponent--) digits *= 10;
    fbi_put_decimal(buffer, number < 0, digits, exponent);
}

/// As fbi_put_shortest, but quick for the floats that frames are full of.
static void fbi_put_float(FbiBuffer *buffer, float number) {
    // A double holds each of these exactly, so dividing by one rounds as a reader of the digits would.
    static const double powers[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
                                    1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    double size = (double)(number < 0 ? -number : number);
    uint32_t bits = 0;
    memcpy(&bits, &number, sizeof bits);
    // This gives six or seven digits. Any shorter form is those, less the zeros at their end.
    int decimals = size > 0 ? 44 - (int)((bits >> 23 & 0xff) * 30103 + 76919) / 100000 : 0;
    for (; decimals >= 0 && decimals <= 22; decimals++) {
        int64_t digits = (int64_t)(size * powers[decimals] + 0.5); // NOLINT(bugprone-incorrect-roundings)
        if (fbi_is_same((double)(float)((double)digits / powers[decimals]), size)) {
            fbi_put_decimal(buffer, number < 0, (uint64_t)digits, -decimals);
            return;
        }
    }
    fbi_put_shortest(buffer, (double)number, FBI_FLOAT);
}

static void fbi_put_int(FbiBuffer *buffer, int64_t number) {
    fbi_put_decimal(buffer, number < 0, (uint64_t)(number < 0 ? -number : number), 0);
}

/// The length of the UTF-8 character of several bytes that starts here, or 0 if it is not valid.
static size_t fbi_character_bytes(const unsigned char *at, size_t left) {
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    if (at[0] < 0xc0 || at[0] > 0xf4) return 0;
    size_t count = at[0] < 0xe0 ? 2 : at[0] < 0xf0 ? 3 : 4;
    if (count > left) return 0;
    uint32_t code = at[0] & (0x7fU >> count);
    for (size_t i = 1; i < count; i++) {
        if ((at[i] & 0xc0) != 0x80) return 0;
        code = code << 6 | (at[i] & 0x3fU);
    }
    bool is_surrogate = code >= 0xd800 && code <= 0xdfff;
    return code < least[count] || code > 0x10ffff || is_surrogate ? 0 : count;
}

static void fbi_put_quoted(FbiBuffer *buffer, const char *text, size_t length) {
    const unsigned char *at = (const unsigned char *)text;
    const unsigned char *end = at + (length < FBI_STRING_BYTES ? length : (size_t)FBI_STRING_BYTES);
    fbi_put(buffer, "\"");
    while (at < end) {
        const unsigned char *plain = at;
        while (at < end && *at >= ' ' && *at < 0x80 && *at != '"' && *at != '\\') at++;
        fbi_put_bytes(buffer, plain, (size_t)(at - plain));
        if (at == end) break;
        size_t count = fbi_character_bytes(at, (size_t)(end - at));
        if (count > 0) {
            fbi_put_bytes(buffer, at, count);
            at += count;
        } else if (*at == '"' || *at == '\\') {
            fbi_put(buffer, *at++ == '"' ? "\\\"" : "\\\\");
        } else {
            char escape[8];
            snprintf(escape, sizeof escape, "\\u%04x", *at < 0x80 ? (unsigned)*at : 0xfffdU);
            fbi_put(buffer, escape);
            at++;
        }
    }
    fbi_put(buffer, "\"");
}

static void fbi_put_string(FbiBuffer *buffer, const char *text) {
    fbi_put_quoted(buffer, text, strlen(text));
}

/// Writes a comma, unless nothing comes before in this list or object.
static void fbi_put_comma(FbiBuffer *buffer) {
    if (buffer->size == 0) return;
    char last = buffer->bytes[buffer->size - 1];
    if (last != '{' && last != '[') fbi_put(buffer, ",");
}

static bool fbi_is_finite_vec(FbVec vec) {
    return fbi_is_finite((double)vec.x) && fbi_is_finite((double)vec.y) && fbi_is_finite((double)vec.z);
}

static void fbi_put_vec(FbiBuffer *buffer, FbVec vec) {
    fbi_put(buffer, "[");
    fbi_put_float(buffer, vec.x);
    fbi_put(buffer, ",");
    fbi_put_float(buffer, vec.y);
    fbi_put(buffer, ",");
    fbi_put_float(buffer, vec.z);
    fbi_put(buffer, "]");
}

/// Starts an item. Until it is closed, the functions below add keys to it; at other times they do nothing.
static void fbi_open(FbiBuffer *buffer) {
    buffer->item_at = buffer->size;
    buffer->is_open = true;
    buffer->has_overflowed = false;
    buffer->is_void = false;
}

/// Ends any open item. One that is void or did not fit is taken back whole.
static void fbi_close(FbiBuffer *buffer, const char *closing) {
    if (!buffer->is_open) return;
    fbi_put(buffer, closing);
    buffer->is_open = false;
    if (buffer->is_void || buffer->has_overflowed) buffer->size = buffer->item_at;
    if (buffer->has_overflowed) fbi_tell("more was reported than a frame holds, and the rest is left out", 1);
}

/// Writes a key, and returns whether its value is to follow.
static bool fbi_key(FbiBuffer *buffer, const char *key) {
    if (!buffer->is_open) return false;
    fbi_put_comma(buffer);
    fbi_put(buffer, "\"");
    fbi_put(buffer, key);
    fbi_put(buffer, "\":");
    return true;
}

static void fbi_add_bool(FbiBuffer *buffer, const char *key, bool value) {
    if (fbi_key(buffer, key)) fbi_put(buffer, value ? "true" : "false");
}

static void fbi_add_number(FbiBuffer *buffer, const char *key, double number) {
    if (fbi_fits_float(number) && fbi_key(buffer, key)) fbi_put_float(buffer, (float)number);
}

static void fbi_add_vec(FbiBuffer *buffer, const char *key, FbVec vec) {
    if (fbi_is_finite_vec(vec) && fbi_key(buffer, key)) fbi_put_vec(buffer, vec);
}

/// These add a key that the item cannot do without.
static void fbi_need_number(FbiBuffer *buffer, const char *key, double number) {
    if (!fbi_fits_float(number)) buffer->is_void = true;
    fbi_add_number(buffer, key, number);
}

static void fbi_need_vec(FbiBuffer *buffer, const char *key, FbVec vec) {
    if (!fbi_is_finite_vec(vec)) buffer->is_void = true;
    fbi_add_vec(buffer, key, vec);
}

static void fbi_add_text(FbiBuffer *buffer, const char *key, const char *text) {
    if (text && fbi_key(buffer, key)) fbi_put_string(buffer, text);
}

/// Adds text such as "walk|trot" as a list.
static void fbi_add_words(FbiBuffer *buffer, const char *key, const char *words) {
    if (!words || !*words || !fbi_key(buffer, key)) return;
    fbi_put(buffer, "[");
    do {
        size_t length = strcspn(words, "|");
        fbi_put_comma(buffer);
        fbi_put_quoted(buffer, words, length);
        words += length;
    } while (*words++);
    fbi_put(buffer, "]");
}

/// Adds the items of another buffer as a list, and empties that.
static void fbi_add_list(FbiBuffer *buffer, const char *key, FbiBuffer *items) {
    if (items->size > 0 && fbi_key(buffer, key)) {
        fbi_put(buffer, "[");
        fbi_put_bytes(buffer, items->bytes, items->size);
        fbi_put(buffer, "]");
    }
    fbi_clear(items);
}

/// Defines `sentence`, from the arguments of a function whose last named one is `format`.
#define FBI_FORMAT_SENTENCE(format) \
    char sentence[FBI_SENTENCE_BYTES]; \
    va_list arguments; \
    va_start(arguments, format); \
    if (vsnprintf(sentence, sizeof sentence, format, arguments) < 0) sentence[0] = '\0'; \
    va_end(arguments)

// ---- Reading JSON ----------------------------------------------------------------------------------------

static char fbi_first(FbiJson json) {
    return (char)(json.at < json.end ? *json.at : '\0');
}

static bool fbi_is_among(char c, const char *characters) {
    return c != '\0' && strchr(characters, c) != NULL;
}

static void fbi_skip_space(FbiJson *json) {
    while (fbi_is_among(fbi_first(*json), " \t\r")) json->at++;
}

/// Moves past this text if it comes next, and returns whether it did.
static bool fbi_eat(FbiJson *json, const char *text) {
    size_t length = strlen(text);
    fbi_skip_space(json);
    if ((size_t)(json->end - json->at) < length || memcmp(json->at, text, length) != 0) return false;
    json->at += length;
    return true;
}

static bool fbi_skip_digits(FbiJson *json) {
    const char *start = json->at;
    while (fbi_first(*json) >= '0' && fbi_first(*json) <= '9') json->at++;
    return json->at > start;
}

static bool fbi_skip_number(FbiJson *json) {
    if (fbi_first(*json) == '-') json->at++;
    if (!fbi_skip_digits(json)) return false;
    if (fbi_first(*json) == '.') {
        json->at++;
        if (!fbi_skip_digits(json)) return false;
    }
    if (!fbi_is_among(fbi_first(*json), "eE")) return true;
    json->at++;
    if (fbi_is_among(fbi_first(*json), "+-")) json->at++;
    return fbi_skip_digits(json);
}

static bool fbi_skip_string(FbiJson *json) {
    if (!fbi_eat(json, "\"")) return false;
    while (json->at < json->end) {
        char c = *json->at++;
        if (c == '"') return true;
        if (c == '\\' && json->at < json->end) json->at++;
    }
    return false;
}

/// Moves past one value, and returns whether it is well formed.
static bool fbi_skip_value(FbiJson *json, int depth) { // NOLINT(misc-no-recursion): its depth is limited
    fbi_skip_space(json);
    char first = fbi_first(*json);
    if (first == '"') return fbi_skip_string(json);
    if (first != '{' && first != '[') {
        return fbi_eat(json, "true") || fbi_eat(json, "false") || fbi_eat(json, "null") ||
               fbi_skip_number(json);
    }
    const char *closing = first == '{' ? "}" : "]";
    json->at++;
    if (fbi_eat(json, closing)) return true;
    do {
        if (first == '{' && !(fbi_skip_string(json) && fbi_eat(json, ":"))) return false;
        if (depth == FBI_MOST_DEPTH || !fbi_skip_value(json, depth + 1)) return false;
    } while (fbi_eat(json, ","));
    return fbi_eat(json, closing);
}

/// What is inside a well-formed list or object that opens with this bracket. Anything else has nothing.
static FbiJson fbi_inside(FbiJson json, const char *opening) {
    if (!fbi_eat(&json, opening)) json.at = json.end;
    return json;
}

/// Takes the next item of a list, or the next key or value of an object. It is empty after the last.
static FbiJson fbi_take(FbiJson *inside) {
    fbi_skip_space(inside);
    FbiJson item = {inside->at, inside->at};
    if (!fbi_skip_value(inside, 0)) return item;
    item.end = inside->at;
    if (!fbi_eat(inside, ",")) fbi_eat(inside, ":");
    return item;
}

/// Reads the four digits of a \u escape. It gives 0 if they are at fault.
static uint32_t fbi_read_hex(FbiJson *json) {
    uint32_t code = 0;
    for (int i = 0; i < 4; i++) {
        if (!fbi_is_among(fbi_first(*json), "0123456789abcdefABCDEF")) return 0;
        uint32_t c = (unsigned char)*json->at++;
        code = code * 16 + (c <= '9' ? c - '0' : (c | 0x20) - 'a' + 10);
    }
    return code;
}

/// Reads what follows a backslash, as a code point. It gives 0 if that is at fault.
static uint32_t fbi_read_escape(FbiJson *json) {
    static const char letters[] = "\"\\/bfnrt";
    static const char meanings[] = "\"\\/\b\f\n\r\t";
    char letter = *json->at++;
    if (fbi_is_among(letter, letters)) return (unsigned char)meanings[strchr(letters, letter) - letters];
    uint32_t code = letter == 'u' ? fbi_read_hex(json) : 0;
    if (code < 0xd800 || code > 0xdfff) return code;
    uint32_t low = fbi_first(*json) == '\\' && fbi_eat(json, "\\u") ? fbi_read_hex(json) : 0;
    if (code > 0xdbff || low < 0xdc00 || low > 0xdfff) return 0;
    return 0x10000 + ((code - 0xd800) << 10) + (low - 0xdc00);
}

/// Reads a string, and returns whether it is one that fits. If not, `text` has as much as could be read.
static bool fbi_read_text(FbiJson json, char *text, size_t size_bytes) {
    static const unsigned char leads[] = {0, 0, 0xc0, 0xe0, 0xf0};
    size_t length = 0;
    text[0] = '\0';
    if (!fbi_eat(&json, "\"")) return false;
    json.end--;
    while (json.at < json.end) {
        uint32_t code = (unsigned char)*json.at++;
        size_t count = 1;
        if (code == '\\') {
            code = fbi_read_escape(&json);
            count = code < 0x80 ? 1 : code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;
        }
        if (code == 0 || length + count >= size_bytes) return false;
        for (size_t i = count - 1; i > 0; i--, code >>= 6) text[length + i] = (char)(0x80 | (code & 0x3f));
        text[length] = (char)(leads[count] | code);
        length += count;
        text[length] = '\0';
    }
    return true;
}

/// Reads a number, and returns whether it is one that a double holds.
static bool fbi_read_number(FbiJson json, double *number) {
    bool is_negative = fbi_eat(&json, "-");
    if (!fbi_is_among(fbi_first(json), "0123456789")) return false;
    uint64_t digits = 0;
    int exponent = 0;
    bool is_fraction = false;
    for (; fbi_is_among(fbi_first(json), "0123456789."); json.at++) {
        if (*json.at == '.') {
            is_fraction = true;
        } else if (digits < UINT64_MAX / 10) {
            digits = digits * 10 + (uint64_t)(*json.at - '0');
            if (is_fraction) exponent--;
        } else if (!is_fraction) {
            exponent++;
        }
    }
    int power = 0;
    int sign = 1;
    for (; json.at < json.end; json.at++) {
        if (*json.at == '-') sign = -1;
        if (*json.at >= '0' && *json.at <= '9' && power < 100000000) power = power * 10 + (*json.at - '0');
    }
    double size = fbi_from_decimal(digits, exponent + sign * power);
    *number = is_negative ? -size : size;
    return fbi_is_finite(size);
}

/// Takes the next key and value of an object, and returns whether there was one. A key too long is empty.
static bool fbi_take_entry(FbiJson *inside, char key[FBI_NAME_BYTES], FbiJson *value) {
    if (!fbi_read_text(fbi_take(inside), key, FBI_NAME_BYTES)) key[0] = '\0';
    *value = fbi_take(inside);
    return value->at < value->end;
}

static FbiJson fbi_field(FbiJson object, const char *wanted) {
    FbiJson inside = fbi_inside(object, "{");
    FbiJson value = inside;
    char key[FBI_NAME_BYTES];
    while (fbi_take_entry(&inside, key, &value)) {
        if (strcmp(key, wanted) == 0) break;
    }
    return value;
}

static double fbi_number_field(FbiJson object, const char *key, double low, double high, double otherwise) {
    double number = 0;
    bool is_read = fbi_read_number(fbi_field(object, key), &number);
    return is_read && number >= low && number <= high ? number : otherwise;
}

// ---- CVars -----------------------------------------------------------------------------------------------

static size_t fbi_cvar_count(void) {
    return fbi.cvars.size / sizeof(FbiCVar);
}

static FbiCVar *fbi_cvar(size_t index) {
    return (FbiCVar *)(void *)fbi.cvars.bytes + index;
}

static size_t fbi_binding_count(void) {
    return fbi.bindings.size / sizeof(FbiBinding);
}

static FbiBinding *fbi_binding(size_t index) {
    return (FbiBinding *)(void *)fbi.bindings.bytes + index;
}

static int fbi_lower(char c) {
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

static FbiCVar *fbi_cvar_named(const char *name) {
    for (size_t i = 0; i < fbi_cvar_count(); i++) {
        const char *own = fbi_cvar(i)->name;
        size_t at = 0;
        while (own[at] && fbi_lower(own[at]) == fbi_lower(name[at])) at++;
        if (own[at] == name[at]) return fbi_cvar(i);
    }
    return NULL;
}

static FbiCVar *fbi_cvar_of(const void *variable) {
    for (size_t i = 0; i < fbi_binding_count(); i++) {
        if (fbi_binding(i)->variable == variable) return fbi_cvar(fbi_binding(i)->cvar);
    }
    return NULL;
}

/// Copies a value of a CVar's type. Text is cut to fit, and nothing past its end is touched.
static void fbi_copy_value(const FbiCVar *cvar, void *to, const void *from) {
    size_t count = cvar->size_bytes;
    if (cvar->type == FBI_TEXT) {
        count = 0;
        while (count + 1 < cvar->size_bytes && ((const char *)from)[count]) count++;
        ((char *)to)[count] = '\0';
    }
    memmove(to, from, count);
}

static bool fbi_holds(const FbiCVar *cvar, const void *value) {
    if (cvar->type != FBI_TEXT) return memcmp(&cvar->value, value, cvar->size_bytes) == 0;
    return strncmp(cvar->value.as_text, (const char *)value, cvar->size_bytes - 1) == 0;
}

/// Gives a CVar and its variables a value. A variable that this came from is left as it is.
static void fbi_store(FbiCVar *cvar, const void *value) {
    fbi_copy_value(cvar, &cvar->value, value);
    for (size_t i = 0; i < fbi_binding_count(); i++) {
        void *variable = fbi_binding(i)->variable;
        if (fbi_cvar(fbi_binding(i)->cvar) != cvar || variable == value) continue;
        fbi_copy_value(cvar, variable, &cvar->value);
    }
}

static void fbi_owe_value(FbiCVar *cvar) {
    if (cvar->untold == FBI_NOTHING) cvar->untold = FBI_VALUE;
}

/// Takes in what the game itself has written to its variables.
static void fbi_follow_variables(void) {
    for (size_t i = 0; i < fbi_binding_count(); i++) {
        FbiCVar *cvar = fbi_cvar(fbi_binding(i)->cvar);
        if (fbi_holds(cvar, fbi_binding(i)->variable)) continue;
        fbi_store(cvar, fbi_binding(i)->variable);
        fbi_owe_value(cvar);
    }
}

static bool fbi_is_choice(const char *choices, const char *text) {
    if (!choices || !*choices) return true;
    do {
        size_t length = strcspn(choices, "|");
        if (length == strlen(text) && memcmp(choices, text, length) == 0) return true;
        choices += length;
    } while (*choices++);
    return false;
}

/// Reads a value, and returns whether this CVar can hold it.
static bool fbi_read_value(const FbiCVar *cvar, FbiJson json, FbiValue *value) {
    if (cvar->type == FBI_TEXT) {
        bool fits = fbi_read_text(json, value->as_text, cvar->size_bytes);
        return fits && fbi_is_choice(cvar->choices, value->as_text);
    }
    if (cvar->type == FBI_BOOL) {
        value->as_bool = fbi_eat(&json, "true");
        return value->as_bool || fbi_eat(&json, "false");
    }
    double number = 0;
    if (!fbi_read_number(json, &number)) return false;
    if (cvar->type == FBI_INT) {
        if (number < INT_MIN || number > INT_MAX) return false;
        value->as_int = (int)number;
        return fbi_is_same(value->as_int, number);
    }
    if (cvar->type == FBI_DOUBLE) {
        value->as_double = number;
        return true;
    }
    if (!fbi_fits_float(number)) return false;
    value->as_float = (float)number;
    return true;
}

/// Takes a value from the editor, unless it is one that the CVar cannot hold. Returns the CVar, if it exists.
static FbiCVar *fbi_set(const char *name, FbiJson json) {
    FbiCVar *cvar = fbi_cvar_named(name);
    FbiValue value = {0};
    if (!cvar) return NULL;
    if (fbi_read_value(cvar, json, &value)) {
        if (!fbi_holds(cvar, &value)) fbi.has_new_values = true;
        fbi_store(cvar, &value);
    } else {
        int length = json.end - json.at < 64 ? (int)(json.end - json.at) : 64;
        fbi_fault("%s cannot hold the value %.*s", cvar->name, length, json.at);
    }
    return cvar;
}

static bool fbi_is_sendable(FbiType type, const FbiValue *value) {
    if (type == FBI_FLOAT) return fbi_is_finite((double)value->as_float);
    return type != FBI_DOUBLE || fbi_is_finite(value->as_double);
}

/// Adds a CVar, and returns it unless it is at fault.
static FbiCVar *fbi_declare(const char *name, const void *variable, FbiType type, size_t size_bytes) {
    FbiCVar cvar;
    memset(&cvar, 0, sizeof cvar);
    cvar.type = type;
    cvar.size_bytes = size_bytes;
    cvar.untold = FBI_DECLARATION;
    fbi_copy_value(&cvar, &cvar.initial, variable);
    cvar.value = cvar.initial;
    fbi.cvars.most = FBI_MOST_CVARS * sizeof cvar;
    if (!*name || strlen(name) >= FBI_NAME_BYTES || strpbrk(name, " \t\r\n=")) {
        fbi_fault("\"%.128s\" is no name for a CVar: that is one word of up to 128 bytes, with no =", name);
    } else if (!fbi_is_sendable(type, &cvar.initial)) {
        fbi_fault("%s is left out, since its default is not a number", name);
    } else if (type == FBI_TEXT && !memchr(variable, '\0', size_bytes)) {
        fbi_fault("%s is left out, since its default is too long", name);
    } else if (!fbi_reserve(&fbi.cvars, sizeof cvar) || !fbi_keep(&cvar.name, name) || !cvar.name) {
        fbi_fault("there is no room for more CVars");
    } else {
        *fbi_cvar(fbi_cvar_count()) = cvar;
        fbi.cvars.size += sizeof cvar;
        if (fbi.phase != FBI_NOT_STARTED) fbi_fault("%s is declared too late to be tuned in a run", name);
        return fbi_cvar(fbi_cvar_count() - 1);
    }
    return NULL;
}

static void fbi_bind(const char *name, void *variable, FbiType type, size_t size_bytes) {
    if (!name || !variable || size_bytes == 0) return;
    fb_unbind(variable);
    FbiCVar *cvar = fbi_cvar_named(name);
    if (!cvar) cvar = fbi_declare(name, variable, type, size_bytes);
    if (!cvar) return;
    if (cvar->type != type || cvar->size_bytes != size_bytes) {
        fbi_fault("%s is declared again with another type; the first stands", name);
        return;
    }
    if (!fbi_holds(cvar, variable)) fbi_copy_value(cvar, variable, &cvar->value);
    FbiBinding binding = {variable, (size_t)(cvar - fbi_cvar(0))};
    fbi.bindings.most = SIZE_MAX / 4;
    fbi_put_bytes(&fbi.bindings, &binding, sizeof binding);
}

void fb_float(const char *name, float *variable) {
    fbi_bind(name, variable, FBI_FLOAT, sizeof *variable);
}

void fb_double(const char *name, double *variable) {
    fbi_bind(name, variable, FBI_DOUBLE, sizeof *variable);
}

void fb_int(const char *name, int *variable) {
    fbi_bind(name, variable, FBI_INT, sizeof *variable);
}

void fb_bool(const char *name, bool *variable) {
    fbi_bind(name, variable, FBI_BOOL, sizeof *variable);
}

/// Replaces a piece of a CVar's declaration.
static void fbi_amend(FbiCVar *cvar, char **piece, const char *text) {
    if (fbi_keep(piece, text)) cvar->untold = FBI_DECLARATION;
}

void fb_text(const char *name, char *variable, size_t size_bytes, const char *choices) {
    fbi_bind(name, variable, FBI_TEXT, size_bytes < FB_TEXT_BYTES ? size_bytes : FB_TEXT_BYTES);
    FbiCVar *cvar = fbi_cvar_of(variable);
    if (cvar) fbi_amend(cvar, &cvar->choices, choices);
}

void fb_unbind(const void *variable) {
    for (size_t i = 0; i < fbi_binding_count(); i++) {
        if (fbi_binding(i)->variable != variable) continue;
        *fbi_binding(i) = *fbi_binding(fbi_binding_count() - 1);
        fbi.bindings.size -= sizeof(FbiBinding);
        return;
    }
}

void fb_describe(const void *variable, double low, double high, const char *unit, const char *help) {
    FbiCVar *cvar = fbi_cvar_of(variable);
    if (!cvar) return;
    if (!fbi_fits_float(low) || !fbi_fits_float(high)) low = high = 0;
    if (!fbi_is_same(low, cvar->low) || !fbi_is_same(high, cvar->high)) cvar->untold = FBI_DECLARATION;
    cvar->low = low;
    cvar->high = high;
    fbi_amend(cvar, &cvar->unit, unit);
    fbi_amend(cvar, &cvar->help, help);
}

static void fbi_set_source(const void *variable, const char *file, int line, const char *key) {
    FbiCVar *cvar = fbi_cvar_of(variable);
    if (!cvar) return;
    if (line != cvar->line) cvar->untold = FBI_DECLARATION;
    cvar->line = line;
    fbi_amend(cvar, &cvar->file, file);
    fbi_amend(cvar, &cvar->key, key);
}

void fb_source_line(const void *variable, const char *file, int line) {
    fbi_set_source(variable, file, line, NULL);
}

void fb_source_key(const void *variable, const char *file, const char *key) {
    if (!key) return;
    const char *last = key + strlen(key);
    while (last > key && !fbi_is_among(last[-1], ".>: ")) last--;
    fbi_set_source(variable, file, 0, last);
}

// ---- Sending ---------------------------------------------------------------------------------------------

static void fbi_clear_frame(void) {
    for (size_t i = 0; i < FBI_PART_COUNT; i++) fbi_clear(&fbi.parts[i]);
    fbi_clear(&fbi.cast_gauges);
}

/// Closes any connection. The live link then tries again, and a launched game is over.
static void fbi_unlink(const char *cause) {
    if (fbi.link != FBI_UNLINKED) fbi_close_socket(fbi.handle);
    if (fbi.is_launched) fbi.phase = FBI_OVER;
    if (cause) fbi_tell_of_link(cause);
    fbi.link = FBI_UNLINKED;
    fbi.sync = FBI_NOT_ASKED;
    fbi.retry_at_sec = FEELBENCH_CLOCK_SEC() + FBI_RETRY_SEC;
    fbi.line_at = 0;
    fbi.searched_to = 0;
    fbi_clear(&fbi.in);
    fbi_clear(&fbi.out);
    fbi_clear_frame();
}

/// Sends what the socket takes. A launched game may lose nothing, so it waits until all has gone.
static void fbi_flush(void) {
    while (fbi.out.size > 0) {
        ptrdiff_t sent = send(fbi.handle, fbi.out.bytes, (FbiByteCount)fbi.out.size, FBI_SEND_FLAGS);
        if (sent >= 0) {
            fbi_remove_first(&fbi.out, (size_t)sent);
            fbi.sent_at_sec = FEELBENCH_CLOCK_SEC();
        } else if (!fbi_would_block()) {
            fbi_unlink("the editor closed the connection");
        }
        if (!fbi.is_launched) return;
        if (fbi.out.size > 0) fbi_wait(fbi.handle, FBI_TO_WRITE, 1000);
    }
}

static void fbi_flush_if_due(void) {
    if (fbi.out.size > 0 && FEELBENCH_CLOCK_SEC() - fbi.sent_at_sec >= FBI_BATCH_SEC) fbi_flush();
}

/// Whether another line may be queued.
static bool fbi_has_room(void) {
    if (fbi.is_launched && fbi.out.size >= FBI_BATCH_BYTES) fbi_flush();
    return fbi.link == FBI_LINKED && fbi.out.size < FBI_QUEUED_BYTES;
}

static FbiBuffer *fbi_begin_line(const char *type) {
    fbi_open(&fbi.out);
    fbi_put(&fbi.out, "{");
    fbi_add_text(&fbi.out, "type", type);
    return &fbi.out;
}

static void fbi_end_line(void) {
    fbi_close(&fbi.out, "}\n");
}

static void fbi_queue_hello(void) {
    static const char *const units[] = {"cm", "m", "px"};
    static const char *const axes[] = {"z_up", "y_up", "z_up_left", "y_up_left", "flat_y_down", "flat_y_up"};
    FbiBuffer *line = fbi_begin_line("hello");
    fbi_add_number(line, "version", 1);
    fbi_add_text(line, "game", fbi.game);
    fbi_add_number(line, "hz", fbi.hz);
    fbi_add_text(line, "token", fbi.token);
    fbi_add_text(line, "unit", units[fbi.unit]);
    fbi_add_text(line, "axes", axes[fbi.axes]);
    if (fbi.is_launched) fbi_add_bool(line, "replay", true);
    if (fbi.is_launched && !fbi.lacks[FB_TAKES]) fbi_add_bool(line, "play", true);
    if (fbi.is_launched && !fbi.lacks[FB_TIMED_EDITS]) fbi_add_bool(line, "edits", true);
    fbi_end_line();
}

static void fbi_add_value(FbiBuffer *line, const char *key, FbiType type, const FbiValue *value) {
    if (!fbi_is_sendable(type, value) || !fbi_key(line, key)) return;
    switch (type) {
    case FBI_FLOAT:
        fbi_put_float(line, value->as_float);
        break;
    case FBI_DOUBLE:
        fbi_put_shortest(line, value->as_double, FBI_DOUBLE);
        break;
    case FBI_INT:
        fbi_put_int(line, value->as_int);
        break;
    case FBI_BOOL:
        fbi_put(line, value->as_bool ? "true" : "false");
        break;
    case FBI_TEXT:
        fbi_put_string(line, value->as_text);
        break;
    }
}

static void fbi_add_declaration(FbiBuffer *line, const FbiCVar *cvar) {
    fbi_add_value(line, "default", cvar->type, &cvar->initial);
    if (cvar->type == FBI_INT) fbi_add_bool(line, "integer", true);
    if (!fbi_is_same(cvar->low, cvar->high) && fbi_key(line, "range")) {
        fbi_put(line, "[");
        fbi_put_float(line, (float)cvar->low);
        fbi_put(line, ",");
        fbi_put_float(line, (float)cvar->high);
        fbi_put(line, "]");
    }
    fbi_add_words(line, "choices", cvar->choices);
    fbi_add_text(line, "unit", cvar->unit);
    fbi_add_text(line, "help", cvar->help);
    if (cvar->file && fbi_key(line, "source")) {
        fbi_put(line, "{");
        fbi_add_text(line, "file", cvar->file);
        fbi_add_text(line, "key", cvar->key);
        if (!cvar->key) fbi_add_number(line, "line", cvar->line);
        fbi_put(line, "}");
    }
}

/// Queues what the editor has yet to be told of a CVar. With no room, that stays owed.
static void fbi_queue_cvar(FbiCVar *cvar) {
    if (cvar->untold == FBI_NOTHING || !fbi_has_room()) return;
    bool is_declaration = cvar->untold == FBI_DECLARATION;
    cvar->untold = FBI_NOTHING;
    if (!is_declaration && !fbi_is_sendable(cvar->type, &cvar->value)) return;
    FbiBuffer *line = fbi_begin_line(is_declaration ? "cvar" : "value");
    fbi_add_text(line, "name", cvar->name);
    if (is_declaration) fbi_add_declaration(line, cvar);
    fbi_add_value(line, "value", cvar->type, &cvar->value);
    fbi_end_line();
}

/// Queues the scenery's next lines. On the live link they leave room for frames, and go on at the next.
static void fbi_queue_scenery(void) {
    if (fbi.is_in_scenery || fbi.scenery_hash == fbi.heard_scenery_hash) return;
    while (fbi.scenery_sent < fbi.scenery.size) {
        if (!fbi_has_room() || fbi.out.size >= FBI_LINE_BYTES) return;
        const char *line = fbi.scenery.bytes + fbi.scenery_sent;
        const char *end = (const char *)memchr(line, '\n', fbi.scenery.size - fbi.scenery_sent) + 1;
        fbi_put_bytes(&fbi.out, line, (size_t)(end - line));
        fbi.scenery_sent += (size_t)(end - line);
        fbi.heard_scenery_hash = 0;
    }
    fbi.heard_scenery_hash = fbi.scenery_hash;
}

/// Queues what is owed of the CVars, and then any `ready`.
static void fbi_queue_cvars(void) {
    for (size_t i = 0; i < fbi_cvar_count(); i++) fbi_queue_cvar(fbi_cvar(i));
    if (fbi.sync != FBI_TO_ASK || !fbi_has_room()) return;
    // Feelbench starts each run with what comes before the first `ready`, so a level is read only once.
    if (fbi.is_launched && !fbi.has_been_ready) {
        fbi_queue_scenery();
        fbi.first_scenery_hash = fbi.heard_scenery_hash;
        fbi.has_been_ready = true;
    }
    fbi_begin_line("ready");
    fbi_end_line();
    fbi.sync = FBI_ASKED;
}

// ---- Hearing ---------------------------------------------------------------------------------------------

static void fbi_answer_set(const char *name, FbiJson value) {
    FbiCVar *cvar = fbi_set(name, value);
    if (!cvar) return;
    if (cvar->untold == FBI_DECLARATION) fbi_queue_cvar(cvar);
    fbi_owe_value(cvar);
    fbi_queue_cvar(cvar);
}

static void fbi_set_all(FbiJson values) {
    FbiJson inside = fbi_inside(values, "{");
    FbiJson value = inside;
    char name[FBI_NAME_BYTES];
    while (fbi_take_entry(&inside, name, &value)) {
        if (fbi.phase == FBI_PLAYING) {
            fbi_answer_set(name, value);
        } else {
            fbi_set(name, value);
        }
    }
}

static void fbi_advance(FbiTrack *track) {
    track->next = fbi_take(&track->rest);
    track->next_tick = fbi_number_field(track->next, "tick", 0, DBL_MAX, DBL_MAX);
}

/// Puts a run's values in force. Its input and edits are read where they lie, as their ticks come.
static void fbi_begin_run(FbiJson message, FbiPhase phase) {
    for (size_t i = 0; i < fbi_cvar_count(); i++) fbi_store(fbi_cvar(i), &fbi_cvar(i)->initial);
    fbi_set_all(fbi_field(message, "values"));
    fbi.phase = phase;
    fbi.run.hz = (int)fbi_number_field(message, "hz", 1, INT_MAX, fbi.hz);
    fbi.run.seed = (uint32_t)fbi_number_field(message, "seed", 0, UINT32_MAX, 1);
    fbi.run.is_replay = phase == FBI_REPLAYING;
    fbi.ticks = fbi_number_field(message, "ticks", 0, INT_MAX, 0);
    fbi.input.rest = fbi_inside(fbi_field(message, "input"), "[");
    fbi.edits.rest = fbi_inside(fbi_field(message, "edits"), "[");
    fbi_advance(&fbi.input);
    fbi_advance(&fbi.edits);
    fbi.tick = 0;
    fbi.frames = 0;
    fbi.control_count = 0;
    fbi.scenery_sent = 0;
    fbi.heard_scenery_hash = fbi.first_scenery_hash;
    fbi_clear_frame();
}

static void fbi_hear_greeting(const char *type, FbiJson message) {
    if (strcmp(type, "welcome") == 0) {
        fbi.link = FBI_LINKED;
        fbi.scenery_sent = 0;
        fbi.heard_scenery_hash = 0;
        for (size_t i = 0; i < fbi_cvar_count(); i++) fbi_cvar(i)->untold = FBI_DECLARATION;
        if (!fbi.is_launched) fbi_tell_of_link("linked to the editor");
    } else if (strcmp(type, "error") == 0) {
        char cause[FBI_SENTENCE_BYTES] = "the editor refused the link: ";
        fbi_read_text(fbi_field(message, "message"), cause + strlen(cause), sizeof cause - strlen(cause));
        fbi_unlink(cause);
    } else {
        fbi_unlink("the answer is not the editor's welcome");
    }
}

static void fbi_hear_line(FbiJson message) {
    FbiJson rest = message;
    bool is_json = fbi_skip_value(&rest, 0);
    fbi_skip_space(&rest);
    char type[FBI_NAME_BYTES];
    char text[FBI_SENTENCE_BYTES];
    if (!is_json || rest.at < rest.end || !fbi_read_text(fbi_field(message, "type"), type, sizeof type)) {
        fbi_unlink("a line from the editor is not a message");
    } else if (fbi.link == FBI_GREETING) {
        fbi_hear_greeting(type, message);
    } else if (strcmp(type, "error") == 0) {
        fbi_read_text(fbi_field(message, "message"), text, sizeof text);
        fbi_fault("the editor says: %s", text);
    } else if (!fbi.is_launched) {
        if (strcmp(type, "synced") == 0 && fbi.sync == FBI_ASKED) fbi.sync = FBI_ANSWERED;
        if (strcmp(type, "set") == 0 && fbi_read_text(fbi_field(message, "name"), text, sizeof text)) {
            fbi_answer_set(text, fbi_field(message, "value"));
        }
    } else if (fbi.phase == FBI_PLAYING) {
        if (strcmp(type, "edit") == 0) fbi_set_all(fbi_field(message, "values"));
    } else if (strcmp(type, "run") == 0) {
        fbi_begin_run(message, FBI_REPLAYING);
    } else if (strcmp(type, "play") == 0) {
        fbi_begin_run(message, FBI_PLAYING);
    }
}

/// Hears the whole lines that have come. It stops at the start of a run, whose line must stay in place.
static void fbi_hear_lines(void) {
    FbiPhase phase = fbi.phase;
    while (fbi.searched_to < fbi.in.size && fbi.phase == phase) {
        const char *bytes = fbi.in.bytes;
        const char *end = (const char *)memchr(bytes + fbi.searched_to, '\n', fbi.in.size - fbi.searched_to);
        fbi.searched_to = end ? (size_t)(end - bytes) + 1 : fbi.in.size;
        if (!end) return;
        FbiJson line = {bytes + fbi.line_at, end};
        fbi.line_at = fbi.searched_to;
        fbi_hear_line(line);
    }
}

/// Reads once, so that an editor which never stops cannot hold up a frame.
static void fbi_hear(void) {
    FbiPhase phase = fbi.phase;
    fbi_hear_lines();
    if (fbi.link == FBI_UNLINKED || fbi.phase != phase) return;
    fbi_remove_first(&fbi.in, fbi.line_at);
    fbi.searched_to -= fbi.line_at;
    fbi.line_at = 0;
    if (!fbi_reserve(&fbi.in, 1)) {
        fbi_unlink("a line from the editor is too long");
        return;
    }
    FbiByteCount room = (FbiByteCount)(fbi.in.capacity - fbi.in.size);
    ptrdiff_t count = recv(fbi.handle, fbi.in.bytes + fbi.in.size, room, 0);
    if (count > 0) {
        fbi.in.size += (size_t)count;
        fbi.heard_at_sec = FEELBENCH_CLOCK_SEC();
        fbi_hear_lines();
    } else if (count == 0 || !fbi_would_block()) {
        // That is how a launched game is told to exit, and no fault.
        bool is_expected = fbi.is_launched && fbi.link == FBI_LINKED;
        fbi_unlink(is_expected ? NULL : "the editor closed the connection");
    }
}

// ---- Connecting ------------------------------------------------------------------------------------------

typedef union FbiAddress {
    struct sockaddr any;
    struct sockaddr_in v4;
    struct sockaddr_in6 v6;
} FbiAddress;

/// Reads `host:port`, and returns the size of the address, or 0. No name is looked up, since that blocks.
static socklen_t fbi_read_address(const char *text, FbiAddress *address) {
    const char *colon = strrchr(text, ':');
    char host[64];
    char *end = NULL;
    long port = colon ? strtol(colon + 1, &end, 10) : 0;
    if (port < 1 || port > 65535 || *end) return 0;
    memset(address, 0, sizeof *address);
    if (text[0] == '[' && colon[-1] == ']') {
        snprintf(host, sizeof host, "%.*s", (int)(colon - text - 2), text + 1);
        address->v6.sin6_family = AF_INET6;
        address->v6.sin6_port = htons((uint16_t)port);
        return inet_pton(AF_INET6, host, &address->v6.sin6_addr) == 1 ? (socklen_t)sizeof address->v6 : 0;
    }
    snprintf(host, sizeof host, "%.*s", (int)(colon - text), text);
    address->v4.sin_family = AF_INET;
    address->v4.sin_port = htons((uint16_t)port);
    const char *numbers = strcmp(host, "localhost") == 0 ? "127.0.0.1" : host;
    return inet_pton(AF_INET, numbers, &address->v4.sin_addr) == 1 ? (socklen_t)sizeof address->v4 : 0;
}

static void fbi_begin_connecting(void) {
    FbiAddress address;
    socklen_t size = fbi_read_address(fbi.address, &address);
    int is_on = 1;
    if (size == 0) {
        fbi_unlink("the address is not a numeric one with a port, such as " FB_DEFAULT_ADDRESS);
    } else if (!fbi_open_socket(&fbi.handle, address.any.sa_family)) {
        fbi_unlink("no socket could be opened");
    } else {
        fbi.link = FBI_CONNECTING;
        fbi.heard_at_sec = FEELBENCH_CLOCK_SEC();
        setsockopt(fbi.handle, IPPROTO_TCP, TCP_NODELAY, (const char *)&is_on, sizeof is_on);
        bool has_failed = connect(fbi.handle, &address.any, size) != 0 && !fbi_would_block();
        if (has_failed) fbi_unlink("no editor is listening");
    }
}

static void fbi_finish_connecting(void) {
    int error = 0;
    socklen_t size = sizeof error;
    if (getsockopt(fbi.handle, SOL_SOCKET, SO_ERROR, (char *)&error, &size) != 0 || error != 0) {
        fbi_unlink("no editor is listening");
        return;
    }
    fbi.link = FBI_GREETING;
    fbi_queue_hello();
}

/// Takes the connection as far as it goes with no waiting.
static void fbi_step(void) {
    double now_sec = FEELBENCH_CLOCK_SEC();
    size_t waiting_bytes = fbi.out.size;
    if (fbi.link == FBI_UNLINKED && fbi.address && now_sec >= fbi.retry_at_sec) fbi_begin_connecting();
    if (fbi.link == FBI_CONNECTING && fbi_wait(fbi.handle, FBI_TO_WRITE, 0)) fbi_finish_connecting();
    if (fbi.link >= FBI_GREETING) fbi_hear();
    if (fbi.link == FBI_UNLINKED) return;
    fbi_queue_cvars();
    bool is_live = !fbi.is_launched;
    if (is_live && now_sec - fbi.heard_at_sec > FBI_PATIENCE_SEC) {
        fbi_unlink(fbi.link == FBI_CONNECTING ? "no editor is listening" : "the editor has gone silent");
    }
    if (is_live && fbi.link == FBI_LINKED && fbi.out.size == 0 && now_sec - fbi.sent_at_sec >= FBI_PING_SEC) {
        fbi_begin_line("ping");
        fbi_end_line();
    }
    // An answer goes at once.
    if (fbi.out.size != waiting_bytes) fbi_flush();
    fbi_flush_if_due();
}

/// Sleeps until the connection may have moved on, or for a moment.
static void fbi_idle(void) {
    bool is_sending = fbi.link == FBI_CONNECTING || fbi.out.size > 0;
    if (fbi.link != FBI_UNLINKED) fbi_wait(fbi.handle, is_sending ? FBI_TO_WRITE : FBI_TO_READ, 20);
}

/// Connects to the Feelbench that launched the game, if that is yet to be done, and says that it is ready.
static void fbi_say_ready(void) {
    if (fbi.phase == FBI_NOT_STARTED) {
        const char *address = getenv("FEELBENCH_ADDRESS");
        fbi_keep(&fbi.address, address ? address : "FEELBENCH_ADDRESS");
        fbi_keep(&fbi.token, getenv("FEELBENCH_TOKEN"));
    }
    fbi.phase = fbi.address ? FBI_BETWEEN_RUNS : FBI_OVER;
    fbi.sync = FBI_TO_ASK;
    fbi_queue_cvars();
    fbi_flush();
}

FbMode fb_mode(void) {
    const char *mode = getenv("FEELBENCH_MODE");
    if (!mode) return FB_ON_ITS_OWN;
    return strcmp(mode, "play") == 0 ? FB_TAKE : FB_REPLAY;
}

void fb_init(const char *game, int hz, FbUnit unit, FbAxes axes) {
    fbi_keep(&fbi.game, game);
    fbi.hz = hz > 0 ? hz : 60;
    fbi.run.hz = fbi.hz;
    fbi.unit = unit;
    fbi.axes = axes;
    fbi.is_launched = fb_mode() != FB_ON_ITS_OWN;
    for (size_t i = 0; i < FBI_PART_COUNT; i++) fbi_allocate(&fbi.parts[i], fbi_parts[i].most_kib * FBI_KIB);
    fbi_allocate(&fbi.cast_gauges, 4 * FBI_KIB);
    fbi_allocate(&fbi.out, FBI_QUEUED_BYTES + FBI_LINE_BYTES);
    if (fbi.in.most == 0) fbi_allocate(&fbi.in, FBI_LINE_BYTES);
    if (fbi.is_launched) fbi.in.most = FBI_RUN_LINE_BYTES;
}

/// Whether fb_init has been called, as it must have been by now.
static bool fbi_is_initialised(void) {
    if (fbi.hz == 0) fbi_fault("fb_init has not been called");
    return fbi.hz != 0;
}

void fb_without(FbFeature feature) {
    fbi.lacks[feature] = true;
}

void fb_connect(const char *address, const char *token) {
    if (!fbi_is_initialised() || fbi.is_launched) return;
    bool is_new_address = fbi_keep(&fbi.address, address);
    bool is_new_token = fbi_keep(&fbi.token, token);
    if (!is_new_address && !is_new_token) return;
    fbi_unlink(NULL);
    fbi.retry_at_sec = FEELBENCH_CLOCK_SEC();
}

bool fb_receive(void) {
    fbi.has_new_values = false;
    if (!fbi.is_launched) {
        fbi_follow_variables();
        fbi_step();
        return fbi.has_new_values;
    }
    // A game with no run loop cannot be replayed, but this much lets its CVars be imported.
    if (fbi.phase == FBI_NOT_STARTED) fbi_say_ready();
    if (fbi.phase == FBI_BETWEEN_RUNS && fbi.link != FBI_LINKED) fbi_step();
    return false;
}

bool fb_wait_for_values(double timeout_sec) {
    if (fbi.is_launched) return true;
    double until_sec = FEELBENCH_CLOCK_SEC() + timeout_sec;
    if (fbi.sync != FBI_ASKED) fbi.sync = FBI_TO_ASK;
    for (;;) {
        fb_receive();
        if (fbi.sync == FBI_ANSWERED) return true;
        if (fbi.link == FBI_UNLINKED || FEELBENCH_CLOCK_SEC() >= until_sec) return false;
        fbi_idle();
    }
}

bool fb_is_connected(void) {
    return fbi.link == FBI_LINKED && fbi.phase != FBI_BETWEEN_RUNS;
}

void fb_shutdown(void) {
    double until_sec = FEELBENCH_CLOCK_SEC() + 0.1;
    fbi_queue_cvars();
    fbi_flush();
    while (fbi.out.size > 0 && FEELBENCH_CLOCK_SEC() < until_sec) {
        fbi_idle();
        fbi_flush();
    }
    // A socket that is closed with bytes unread is reset, which can lose the last frames.
    if (fbi.link == FBI_LINKED) recv(fbi.handle, fbi.in.bytes, (FbiByteCount)fbi.in.capacity, 0);
    fbi_unlink(NULL);
    for (size_t i = 0; i < fbi_cvar_count(); i++) {
        const FbiCVar *cvar = fbi_cvar(i);
        char *texts[] = {cvar->name, cvar->unit, cvar->help, cvar->choices, cvar->file, cvar->key};
        for (size_t j = 0; j < sizeof texts / sizeof *texts; j++) FEELBENCH_FREE(texts[j]);
    }
    char *blocks[] = {fbi.game,          fbi.address,           fbi.token,
                      fbi.cvars.bytes,   fbi.bindings.bytes,    fbi.in.bytes,
                      fbi.out.bytes,     fbi.cast_gauges.bytes, fbi.vertices.bytes,
                      fbi.scenery.bytes, fbi.still_shape.bytes};
    for (size_t i = 0; i < sizeof blocks / sizeof *blocks; i++) FEELBENCH_FREE(blocks[i]);
    for (size_t i = 0; i < FBI_PART_COUNT; i++) FEELBENCH_FREE(fbi.parts[i].bytes);
    memset(&fbi, 0, sizeof fbi);
}

// ---- Reports ---------------------------------------------------------------------------------------------

/// Begins the next object of a list. If nobody is listening it stays closed, and so takes no keys.
static FbiBuffer *fbi_begin_object(FbiBuffer *list) {
    fbi_close(list, "}");
    if (!fb_is_connected()) return list;
    fbi_open(list);
    fbi_put_comma(list);
    fbi_put(list, "{");
    return list;
}

/// Begins a part that is one object, in place of any earlier one.
static FbiBuffer *fbi_begin_only_object(FbiPart part) {
    fbi_clear(&fbi.parts[part]);
    return fbi_begin_object(&fbi.parts[part]);
}

/// Adds an entry under a name of the game's to a part. It is the text if there is any, or else the number.
static void fbi_report(FbiPart part, const char *name, const char *text, double number) {
    if (!fb_is_connected() || !name || !fbi_fits_float(number)) return;
    FbiBuffer *entries = &fbi.parts[part];
    fbi_open(entries);
    fbi_put_comma(entries);
    fbi_put_string(entries, name);
    fbi_put(entries, ":");
    if (text) {
        fbi_put_string(entries, text);
    } else {
        fbi_put_float(entries, (float)number);
    }
    fbi_close(entries, "");
}

void fb_signal(const char *name, double value) {
    fbi_report(FBI_SIGNALS, name, NULL, value);
}

void fb_limit(const char *signal_name, const char *cvar) {
    if (cvar) fbi_report(FBI_LIMITS, signal_name, cvar, 0);
}

void fb_state(const char *name, const char *format, ...) {
    if (!fb_is_connected() || !format) return;
    FBI_FORMAT_SENTENCE(format);
    fbi_report(FBI_STATES, name, sentence, 0);
}

void fb_event(const char *kind, const char *reason, const char *cvars, const char *format, ...) {
    FbiBuffer *event = fbi_begin_object(&fbi.parts[FBI_EVENTS]);
    fbi_add_text(event, "kind", kind);
    fbi_add_text(event, "reason", reason);
    fbi_add_words(event, "cvars", cvars);
    if (!event->is_open || !format) return;
    FBI_FORMAT_SENTENCE(format);
    fbi_add_text(event, "text", sentence);
}

void fb_alarm(void) {
    fbi_add_bool(&fbi.parts[FBI_EVENTS], "alarm", true);
}

void fb_player(FbVec at, FbFooting footing) {
    FbiBuffer *player = fbi_begin_only_object(FBI_PLAYER);
    fbi_need_vec(player, "at", at);
    if (footing != FB_NO_GRAVITY) fbi_add_bool(player, "stands", footing == FB_STANDS);
}

void fb_player_on_wall(bool is_on_wall) {
    fbi_add_bool(&fbi.parts[FBI_PLAYER], "on_wall", is_on_wall);
}

void fb_player_teleported(void) {
    fbi_add_bool(&fbi.parts[FBI_PLAYER], "teleported", true);
}

static FbiBuffer *fbi_begin_camera(FbVec at, FbVec target) {
    FbiBuffer *camera = fbi_begin_only_object(FBI_CAMERA);
    fbi_need_vec(camera, "at", at);
    if (fbi.axes != FB_FLAT_Y_DOWN && fbi.axes != FB_FLAT_Y_UP) fbi_add_vec(camera, "target", target);
    return camera;
}

void fb_camera(FbVec at, FbVec target, double fov_deg) {
    fbi_add_number(fbi_begin_camera(at, target), "fov_deg", fov_deg);
}

void fb_ortho_camera(FbVec at, FbVec target, double height) {
    fbi_need_number(fbi_begin_camera(at, target), "height", height);
}

void fb_camera_up(FbVec up) {
    fbi_add_vec(&fbi.parts[FBI_CAMERA], "up", up);
}

void fb_camera_aspect(double aspect) {
    fbi_add_number(&fbi.parts[FBI_CAMERA], "aspect", aspect);
}

// ---- Scenery ---------------------------------------------------------------------------------------------

/// Adds the shape in hand to the scenery, with the vertices so far. It stays in hand, for a mesh to go on.
static void fbi_keep_still_shape(void) {
    FbiBuffer *scenery = &fbi.scenery;
    if (!fbi.still_shape.is_open || fbi.still_shape.is_void) return;
    if (scenery->size - fbi.scenery_line_at >= FBI_BATCH_BYTES) {
        fbi_put(scenery, "]}\n");
        fbi.scenery_line_at = scenery->size;
        fbi_put(scenery, "{\"type\":\"scenery\",\"append\":true,\"shapes\":[");
    }
    if (fbi.still_shape.has_overflowed || fbi.vertices.has_overflowed) scenery->has_overflowed = true;
    fbi_put_comma(scenery);
    fbi_put_bytes(scenery, fbi.still_shape.bytes, fbi.still_shape.size);
    fbi_add_list(scenery, "vertices", &fbi.vertices);
    fbi_put(scenery, "}");
}

void fb_begin_scenery(void) {
    fbi.is_in_scenery = true;
    fbi.scenery_line_at = 0;
    fbi.scenery.most = FBI_SCENERY_BYTES;
    fbi.still_shape.most = FBI_BATCH_BYTES;
    fbi.vertices.most = 2 * FBI_BATCH_BYTES;
    fbi_clear(&fbi.scenery);
    fbi_clear(&fbi.still_shape);
    fbi_clear(&fbi.vertices);
    fbi_open(&fbi.scenery);
    fbi_put(&fbi.scenery, "{\"type\":\"scenery\",\"shapes\":[");
}

void fb_end_scenery(void) {
    if (!fbi.is_in_scenery) return;
    fbi_keep_still_shape();
    fbi_clear(&fbi.still_shape);
    fbi_put(&fbi.scenery, "]}\n");
    fbi.is_in_scenery = false;
    fbi.scenery_sent = 0;
    // FNV-1a.
    fbi.scenery_hash = 0xcbf29ce484222325U;
    for (size_t i = 0; i < fbi.scenery.size; i++) {
        fbi.scenery_hash = (fbi.scenery_hash ^ (unsigned char)fbi.scenery.bytes[i]) * 0x100000001b3U;
    }
    if (!fbi.scenery.has_overflowed) return;
    fbi_clear(&fbi.scenery);
    fbi_fault("the scenery is too large, and is left out");
}

void fb_triangle(FbVec a, FbVec b, FbVec c) {
    const FbVec corners[] = {a, b, c};
    if (!fbi.still_shape.is_open) return;
    if (!fbi_is_finite_vec(a) || !fbi_is_finite_vec(b) || !fbi_is_finite_vec(c)) return;
    if (fbi.vertices.size >= FBI_BATCH_BYTES) fbi_keep_still_shape();
    for (size_t i = 0; i < 3; i++) {
        fbi_put_comma(&fbi.vertices);
        fbi_put_vec(&fbi.vertices, corners[i]);
    }
}

// ---- Shapes ----------------------------------------------------------------------------------------------

static FbiBuffer *fbi_last_shape(void) {
    return fbi.is_in_scenery ? &fbi.still_shape : &fbi.parts[FBI_SHAPES];
}

static void fbi_attach_gauges(void) {
    fbi_close(&fbi.cast_gauges, "}");
    fbi_add_list(&fbi.parts[FBI_SHAPES], "gauges", &fbi.cast_gauges);
}

static FbiBuffer *fbi_begin_shape(const char *kind) {
    FbiBuffer *shape = fbi_last_shape();
    if (fbi.is_in_scenery) {
        fbi_keep_still_shape();
        fbi_clear(&fbi.vertices);
        fbi_clear(shape);
        fbi_open(shape);
        fbi_put(shape, "{");
    } else {
        fbi_attach_gauges();
        fbi_begin_object(shape);
    }
    fbi_add_text(shape, "shape", kind);
    return shape;
}

static FbiBuffer *fbi_begin_shape_at(const char *kind, FbVec at) {
    FbiBuffer *shape = fbi_begin_shape(kind);
    fbi_need_vec(shape, "at", at);
    return shape;
}

static void fbi_add_girth(FbiBuffer *shape, double radius, double height) {
    fbi_need_number(shape, "radius", radius);
    fbi_need_number(shape, "height", height);
}

void fb_actor(FbVec at, FbVec size) {
    fbi_need_vec(fbi_begin_shape_at("actor", at), "size", size);
}

void fb_box(FbVec at, FbVec size) {
    fbi_need_vec(fbi_begin_shape_at("box", at), "size", size);
}

void fb_sphere(FbVec at, double radius) {
    fbi_need_number(fbi_begin_shape_at("sphere", at), "radius", radius);
}

void fb_capsule(FbVec at, double radius, double height) {
    fbi_add_girth(fbi_begin_shape_at("capsule", at), radius, height);
}

void fb_cylinder(FbVec at, double radius, double height) {
    fbi_add_girth(fbi_begin_shape_at("cylinder", at), radius, height);
}

void fb_line(FbVec at, FbVec to) {
    fbi_need_vec(fbi_begin_shape_at("line", at), "to", to);
}

void fb_plane(FbVec at, double radius) {
    fbi_need_number(fbi_begin_shape_at("plane", at), "radius", radius);
}

void fb_label(FbVec at, const char *format, ...) {
    FbiBuffer *label = fbi_begin_shape_at("label", at);
    if (!label->is_open || !format) return;
    FBI_FORMAT_SENTENCE(format);
    fbi_add_text(label, "text", sentence);
}

void fb_mesh(void) {
    fbi_begin_shape("mesh");
}

void fb_name(const char *name) {
    fbi_add_text(fbi_last_shape(), "name", name);
}

void fb_colour(uint32_t rgb) {
    char text[] = "#000000";
    for (int i = 6; i > 0; i--, rgb >>= 4) text[i] = "0123456789abcdef"[rgb & 0xf];
    fbi_add_text(fbi_last_shape(), "colour", text);
}

void fb_role(FbRole role) {
    static const char *const roles[] = {"actor", "held", "guide"};
    fbi_add_text(fbi_last_shape(), "role", roles[role]);
}

void fb_rotation(double x, double y, double z, double w) {
    const double parts[] = {x, y, z, w};
    FbiBuffer *shape = fbi_last_shape();
    if (!fbi_fits_float(x) || !fbi_fits_float(y) || !fbi_fits_float(z) || !fbi_fits_float(w)) return;
    if (!fbi_key(shape, "rotation")) return;
    for (size_t i = 0; i < 4; i++) {
        fbi_put(shape, i == 0 ? "[" : ",");
        fbi_put_float(shape, (float)parts[i]);
    }
    fbi_put(shape, "]");
}

void fb_yaw_deg(double yaw_deg) {
    fbi_add_number(fbi_last_shape(), "yaw_deg", yaw_deg);
}

// ---- Casts and gauges ------------------------------------------------------------------------------------

static FbiBuffer *fbi_begin_cast(const char *kind, const char *name, FbVec at, FbVec to) {
    FbiBuffer *cast = fbi_begin_shape_at(kind, at);
    fbi_need_vec(cast, "to", to);
    fbi_add_text(cast, "name", name);
    return cast;
}

void fb_ray(const char *name, FbVec at, FbVec to) {
    fbi_begin_cast("ray", name, at, to);
}

void fb_sweep_box(const char *name, FbVec at, FbVec to, FbVec size) {
    fbi_need_vec(fbi_begin_cast("sweep", name, at, to), "size", size);
}

void fb_sweep_sphere(const char *name, FbVec at, FbVec to, double radius) {
    fbi_need_number(fbi_begin_cast("sweep", name, at, to), "radius", radius);
}

void fb_sweep_capsule(const char *name, FbVec at, FbVec to, double radius, double height) {
    fbi_add_girth(fbi_begin_cast("sweep", name, at, to), radius, height);
}

void fb_sweep_cylinder(const char *name, FbVec at, FbVec to, double radius, double height) {
    fb_sweep_capsule(name, at, to, radius, height);
    fbi_add_text(fbi_last_shape(), "form", "cylinder");
}

void fb_hit(const char *body, FbVec at, FbVec normal, double distance) {
    FbiBuffer *cast = fbi_last_shape();
    if (!fbi_is_finite_vec(at) || !fbi_key(cast, "hit")) return;
    fbi_put(cast, "{");
    fbi_add_text(cast, "body", body);
    fbi_add_vec(cast, "at", at);
    float normal_squared = normal.x * normal.x + normal.y * normal.y + normal.z * normal.z;
    if (normal_squared > 0) fbi_add_vec(cast, "normal", normal);
    if (distance >= 0) fbi_add_number(cast, "distance", distance);
    fbi_put(cast, "}");
}

void fb_verdict(FbVerdict verdict, const char *reason, const char *format, ...) {
    static const char *const verdicts[] = {"accepted", "blocks", "dropped"};
    FbiBuffer *cast = fbi_last_shape();
    fbi_add_text(cast, "verdict", verdicts[verdict]);
    fbi_add_text(cast, "reason", reason);
    if (!cast->is_open || !format) return;
    FBI_FORMAT_SENTENCE(format);
    fbi_add_text(cast, "text", sentence);
}

static void fbi_begin_gauge(FbiBuffer *gauges, const char *name, double value, const char *cvar) {
    fbi.last_gauges = fbi_begin_object(gauges);
    fbi_add_text(gauges, "name", name);
    fbi_need_number(gauges, "value", value);
    fbi_add_text(gauges, "cvar", cvar);
}

void fb_gauge(const char *name, double value, const char *cvar) {
    fbi_begin_gauge(&fbi.cast_gauges, name, value, cvar);
}

void fb_frame_gauge(const char *name, double value, const char *cvar) {
    fbi_begin_gauge(&fbi.parts[FBI_GAUGES], name, value, cvar);
}

void fb_gauge_limit(double limit, const char *unit) {
    if (!fbi.last_gauges) return;
    fbi_add_number(fbi.last_gauges, "limit", limit);
    fbi_add_text(fbi.last_gauges, "unit", unit);
}

void fb_gauge_line(FbVec from, FbVec to) {
    if (!fbi.last_gauges || !fbi_is_finite_vec(from) || !fbi_is_finite_vec(to)) return;
    fbi_add_vec(fbi.last_gauges, "from", from);
    fbi_add_vec(fbi.last_gauges, "to", to);
}

// ---- Frames and runs -------------------------------------------------------------------------------------

static void fbi_queue_frame(double time_sec) {
    FbiBuffer *line = fbi_begin_line("frame");
    double size_us = (time_sec < 0 ? -time_sec : time_sec) * 1e6 + 0.5;
    if (fbi_is_finite(time_sec) && size_us < 1e18 && fbi_key(line, "time_sec")) {
        fbi_put_decimal(line, time_sec < 0, (uint64_t)size_us, -6);
    }
    fbi_attach_gauges();
    for (size_t i = 0; i < FBI_PART_COUNT; i++) {
        FbiBuffer *part = &fbi.parts[i];
        fbi_close(part, "}");
        if (part->size == 0) continue;
        fbi_put(line, fbi_parts[i].opening);
        fbi_put_bytes(line, part->bytes, part->size);
        fbi_put(line, fbi_parts[i].closing);
    }
    fbi_end_line();
}

void fb_end_frame_at(double time_sec) {
    fbi.frames++;
    if (!fb_is_connected()) return;
    fbi_queue_cvars();
    fbi_queue_scenery();
    if (fbi_has_room()) fbi_queue_frame(time_sec);
    fbi_clear_frame();
    // The game may exit after any of these, with no further call.
    if (fbi.phase == FBI_PLAYING || (fbi.phase == FBI_REPLAYING && fbi.tick >= fbi.ticks)) fbi_flush();
    fbi_flush_if_due();
}

void fb_end_frame(void) {
    if (fbi_is_initialised()) fb_end_frame_at(fbi.frames / fbi.run.hz);
}

bool fb_next_run(FbRun *run) {
    if (!fbi_is_initialised() || !fbi.is_launched) return run->count++ == 0;
    if (fbi.phase == FBI_PLAYING) fbi_unlink(NULL);
    if (fbi.phase == FBI_NOT_STARTED || fbi.phase == FBI_REPLAYING) fbi_say_ready();
    while (fbi.phase == FBI_BETWEEN_RUNS) {
        fbi_step();
        if (fbi.phase == FBI_BETWEEN_RUNS) fbi_idle();
    }
    if (fbi.phase == FBI_OVER) return false;
    fbi.run.count = run->count + 1;
    *run = fbi.run;
    return true;
}

static FbiControl *fbi_control_named(const char *name) {
    for (size_t i = 0; i < fbi.control_count; i++) {
        if (strcmp(fbi.controls[i].name, name) == 0) return &fbi.controls[i];
    }
    return NULL;
}

static void fbi_hold_controls(FbiJson controls) {
    FbiJson inside = fbi_inside(controls, "{");
    FbiJson json = inside;
    char name[FBI_NAME_BYTES];
    while (fbi_take_entry(&inside, name, &json)) {
        double value = 0;
        if (!fbi_read_number(json, &value) || !fbi_fits_float(value)) continue;
        FbiControl *control = fbi_control_named(name);
        if (!control && fbi.control_count == FBI_MOST_CONTROLS) {
            fbi_fault("a run has over %d controls, and the rest stay at 0", (int)FBI_MOST_CONTROLS);
            continue;
        }
        if (!control) control = &fbi.controls[fbi.control_count++];
        memcpy(control->name, name, strlen(name) + 1);
        control->value = (float)value;
    }
}

static bool fbi_next_replayed_tick(void) {
    if (fbi.tick >= fbi.ticks) return false;
    for (; fbi.edits.next_tick <= fbi.tick; fbi_advance(&fbi.edits)) {
        fbi_set_all(fbi_field(fbi.edits.next, "values"));
    }
    for (; fbi.input.next_tick <= fbi.tick; fbi_advance(&fbi.input)) {
        fbi_hold_controls(fbi_field(fbi.input.next, "controls"));
    }
    fbi.tick++;
    return true;
}

bool fb_next_tick(void) {
    if (fbi.phase == FBI_REPLAYING) return fbi_next_replayed_tick();
    if (fbi.phase == FBI_PLAYING) {
        fbi_step();
    } else {
        fb_receive();
    }
    return fbi.phase != FBI_OVER;
}

float fb_control(const char *name, float from_player) {
    if (fbi.phase == FBI_PLAYING) fbi_report(FBI_CONTROLS, name, NULL, (double)from_player);
    if (fbi.phase != FBI_REPLAYING) return from_player;
    const FbiControl *control = name ? fbi_control_named(name) : NULL;
    return control ? control->value : 0.0f;
}

#ifdef _MSC_VER
#pragma warning(pop)
#endif

#endif // FEELBENCH_IMPLEMENTATION

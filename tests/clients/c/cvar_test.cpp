// CVars, and the numbers and text that travel in them.

#include "harness.h"

#include <cfloat>
#include <clocale>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <random>

namespace {

std::string printed(int digits, double number) {
    char text[64];
    std::snprintf(text, sizeof text, "%.*g", digits, number);
    return text;
}

size_t significant_digits(const std::string &number) {
    std::string digits;
    for (const char c : number.substr(0, number.find('e'))) {
        if (c >= '0' && c <= '9') digits += c;
    }
    return digits.find_last_not_of('0') - digits.find_first_not_of('0') + 1;
}

template <typename Number, typename Bits> Number from_bits(Bits bits) {
    Number number = 0;
    std::memcpy(&number, &bits, sizeof number);
    return number;
}

} // namespace

TEST(declares_each_type_with_its_place) {
    Editor editor;
    const std::string line = std::to_string(__LINE__ + 1);
    FB_CVAR(float, bounce, "Carry.wallBounce", 0.35f);
    FB_DESCRIBE(bounce, -0.1, 1, "x", "How lively.");
    struct {
        double wait_sec = 0.1;
    } rules;
    FB_BIND(double, rules.wait_sec, "waitSec");
    char gait[8] = "walk";
    fb_text("Gait", gait, sizeof gait, "walk|trot");
    editor.link();
    CHECK_EQUAL(editor.next(), R"({"type":"cvar","name":"Carry.wallBounce","default":0.35,"range":[-0.1,1],)"
                               R"("unit":"x","help":"How lively.","source":{"file":")" __FILE__
                               R"(","line":)" +
                                   line + R"(},"value":0.35})");
    CHECK_EQUAL(editor.next(), R"({"type":"cvar","name":"waitSec","default":0.1,"source":{"file":")" __FILE__
                               R"(","key":"wait_sec"},"value":0.1})");
    CHECK_EQUAL(editor.next(),
                R"({"type":"cvar","name":"Gait","default":"walk","choices":["walk","trot"],"value":"walk"})");
}

TEST(refuses_what_a_variable_cannot_hold) {
    Editor editor;
    float speed = 2;
    int lives = 3;
    bool is_tired = false;
    char gait[8] = "walk";
    char tag[4] = "a";
    fb_float("Speed", &speed);
    fb_int("Lives", &lives);
    fb_bool("IsTired", &is_tired);
    fb_text("Gait", gait, sizeof gait, "walk|trot");
    fb_text("Tag", tag, sizeof tag, nullptr);
    editor.link();
    for (const char *wrong : {"1e39", "1e999999999999", R"("1")", "null", "[1]"}) {
        CHECK_EQUAL(editor.set("Speed", wrong), "2");
    }
    for (const char *wrong : {"1.5", "2147483648", "-2147483649"})
        CHECK_EQUAL(editor.set("Lives", wrong), "3");
    for (const char *wrong : {R"("four")", R"("\u0000")", R"("\ud83d")", R"("\x")", R"("\u12")", "1"}) {
        CHECK_EQUAL(editor.set("Tag", wrong), R"("a")");
    }
    CHECK_EQUAL(editor.set("IsTired", "1"), "false");
    CHECK_EQUAL(editor.set("Gait", R"("tro")"), R"("walk")");

    CHECK_EQUAL(editor.set("LIVES", "-2147483648.0"), "-2147483648");
    CHECK_EQUAL(editor.set("IsTired", "true"), "true");
    CHECK_EQUAL(editor.set("Gait", R"("trot")"), R"("trot")");
    CHECK_EQUAL(gait, "trot");
}

TEST(leaves_out_a_cvar_that_is_at_fault) {
    Editor editor;
    float lost = NAN;
    float speed = 2;
    int lives = 3;
    fb_float("Lost", &lost);
    fb_int("Two words", &lives);
    fb_float("Speed", &speed);
    fb_int("speed", &lives);
    CHECK(count_of(notices(), "\n") == 3);
    editor.link();
    CHECK_HAS(editor.next(), R"("name":"Speed")");
    CHECK_EQUAL(editor.set("Speed", "5"), "5");
    CHECK(lives == 3);
}

TEST(tells_of_a_value_that_the_game_changes) {
    Editor editor;
    float speed = 2;
    fb_float("Speed", &speed);
    editor.link();
    speed = NAN;
    fb_receive();
    speed = 2.5f;
    CHECK_EQUAL(editor.next("value"), R"({"type":"value","name":"Speed","value":2.5})");
}

TEST(shares_a_cvar_among_variables_that_come_and_go) {
    Editor editor;
    int first = 3;
    int second = 3;
    int third = 3;
    fb_int("Lives", &first);
    fb_int("Lives", &second);
    editor.link();
    editor.set("Lives", "4");
    CHECK(first == 4 && second == 4);
    fb_unbind(&first);
    fb_unbind(&second);
    editor.set("Lives", "5");
    fb_int("Lives", &third);
    CHECK(first == 4 && second == 4 && third == 5);
}

TEST(sends_floats_with_the_fewest_digits_that_come_back) {
    Editor editor;
    float number = 0;
    fb_float("Number", &number);
    editor.link();
    for (const char *same : {"0.35", "-0.001", "16777216", "1000000", "0", "34028235e31", "1e-45"}) {
        CHECK_EQUAL(editor.set("Number", same), same);
    }
    std::mt19937 random(1);
    for (int i = 0; i < 6000; i++) {
        const auto bits = static_cast<uint32_t>(random());
        const float round = static_cast<float>(bits % 2000000) / 1000;
        const float wanted = i % 3 == 0 ? round : from_bits<float>(bits);
        if (!std::isfinite(wanted) || wanted == 0) continue;
        const std::string sent = editor.set("Number", printed(17, wanted));
        CHECK(number == wanted && std::strtof(sent.c_str(), nullptr) == wanted);
        int fewest = 1;
        while (std::strtof(printed(fewest, wanted).c_str(), nullptr) != wanted) fewest++;
        CHECK(significant_digits(sent) == static_cast<size_t>(fewest));
    }
}

TEST(sends_doubles_that_come_back) {
    Editor editor;
    double number = 0;
    fb_double("Number", &number);
    editor.link();
    for (const char *same : {"0.1", "700", "0.30000000000000004", "17976931348623157e292", "5e-324"}) {
        CHECK_EQUAL(editor.set("Number", same), same);
    }
    CHECK_EQUAL(editor.set("Number", "0.250000000000000000000000000000E+1"), "2.5");
    std::mt19937_64 random(2);
    for (int i = 0; i < 1000; i++) {
        const auto wanted = from_bits<double>(random());
        if (!std::isfinite(wanted)) continue;
        const std::string sent = editor.set("Number", printed(17, wanted));
        CHECK(number == wanted && std::strtod(sent.c_str(), nullptr) == wanted);
    }
}

TEST(keeps_its_decimal_points_in_a_locale_with_commas) {
    CHECK(std::setlocale(LC_NUMERIC, "de_DE") != nullptr);
    CHECK_EQUAL(printed(2, 0.5), "0,5");
    Editor editor;
    double number = 0;
    fb_double("Number", &number);
    editor.link();
    CHECK_EQUAL(editor.set("Number", "1234.5"), "1234.5");
    CHECK(number == 1234.5);
    fb_signal("quick", 0.35);
    fb_signal("slow", 1234567.5);
    fb_end_frame_at(0.25);
    CHECK_EQUAL(editor.next(),
                R"({"type":"frame","time_sec":0.25,"signals":{"quick":0.35,"slow":1234567.5}})");
    std::setlocale(LC_NUMERIC, "C");
}

TEST(carries_awkward_text_both_ways) {
    Editor editor;
    char text[FB_TEXT_BYTES] = "";
    fb_text("Text", text, sizeof text, nullptr);
    editor.link();
    CHECK_EQUAL(editor.set("Text", R"(" \"\\\/\n\u00e9\u20AC\ud83d\ude00")"), R"(" \"\\/\u000aé€😀")");
    CHECK_EQUAL(text, " \"\\/\né€😀");

    const char *const pieces[] = {"\"", "\\", "\n", "\x01", "\x7f", "é", "€", "😀", "%n", "}", " ", "u0041"};
    std::mt19937 random(3);
    for (int i = 0; i < 300; i++) {
        std::string wanted = std::to_string(i);
        for (int piece = 0; piece < 20; piece++) wanted += pieces[random() % 12];
        std::snprintf(text, sizeof text, "%s", wanted.c_str());
        std::string line = editor.next("value");
        editor.set("Text", R"("")");
        editor.send(line.replace(line.find("value"), 5, "set"));
        editor.next("value");
        CHECK_EQUAL(text, wanted);
    }
}

TEST(mends_text_that_is_not_utf8) {
    Editor editor;
    editor.link();
    fb_state("s", "%s", "a\xff\xc0\x80\xed\xa0\x80z\xe2\x82");
    fb_end_frame();
    CHECK_HAS(editor.next(), R"("a\ufffd\ufffd\ufffd\ufffd\ufffd\ufffdz\ufffd\ufffd")");
    std::mt19937 random(4);
    for (int i = 0; i < 500; i++) {
        std::string bytes(random() % (i % 50 == 0 ? 6000 : 40), ' ');
        for (char &byte : bytes) byte = static_cast<char>(1 + random() % 255);
        fb_label(fb_vec(0, 0, 0), "%s", bytes.c_str());
        fb_name(bytes.c_str());
        fb_end_frame();
        CHECK_HAS(editor.next(), R"("name":")");
    }
}

// A judge of the client's lines that shares no code with it.

#pragma once

#include <cstring>
#include <string>

/// Checks that a line is one JSON value in valid UTF-8, with no space between its parts.
class StrictJson {
public:
    static bool accepts(const std::string &line) {
        StrictJson reader(line.c_str());
        return reader.value() && reader.at == line.c_str() + line.size();
    }

private:
    const char *at;

    explicit StrictJson(const char *text) : at(text) {}

    bool word(const char *text) {
        if (std::strncmp(at, text, std::strlen(text)) != 0) return false;
        at += std::strlen(text);
        return true;
    }

    bool byte_in(int low, int high) {
        const int byte = static_cast<unsigned char>(*at);
        if (byte < low || byte > high) return false;
        at++;
        return true;
    }

    bool one_of(const char *characters) {
        return *at != '\0' && std::strchr(characters, *at) != nullptr && byte_in(1, 0xff);
    }

    bool digits() {
        const char *start = at;
        while (byte_in('0', '9')) continue;
        return at > start;
    }

    bool number() {
        word("-");
        if (!word("0") && !digits()) return false;
        if (word(".") && !digits()) return false;
        if (!one_of("eE")) return true;
        one_of("+-");
        return digits();
    }

    bool tail() {
        return byte_in(0x80, 0xbf);
    }

    bool escape() {
        if (!word("u")) return one_of("\"\\/bfnrt");
        for (int i = 0; i < 4; i++) {
            if (!one_of("0123456789abcdefABCDEF")) return false;
        }
        return true;
    }

    bool character() {
        if (word("\\")) return escape();
        if (byte_in(0xc2, 0xdf)) return tail();
        if (word("\xe0")) return byte_in(0xa0, 0xbf) && tail();
        if (word("\xed")) return byte_in(0x80, 0x9f) && tail();
        if (byte_in(0xe1, 0xef)) return tail() && tail();
        if (word("\xf0")) return byte_in(0x90, 0xbf) && tail() && tail();
        if (word("\xf4")) return byte_in(0x80, 0x8f) && tail() && tail();
        if (byte_in(0xf1, 0xf3)) return tail() && tail() && tail();
        return byte_in(0x20, 0x7f);
    }

    bool string() {
        if (!word("\"")) return false;
        while (!word("\"")) {
            if (!character()) return false;
        }
        return true;
    }

    bool value() {
        const bool is_object = word("{");
        if (*at == '"' && !is_object) return string();
        if (!is_object && !word("[")) return word("true") || word("false") || number();
        const char *closing = is_object ? "}" : "]";
        if (word(closing)) return true;
        do {
            if (is_object && !(string() && word(":"))) return false;
            if (!value()) return false;
        } while (word(","));
        return word(closing);
    }
};

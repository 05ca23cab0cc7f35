// Each candidate reads the same bytes, and pays for every character roughly its surprise in bits. The cheapest wins.
// Detectors that count letter pairs need paragraphs of prose; a table may have one accent in all.

#include <oecs/tables/detail/encoding.hpp>

#include <oecs/schema/text_scanner.hpp>

#include <algorithm>
#include <limits>

namespace oecs::detail {

namespace {

enum class Script : std::uint8_t { Latin, Cyrillic, Wide };

/// Two-byte codes from `first` to `last`.
struct Range {
    unsigned first = 0;
    unsigned last = 0;
    double cost = 0;
};

struct Candidate {
    const char* name;
    Script script;
    /// What it pays for being less usual.
    double start;
    /// Its commonest characters, and what each costs.
    std::string_view frequent;
    double frequent_cost;
    /// The second byte of its usual characters is at least this.
    unsigned least_trail = 0;
    Range ranges[4] = {};
};

constexpr std::string_view western = "éèäöüßñáíóúàçãõêâôåøæ";
constexpr std::string_view chinese = "的一是不了在人有我他这中大来上个到说们为子和你地出道也时年得就要下以生会自着去之"
                                     "过家对可里后小心多天能好都然日于起发成"
                                     "作当无开手用主行方如前所本见经头面三动长高名力金水火木土风光暗石龙王神战斗攻击防"
                                     "御等级技术法魔剑刀弓盾甲药物品装备怪兽"
                                     "士兵币值类型称号编描述属性数量加增伤害效果速度任务奖励需使获色红白黑蓝這來個說們"
                                     "為時會動龍戰擊級劍藥裝備類稱號屬數傷";
constexpr std::string_view korean =
    "이다의는에을하고가지한기로사를서은리도시자대인스어나수아정일적전부있해으장상공보제마주니드"
    "트라소무구성동명화방력용신검비레치크경여물오우계강법체템터타격름설속종류아템임";

constexpr Candidate candidates[] = {
    {"Windows-1252", Script::Latin, 0, western, 5},
    {"GBK",
     Script::Wide,
     1,
     chinese,
     8.5,
     0xa1,
     {{0xb0a1, 0xd7fe, 12}, {0xa1a1, 0xa3fe, 9}, {0xd8a1, 0xf7fe, 18}, {0xa4a1, 0xa9fe, 15}}},
    {"Shift-JIS",
     Script::Wide,
     1,
     "",
     0,
     0x40,
     {{0x829f, 0x8396, 7.5}, {0x8140, 0x829e, 9}, {0x889f, 0x9872, 11.5}, {0x989f, 0xeaa4, 19}}},
    {"EUC-KR", Script::Wide, 6, korean, 7.5, 0xa1, {{0xb0a1, 0xc8fe, 12}, {0xa1a1, 0xa3fe, 10}, {0xcaa1, 0xfdfe, 20}}},
    {"Big5", Script::Wide, 6, chinese, 8.5, 0x40, {{0xa440, 0xc67e, 12.5}, {0xa140, 0xa3bf, 9}, {0xc940, 0xf9d5, 20}}},
    {"EUC-JP",
     Script::Wide,
     8,
     "",
     0,
     0xa1,
     {{0xa4a1, 0xa5fe, 7.5}, {0xa1a1, 0xa3fe, 9.5}, {0xb0a1, 0xcffe, 12.5}, {0xd0a1, 0xf4fe, 19}}},
    {"Windows-1251", Script::Cyrillic, 6, "оеаинтсрвлкмдпу", 4},
    {"Windows-1250", Script::Latin, 6, "áéíóúýčěřšžůąćęłńśżźőűăşţäöü", 5.5},
    {"Windows-1254", Script::Latin, 8, "çğıöşü", 5.5},
    {"MacRoman", Script::Latin, 8, western, 6.5},
};

enum class Sort : std::uint8_t { Other, AsciiUpper, AsciiLower, Upper, Lower, Symbol };

struct Character {
    std::string_view text{};
    char32_t code = 0;
    Sort sort = Sort::Other;

    [[nodiscard]] bool is_ascii_letter() const { return sort == Sort::AsciiUpper || sort == Sort::AsciiLower; }
    [[nodiscard]] bool is_letter() const { return sort != Sort::Other && sort != Sort::Symbol; }
    [[nodiscard]] bool is_lower() const { return sort == Sort::AsciiLower || sort == Sort::Lower; }
    [[nodiscard]] bool is_in(std::string_view set) const { return set.find(text) != std::string_view::npos; }
};

Sort sort_of(char32_t code) {
    if (code < 0x80) {
        const bool letter = (code | 0x20U) >= 'a' && (code | 0x20U) <= 'z';
        return !letter ? Sort::Other : (code >= 'a' ? Sort::AsciiLower : Sort::AsciiUpper);
    }
    if (code >= 0xc0 && code < 0x100 && code != U'×' && code != U'÷') {
        return code >= U'ß' ? Sort::Lower : Sort::Upper;
    }
    if (code >= 0x100 && code < 0x180) {
        const bool odd_is_upper = (code >= 0x139 && code <= 0x148) || code >= 0x179;
        return (code % 2 == 1) == odd_is_upper ? Sort::Upper : Sort::Lower;
    }
    if (code >= 0x400 && code < 0x460) {
        return code >= 0x430 ? Sort::Lower : Sort::Upper;
    }
    return Sort::Symbol;
}

Character first_of(std::string_view text) {
    if (text.empty()) {
        return {};
    }
    text = text.substr(0, std::max<std::size_t>(utf8_length(text), 1));
    char32_t code = static_cast<unsigned char>(text[0]) & (text.size() == 1 ? 0x7fU : 0x7fU >> text.size());
    for (const char byte : text.substr(1)) {
        code = code << 6U | (static_cast<unsigned char>(byte) & 0x3fU);
    }
    return {text, code, sort_of(code)};
}

double narrow_cost(const Candidate& candidate, Character before, Character now, Character after) {
    const double crowding = before.code >= 0x80 && (candidate.script == Script::Latin || !before.is_letter()) ? 5 : 0;
    if (now.sort == Sort::Symbol) {
        if (now.is_in("’–—\u00a0")) {
            return 5 + crowding;
        }
        const bool in_word = before.is_letter() && after.is_letter();
        return (now.is_in("“”‘…€£°×·«»®™©½²¿¡§•ºªµ±´№„") ? 7.5 : 14) + (in_word ? 5 : 0) + crowding;
    }
    const bool upper = now.sort == Sort::Upper;
    double cost = (upper && before.is_lower() ? 7 : 0) + (before.is_letter() || after.is_letter() ? 0 : 3) + crowding;
    if (candidate.script == Script::Cyrillic) {
        cost += before.is_ascii_letter() || after.is_ascii_letter() ? 9 : 0;
        cost += (now.code >= 0x410 && now.code < 0x450) || now.is_in("ёії") ? 0 : 6;
        return cost + (now.is_in(candidate.frequent) ? candidate.frequent_cost : (upper ? 7.5 : 6));
    }
    const bool western_too = candidate.start == 0 && now.is_in("ìòùîûëïœ");
    return cost + (now.is_in(candidate.frequent) ? candidate.frequent_cost : (western_too ? 6 : 8.5));
}

double wide_cost(const Candidate& candidate, std::string_view bytes, Character before, Character now, Character after) {
    const double glued = (before.sort == Sort::AsciiLower ? 4 : 0) + (after.sort == Sort::AsciiLower ? 4 : 0) +
                         (before.is_ascii_letter() && after.is_ascii_letter() ? 3 : 0);
    if (bytes.size() != 2) {
        return glued + (bytes.size() == 1 ? 10 : 40);
    }
    const unsigned trail = static_cast<unsigned char>(bytes[1]);
    const unsigned code = static_cast<unsigned char>(bytes[0]) * 256U + trail;
    const auto* range = std::ranges::find_if(
        candidate.ranges, [&](const Range& known) { return code >= known.first && code <= known.last; });
    if (range == std::end(candidate.ranges) || trail < candidate.least_trail) {
        return glued + 23;
    }
    return glued + (now.is_in(candidate.frequent) ? candidate.frequent_cost : range->cost);
}

std::size_t source_length(const Candidate& candidate, std::string_view bytes, Character now) {
    const bool half_width_kana = now.code >= 0xff61 && now.code <= 0xff9f && bytes[0] != '\x8e';
    if (candidate.script != Script::Wide || now.code <= 0x80 || half_width_kana || bytes.size() < 2) {
        return 1;
    }
    return is_digit(bytes[1]) ? 4 : 2;
}

double cost_of(const Candidate& candidate, std::string_view bytes) {
    // A wide encoding swallows ASCII as second bytes, so the others must not get that for nothing.
    constexpr double ascii_cost = 4.5;
    const Transcoded read = to_utf8(bytes, candidate.name);
    if (!read.complete) {
        return std::numeric_limits<double>::infinity();
    }
    double cost = candidate.start;
    Character before;
    for (std::string_view text = read.text; !text.empty() && !bytes.empty();) {
        const Character now = first_of(text);
        text.remove_prefix(now.text.size());
        const std::string_view source = bytes.substr(0, source_length(candidate, bytes, now));
        bytes.remove_prefix(source.size());
        if (now.code < 0x80) {
            cost += ascii_cost;
        } else if (candidate.script == Script::Wide) {
            cost += wide_cost(candidate, source, before, now, first_of(text));
        } else {
            cost += narrow_cost(candidate, before, now, first_of(text));
        }
        before = now;
    }
    return cost;
}

// The stretches that are not ASCII, cut at bytes that are the second of a pair in no encoding.
std::string sample_of(std::string_view bytes) {
    constexpr std::size_t enough = 32768;
    const auto is_cut = [](char c) { return static_cast<unsigned char>(c) < '0'; };
    std::string sample;
    for (auto at = bytes.begin(); sample.size() < enough;) {
        const auto high = std::find_if(at, bytes.end(), [](char c) { return (c & 0x80) != 0; });
        if (high == bytes.end()) {
            break;
        }
        const auto start = std::find_if(std::reverse_iterator{high}, std::reverse_iterator{at}, is_cut).base();
        at = std::find_if(high, bytes.end(), is_cut);
        sample.append(start, at) += ' ';
    }
    return sample;
}

} // namespace

std::string guess_legacy_encoding(std::string_view bytes) {
    const std::string sample = sample_of(bytes);
    std::string best;
    double least = std::numeric_limits<double>::infinity();
    for (const Candidate& candidate : candidates) {
        if (const double cost = cost_of(candidate, sample); cost < least) {
            least = cost;
            best = candidate.name;
        }
    }
    return best;
}

} // namespace oecs::detail

// What a user types: a file of console lines, or one query.
#include <fuzz/game.hpp>

#include <oecs/control/text_query.hpp>
#include <oecs/debug/breakpoints.hpp>
#include <oecs/debug/console.hpp>
#include <oecs/debug/console_file.hpp>
#include <oecs/debug/editor.hpp>
#include <oecs/history/history.hpp>

#include <algorithm>
#include <sstream>

namespace fuzz {

namespace {

using namespace std::string_literals;
using oecs::TextQuery;

constexpr std::size_t most_lines = 12;

void require_within(const oecs::Completions& completions, std::size_t cursor) {
    require(completions.start <= cursor, "a completion replaces text before the cursor");
}

bool read_lines(std::string_view input) {
    // What is no text file can still be pasted into the console.
    std::vector<std::string> lines{std::string{input}};
    std::istringstream file{lines.front()};
    succeeds([&] { lines = oecs::detail::read_console_file(file, "input"); });
    lines.resize(std::min(lines.size(), most_lines));

    const auto session = open_game();
    oecs::Console console{*session};
    bool all_ran = true;
    for (const std::string& line : lines) {
        for (const std::size_t cursor : {line.size() / 2, line.size()}) {
            require_within(console.complete(line, cursor), cursor);
        }
        // These two would reach any file at all. The reader of snapshots covers what a level can hold.
        if (line.find("merge") != std::string::npos || line.find("save_level") != std::string::npos) {
            continue;
        }
        const std::string before = oecs::save_to_bytes(session->world());
        const bool is_sound = succeeds([&] { console.check(line); });
        require(oecs::save_to_bytes(session->world()) == before, "a check changes nothing");
        // With no time to spend, `tick N` runs one.
        if (succeeds([&] { console.run(line, {}); })) {
            require(is_sound, "a check refuses no line that runs");
        } else {
            require(oecs::save_to_bytes(session->world()) == before, "a refused line changes nothing");
            all_ran = false;
        }
    }
    require(require_round_trip(session->world()) == session->history().snapshot(session->moment()),
            "the history holds the world that is shown");
    succeeds([&] { session->edit().undo(); });
    return all_ran;
}

bool read_query(std::string_view text) {
    static const auto session = open_game();
    const oecs::World& world = session->world();
    for (const std::size_t cursor : {text.size() / 2, text.size()}) {
        require_within(TextQuery::complete(world, text, cursor), cursor);
    }
    if (oecs::Condition condition; succeeds([&] { condition = oecs::parse_condition(session->world(), text); })) {
        require(oecs::parse_condition(session->world(), to_string(condition)) == condition,
                "a condition reads as it is spelt");
    }
    succeeds([&] { (void)TextQuery{world, text, oecs::UnknownNames::SearchLabels}.count(); });

    std::optional<TextQuery> query;
    if (!succeeds([&] { query.emplace(world, text); })) {
        return false;
    }
    const std::vector<oecs::Entity> matches = query->entities();
    require(query->count() == matches.size(), "a query counts what it lists");
    for (const oecs::Entity entity : world.entities()) {
        require(query->explain(entity).matches == std::ranges::binary_search(matches, entity),
                "a query explains what it lists");
    }
    (void)query->shown_types();
    const TextQuery respelt{world, query->text()};
    require(respelt.entities() == matches, "a query's usual spelling matches the same");
    return true;
}

Inputs lines() {
    return {
        "Feed who=3 amount=2\ndrain\ntick 2 dt=0.5\nstep\n",
        "set 2 Card low=-5 high=0x10 weight=1e-3 diet=Grass mate=4:v1 note=\"a\\n\\u00e9\" code=\"x\" photo=\"p\"\n",
        "set 2 zoo::Card.pen={\"size\": [1, 2], \"inner\": [{}]}\nset 2 Card.menu[\"ham\"]=nan\n",
        "set 2 Card checks=[true, false] age=null menu={\"fig\": 2} pen.inner[0].size[1]=3\n",
        "create\nadd 6 Follows -> 2 gap=1\nadd 6 Keeper\nremove 3 Follows\ndestroy 3 # with its cub\n",
        "set singleton Keeper.rounds=4\nset 3 Follows.target=4\nadd singleton Place x=1\n",
        "add 3 Visits -> 2 times=2\nset 4 Visits.links[2].source_order=9\nremove 2 Visits -> 3\n",
        "add 3 Visits -> 2\nset 3 Visits links=[{target: 4}, {target: 3}]\nset 4 CubOf.target=2\ndestroy 3\n",
        "break Hunger.level < 3\nbreak change 2 Hunger.fed\nbreak\ntick\ntick\n",
        "break command Feed\nbreak fail\nbreak system Till\nbreak nan\ntick\nstep dt=1\n",
        "break event\nbreak count > 3 Place\nbreak slow 2.5s Till\ntick 2 dt=1/60\nexpect <= 9 Follows -> Card\n",
        "break Follows -> Hunger.level < 3\nbreak Place.x > Card.mate -> Place.x\ntick\ndestroy 2\n",
        "tick\ntick\ngoto 1\nadd 3 Asleep\ngoto 0\nresume\n",
        "set 2 Marks stripes=31 habits=Digs|Swims|4 tag=\"ab\\u0000c\" shots[1]=true\nset 2 Marks.tag=[1, 2]\n",
        "set 2 Card home={Pen: {size: [1, 2]}} naps={2: 30} home.Pen.size[0]=3\nset 2 Card.home=monostate\n",
        "expect 1 Card, !Asleep\r\nhelp\r\n",
        "\xFF\xFEt\0i\0c\0k\0\n\0"s,
    };
}

Inputs queries() {
    return {
        "Place, !Asleep, (Card | zoo::Follows | !(Hunger.fed, Roam))",
        "Card.low <= -1, Card.high != 18446744073709551615, Card.weight == nan, Place.x > 1e-3",
        "Card.diet >= Meat, Card.diet ~ \"ea\", Card.age == null, Card.mate == 3:v1",
        "Name.text ~ \"li\", Card.code == \"L1\", Card.menu ~ \"ham\", Card.checks ~ true",
        "Marks.habits ~ \"digs\", Marks.habits != Digs|Swims, Marks.stripes > 2, Card.home != Pen, Card.naps[1] < 9",
        "Card.pen.inner[0].size[1] < 2, Card.menu[\"ham\"] == 1, Card.pen.size == [3, 4]",
        "Follows -> 2, Follows.gap == 0",
        "\"lion\" | Prefab",
        "Keeper.rounds > 0",
        "Visits -> 3, Visits.times > 0, Visits.links[2].source_order == 1",
        "Card.low < Card.high, size(Card.menu) >= size(Visits), Card.note ~ Name.text",
        "Follows -> (Card.mate -> !Asleep | \"lion\"), Visits -> Visits -> (), !Card.mate -> 3",
        "Hunger.level <= Follows -> Visits -> Hunger.level, Card.low != singleton -> Keeper.rounds",
    };
}

} // namespace

const Reader console_reader{"console", read_lines, lines, false};
const Reader query_reader{"query", read_query, queries, false};

} // namespace fuzz

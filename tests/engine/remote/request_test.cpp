// Requests that the inspector never makes, but another client may.

#include <support/components.hpp>
#include <support/packed_tables.hpp>

#include <oecs/history/format/step_codec.hpp>
#include <oecs/remote/agent.hpp>
#include <oecs/remote/game_connection.hpp>
#include <oecs/schema/type_builder.hpp>

#include <QDeadlineTimer>
#include <QTemporaryDir>

namespace {

using namespace std::chrono_literals;

/// A game and a client of it, on one thread.
class Served {
public:
    oecs::World world;
    oecs::SystemGroup systems{world};

    /// The error in the reply to an `edit` with these keys, or "done".
    std::string edit(const std::string& keys) { return first_reply({{"edit", R"({"id" = 1, )" + keys + '}'}}); }

    /// Sends these kinds and bodies all at once, and returns the error in the first reply, or "done".
    std::string first_reply(const std::vector<std::pair<std::string, std::string>>& requests) {
        oecs::Agent agent{world, systems, "served"};
        oecs::detail::GameConnection line{agent.socket()};
        send(line, "attach", R"({"protocol" = 1})");
        for (const auto& [kind, body] : requests) {
            send(line, kind, body);
        }
        for (const QDeadlineTimer deadline{120s}; !line.is_over() && !deadline.hasExpired(); line.wait(1ms)) {
            line.flush();
            agent.poll();
            while (const auto taken = line.take()) {
                if (const oecs::detail::Message message{*taken}; message.kind() == "reply") {
                    return message.body().find("error") ? oecs::detail::text_at(message.body(), "error") : "done";
                }
            }
        }
        return "there was no reply";
    }

private:
    static void send(oecs::detail::GameConnection& line, std::string_view kind, const std::string& body) {
        const std::size_t start = oecs::detail::begin_message(line.out(), kind);
        line.out() += support::pack(body);
        oecs::detail::end_message(line.out(), start);
    }
};

} // namespace

class RequestTest : public QObject {
    Q_OBJECT

    QTemporaryDir folder_;

private slots:
    void initTestCase() { qputenv("OECS_SOCKET_DIR", folder_.path().toUtf8()); }

    void aCommandCannotBeDequeuedTwiceInOneStep() {
        Served game;
        game.world.commands().enqueue(sample::Hurt{});
        const std::string dequeue =
            R"({"action" = "dequeue", "command" = )" + std::to_string(game.world.commands().pending()[0].serial) + '}';
        COMPARE_TEXT(game.edit(R"("edits" = [)" + dequeue + ", " + dequeue + ']'), "that command is no longer pending");
        QCOMPARE(game.world.commands().size(), 1U);
        COMPARE_TEXT(game.edit(R"("edits" = [)" + dequeue + ']'), "done");
        QVERIFY(game.world.commands().empty());
    }

    void aRequestThatHasBeenCancelledIsNotBegun() {
        Served game;
        COMPARE_TEXT(game.first_reply({{"tick", R"({"id" = 1})"}, {"cancel", R"({"id" = 2, "request" = 1})"}}),
                     "it was cancelled");
        QCOMPARE(game.world.tick(), 0U);
        COMPARE_TEXT(game.first_reply({{"tick", R"({"id" = 1})"}, {"cancel", R"({"id" = 2, "request" = 7})"}}), "done");
        QCOMPARE(game.world.tick(), 1U);
    }

    void aValueOfTheOldLayoutCannotFollowARetype() {
        Served game;
        const oecs::TypeRef old = oecs::TypeBuilder::component("mod::Mana").field("amount", oecs::Value::of(9)).build();
        const oecs::TypeRef next =
            oecs::TypeBuilder::component("mod::Mana").field("school", oecs::Value::of(std::string{"fire"})).build();
        const oecs::Entity mage = game.world.create();
        game.world.set(mage, oecs::Value{*old}.view());
        const std::string before = oecs::save_to_bytes(game.world);

        std::string record;
        oecs::detail::write_type_record(record, *next);
        const std::string retype = R"("types" = [x)" + QByteArray::fromStdString(record).toHex().toStdString() +
                                   R"(], "edits" = [{"action" = "retype", "type" = "mod::Mana", "after" = ["ice"]})";
        COMPARE_TEXT(game.edit(retype + R"(, {"action" = "change", "entity" = 513, "type" = "Mana", )"
                                        R"("before" = [9], "after" = [1]}])"),
                     "mod::Mana has changed its fields since");
        QVERIFY(oecs::save_to_bytes(game.world) == before);
        COMPARE_TEXT(game.edit(retype + ']'), "done");
        COMPARE_TEXT(preview(game.world.read(mage, game.world.type_id("Mana"))), R"({school: "fire"})");
    }
};

QTEST_GUILESS_MAIN(RequestTest)
#include "request_test.moc"

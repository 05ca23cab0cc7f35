#include "expect.hpp"
#include "farm.hpp"

using namespace oecs;
using namespace farm;

namespace promised {
namespace {

template <class Iterator, class Item>
constexpr bool iterates =
    std::input_iterator<Iterator> && std::default_initializable<Iterator> &&
    std::same_as<typename Iterator::value_type, Item> && std::same_as<typename Iterator::reference, Item> &&
    std::is_void_v<typename Iterator::pointer>;
static_assert(iterates<Sources::Iterator, Entity> && iterates<ChangeBatch::Iterator, Change>);
static_assert(iterates<Events<Watered>::Iterator, Watered>);
static_assert(std::same_as<Selection<Plant>::Iterator::value_type, std::tuple<Entity, Plant&>>);
static_assert(std::sentinel_for<Selection<Plant>::End, Selection<Plant>::Iterator>);

void entities() {
    World world;
    world.adopt(this_module());
    world.adopt(std::vector{&type_of<Plant>()});
    const TypeId plant = world.type_id<Plant>();
    const TypeId ripe = world.register_component<Ripe, Plant>();
    EXPECT(world.register_component(type_of<Ripe>(), plant) == ripe && world.type_id("Plant") == plant);
    EXPECT(world.archetype(ripe) == std::vector{plant, ripe});

    const Entity a = world.create(), b = world.create<Ripe>(), c = world.create({plant});
    EXPECT(world.components(b) == std::vector{plant, ripe} && world.tags(b) == std::vector{ripe});
    world.destroy(a);
    EXPECT(!world.is_alive(a) && world.find(c.id()) == c && world.size() == 2);
    world.add<Prefab>(c);
    EXPECT(world.clone(c, 2).size() == 2 && world.size() == 4);

    world.add<Shed>(b);
    World copy;
    copy.copy_from(world);
    EXPECT(copy.get<Shed>(b) == world.get<Shed>(b));
    CopyPolicies policies;
    policies.set(type_of<Shed>(), CopyPolicy::Skip).set<Shed>(CopyPolicy::Clone);
    copy.copy_from(world, policies);
    EXPECT(policies.of(type_of<Shed>()) == CopyPolicy::Clone && copy.get<Shed>(b) != world.get<Shed>(b));
    world.clear();
    world.set_game("farm", 2);
    EXPECT(world.size() == 0 && world.game() == "farm" && world.save_version() == 2);
    EXPECT(world.tick() == 0 && world.next_system().empty());
}

void components() {
    World world;
    const World& seen = world;
    const Entity a = world.create(), b = world.create();
    const TypeId plant = world.type_id<Plant>();
    world.add(a, Plant{1}).height += 1;
    world.get<Plant>(a).height += 1;
    world.try_get<Plant>(a)->height += 1;
    world.patch<Plant>(a, [](Plant& grown) { grown.height += 1; });
    world.mark_modified<Plant>(a);
    EXPECT(seen.get<Plant>(a).height == 5 && seen.read<Plant>(a).height == 5 && seen.has<Plant>(a));
    EXPECT(seen.try_get<Plant>(b) == nullptr && seen.try_read<Plant>(b) == nullptr);
    world.set(b, Plant{});
    EXPECT(world.remove<Plant>(b));

    world.add(b, plant);
    EXPECT(world.remove(b, plant) && !world.try_get(b, plant) && !seen.try_read(b, plant) && !seen.has(b, plant));
    world.add(b, Value::of(Plant{1}).view());
    world.set(b, Value::of(Plant{2}).view());
    world.get(b, plant).field("height").set_int(3);
    world.patch(b, plant, [](ValueRef value) { value.field("crop").set_int(1); });
    world.mark_modified(b, plant);
    EXPECT(equal(seen.read(b, plant), Value::of(Plant{3, Crop::Barley})));

    const auto shed = std::make_shared<Shed>();
    world.add(a, shed);
    world.set(b, shed);
    world.set_singleton(shed);
    EXPECT(seen.read<Shed>(b) == shed && seen.read_singleton<Shed>() == shed);
    world.set_singleton(Weather{1});
    world.get_singleton<Weather>().rain += 1;
    EXPECT(seen.read_singleton<Weather>().rain == 2 && world.remove_singleton<Weather>());
    EXPECT(!seen.has_singleton<Weather>());

    world.add(b, Shades{.target = a});
    const TypeId shades = world.type_id<Shades>();
    const Sources sources = seen.sources<Shades>(a);
    Sources::Iterator at = sources.begin();
    EXPECT(sources.size() == 1 && !sources.empty() && *at++ == b && at == sources.end());
    EXPECT(++sources.begin() == sources.end() && seen.sources(b, shades).empty() && seen.count_sources(a, shades) == 1);
    EXPECT(seen.descendants<Shades>(a) == std::vector{b} && seen.descendants(b, shades).empty());
}

void bound_entities() {
    World world;
    const WorldEntity bound{world, world.create()};
    bound.add(Plant{1});
    bound.set(Ripe{});
    bound.add<Shed>();
    bound.set(std::make_shared<Shed>());
    bound.get<Plant>().height += bound.try_get<Plant>()->height;
    bound.patch<Plant>([](Plant& plant) { ++plant.height; });
    bound.mark_modified<Plant>();
    EXPECT(bound.read<Plant>().height == 3 && bound.components().size() == 3 && bound.tags().size() == 1);
    EXPECT(bound.remove<Ripe>() && !bound.has<Ripe>() && &bound.world() == &world && world.is_alive(bound));
    bound.destroy();
    EXPECT(!bound.is_alive() && bound.entity() && bound != WorldEntity{});
}

void edits() {
    World world;
    EditBuffer recorded;
    const Entity later = recorded.create(), doomed = recorded.create();
    recorded.add(later, Plant{1});
    recorded.add<Shed>(later);
    recorded.add(later, Value::of(Ripe{}));
    recorded.set(later, Plant{2});
    recorded.set<Shed>(later, std::make_shared<Shed>());
    recorded.set(later, Value::of(Weather{}));
    recorded.remove<Ripe>(later);
    recorded.remove(later, type_of<Weather>());
    recorded.destroy(doomed);
    recorded.defer([later](World& real, const EditBuffer::Entities& made) { ++real.get<Plant>(made(later)).height; });
    EditBuffer buffer{recorded};
    buffer = recorded;
    recorded.clear();
    EXPECT(recorded.empty() && buffer.size() == 12);
    const Entity real = buffer.play_back(world)(later);
    EXPECT(world.read<Plant>(real).height == 3 && world.components(real).size() == 2 && world.size() == 1);
}

void queries() {
    World world;
    const World& seen = world;
    const Entity a = world.create<Plant>();
    world.create<Plant, Ripe>();
    const TypeId plant = world.type_id<Plant>(), ripe = world.type_id<Ripe>();
    const Query green = seen.query().with<Plant>().without<Ripe>().any<Plant, Weather>().build();
    const QueryTerms terms =
        QueryBuilder{world}.with(plant).without(ripe).any({plant}).include_prefabs().build().terms();
    EXPECT(terms.with == green.terms().with && terms.without.size() == 1 && terms.any.size() == 1 && terms.prefabs);
    EXPECT(to_string(green, seen.schema()) == "Plant, !Ripe, (Plant | Weather)");
    EXPECT(seen.matches(green, a) && seen.count(Query{}) == 2 && seen.entities(green) == std::vector{a});

    world.for_each<Plant>(green, [](Entity, Plant& grown) { ++grown.height; });
    world.for_each<Plant>([](Plant& grown) { ++grown.height; });
    for (auto [entity, grown] : world.select<Plant>(green)) {
        ++grown.height;
    }
    world.for_each_chunk<Plant>(green, [&](EntitySpan span, Span<Plant> plants) {
        plants[0].height += span.size() == 1 && span[0] == a ? 1 : 0;
    });
    world.for_each_chunk<Plant>([](Span<Plant> plants) { ++plants[0].height; });
    world.mark_modified<Plant>(green);
    world.mark_modified(green, plant);
    int total = 0;
    seen.for_each<Plant>(green, [&](const Plant& grown) { total += grown.height; });
    seen.for_each<Plant>([&](const Plant&) { ++total; });
    seen.for_each_chunk(green, {plant}, [&](EntitySpan, Span<const ValueView> first) { total += first.size() == 1; });
    EXPECT(total == 8);
    const Selection<const Plant> selection = seen.select<Plant>();
    auto at = selection.begin();
    at++;
    EXPECT(std::get<1>(*at).height >= 1 && ++at == selection.end());

    IdSet ids = seen.ids(green);
    EXPECT(ids.contains(2) && ids.insert(70) && ids.erase(2) && ids.count() == 1 && ids.next(71) == IdSet::none);
    EXPECT(ids.next_word(0) == 1 && ids.word(1) == IdSet::bit(70) && ids.insert_word(0, 8) == 8);
    ids.erase_word(1, IdSet::bit(70));
    std::uint32_t sum = 0;
    ids.for_each([&](std::uint32_t id) { sum += id; });
    ids.for_each_word([&](std::uint32_t index, std::uint64_t bits) {
        IdSet::for_each_bit(index, bits, [&](std::uint32_t id) { sum += id; });
    });
    ids.clear();
    EXPECT(sum == 6 && ids.empty());
}

void changes() {
    World world;
    std::vector<ChangeKind> kinds;
    int last_height = 0, matched = 0;
    Subscription all = world.observe_entities().named("all").subscribe([&](const Change& change) {
        kinds.push_back(change.kind);
        EXPECT(change.entity && !change.restored && change.writer.name() == "tool");
    });
    const Subscription removals = world.observe_component<Plant>()
                                      .filter([](const Change& change) { return change.last_value != nullptr; })
                                      .map([](const Change& change) { return change.last<Plant>().height; })
                                      .subscribe_batch([&](const Batch<int>& heights) {
                                          EXPECT(!heights.empty() && heights.size() == 1);
                                          last_height = heights.begin() != heights.end() ? *heights.begin() : 0;
                                      });
    const Observable<Change> plants = world.observe_component(world.type_id<Plant>());
    const Subscription runs = plants.read_only().subscribe_batch([&](const ChangeBatch& batch) {
        const ChangeRun& run = batch.runs()[0];
        ChangeBatch::Iterator at = batch.begin();
        const Change first = *at++;
        EXPECT(run.kind() == first.kind && run.type() == first.type && run.writer() == first.writer);
        EXPECT(run.word() == 0 && run.bits() == 4 && run.at(2).entity == first.entity && !batch.restored());
        EXPECT(batch.size() == 3 && !batch.empty() && ++at != batch.end());
    });
    const Subscription failing = world.observe(Query{}).as_tool().subscribe([&](const Change&) {
        ++matched;
        throw Error{"no"};
    });
    {
        const WriterScope scope{world, Writer{WriterKind::Edit, "tool"}};
        EXPECT(world.writer().kind() == WriterKind::Edit && Writer{}.kind() == WriterKind::Outside);
        const Entity entity = world.create<Plant>();
        world.set(entity, Plant{7});
        world.destroy(entity);
        world.create();
    }
    EXPECT(world.pending_changes().size() == 6);
    world.post_changes();
    EXPECT(kinds == std::vector{ChangeKind::EntityAdded, ChangeKind::ComponentAdded, ChangeKind::ComponentModified,
                                ChangeKind::ComponentRemoved, ChangeKind::EntityRemoved, ChangeKind::EntityAdded});
    EXPECT(last_height == 7 && matched == 1);
    const SubscriptionInfo info = world.subscriptions().at(0);
    EXPECT(info.name == "all" && !info.subject.empty() && info.deliveries == 6 && !info.read_only && !info.tool);
    const SubscriberError& error = world.subscriber_errors().back();
    EXPECT(!error.subscriber.empty() && error.message == "no" && error.tick == 0);
    world.clear_subscriber_errors();
    Subscription moved{std::move(all)};
    EXPECT(moved.is_active());
    moved.reset();
    all = Subscription{};
    EXPECT(!moved.is_active() && !all.is_active());
    mention(WriterKind::System, WriterKind::Subscriber);
}

void commands() {
    World world;
    const Entity plant = world.create<Plant>();
    std::vector<CommandStatus> statuses;
    const Subscription reports = world.observe_commands().subscribe([&](const CommandReport& report) {
        statuses.push_back(report.status);
        EXPECT(report.command.value && report.message.empty() == (report.status != CommandStatus::Failed));
    });
    int watered = 0;
    const Subscription events = world.observe_events().subscribe([&](const EventReport& report) {
        watered += report.sender.kind() == WriterKind::Command ? report.value.as<Watered>().amount : 0;
    });
    CommandQueue& queue = world.commands();
    queue.enqueue(Water{plant, 1});
    const QueuedCommand first = queue.pending()[0];
    EXPECT(first.sender == Writer{} && queue.remove(first.serial) && queue.empty());
    queue.enqueue(Water{plant, 2});
    queue.enqueue(Value::of(Water{}));
    EXPECT(std::as_const(world).commands().size() == 2 && queue.limit() == CommandQueue::default_limit);
    queue.set_limit(10);
    world.execute_commands();
    world.emit(Value::of(Watered{}));
    using enum CommandStatus;
    EXPECT(statuses == std::vector{Enqueued, Removed, Enqueued, Enqueued, Done, Failed} && watered == 2);
    const CommandError& error = queue.errors()[0];
    EXPECT(error.command && !error.message.empty() && error.sender == Writer{} && error.tick == 0);
    queue.clear_errors();
    queue.clear();

    Log<int> log{2};
    EXPECT(log.add(1) == 0 && log.add(2) == 1 && log.add(3) == 2 && log.dropped() == 1 && log.size() == 2);
    *log.amend(2) = 4;
    EXPECT(log.front() == 2 && *log.find(2) == 4 && log.first_serial() == 1 && log.end() - log.begin() == 2);
    std::uint64_t next = 0;
    int sum = 0;
    log.for_each_new(next, [&](int entry) { sum += entry; });
    const std::uint64_t revision = log.revision();
    log.clear();
    EXPECT(sum == 6 && next == log.end_serial() && log.revision() > revision && log.empty());
    EXPECT(Log<int>{}.empty() && Log<int>::default_limit >= 100'000);
}

} // namespace

void core() {
    entities();
    components();
    bound_entities();
    edits();
    queries();
    changes();
    commands();
}

} // namespace promised

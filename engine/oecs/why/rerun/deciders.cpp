#include <oecs/why/rerun/detail/deciders.hpp>

#include <oecs/history/value_diff.hpp>

#include <set>

namespace oecs::detail {

namespace {

constexpr std::size_t most_looked_at = 1000;

/// The path of the vector, or other small struct of floats, that a leaf is a member of; or else its own.
std::string vector_around(const Candidates& candidates, std::size_t index) {
    const std::string& field = candidates.all()[index].leaf.field;
    const std::size_t dot = field.rfind('.');
    if (dot == std::string::npos || field.find_first_of("]\"", dot) != std::string::npos) {
        return field;
    }
    const FieldPath path{candidates.read_of(index).value.type(), std::string_view{field}.substr(0, dot)};
    const auto is_coordinate = [](const Field& member) { return member.name.size() == 1; };
    const bool is_vector =
        path.type().kind() == Kind::Struct && std::ranges::all_of(path.type().fields(), is_coordinate);
    return is_vector ? path.text() : field;
}

auto rank_of(const Candidates& candidates, const Decider& decider) {
    const ReadValue& read = candidates.read_of(decider.candidate);
    const bool is_presence = candidates.all()[decider.candidate].what == Candidate::What::Presence;
    // What is not there comes last, since it often matters only in that it would bring its entity into a loop.
    const bool is_absence = is_presence && !read.value;
    return std::tuple{is_absence,       decider.influence,
                      is_presence,      decider.variation > Variation::Down,
                      !read.is_near,    candidates.is_subject(candidates.all()[decider.candidate]),
                      decider.candidate};
}

} // namespace

void report_deciders(const Candidates& candidates, std::vector<Decider> deciders, RerunAnswer& answer) {
    std::ranges::sort(deciders, {}, [&](const Decider& decider) { return rank_of(candidates, decider); });

    std::multimap<std::size_t, std::size_t> leaves_by_read;
    std::set<std::size_t> deciding_reads;
    for (const Decider& decider : deciders) {
        const Candidate& candidate = candidates.all()[decider.candidate];
        deciding_reads.insert(candidate.read);
        if (candidate.what == Candidate::What::Leaf) {
            leaves_by_read.emplace(candidate.read, decider.candidate);
        }
    }
    std::set<std::pair<std::size_t, std::string>> listed;
    for (const Decider& decider : deciders) {
        const Candidate& candidate = candidates.all()[decider.candidate];
        const ReadValue& read = candidates.reads()[candidate.read];
        const auto [first, last] = leaves_by_read.equal_range(candidate.read);
        const auto count_within = [&, first = first, last = last](const std::string& field) {
            return std::count_if(first, last, [&](const auto& other) {
                const std::string& inner = candidates.all()[other.second].leaf.field;
                return inner.size() >= field.size() && fields_overlap(inner, field);
            });
        };
        std::string field;
        if (candidate.what == Candidate::What::Leaf) {
            // A value says more than the presence of what holds it, and an element more than its list, unless one
            // more element would count too.
            const bool length_counts = candidate.leaf.value.kind() == Kind::List && decider.variation == Variation::Up;
            if (candidate.leaf.value.kind() > Kind::Struct && !length_counts &&
                count_within(candidate.leaf.field) > 1) {
                continue;
            }
            const std::string around = vector_around(candidates, decider.candidate);
            field = count_within(around) > 1 ? around : candidate.leaf.field;
            if (!listed.emplace(candidate.read, field).second) {
                continue;
            }
        } else if (candidate.what == Candidate::What::Presence && first != last) {
            continue;
        }
        RerunInput& input = answer.inputs.emplace_back(candidates.describe(read, field));
        input.influence = decider.influence;
        if (candidate.what != Candidate::What::Leaf && read.kind == CauseKind::Value) {
            input.kind = candidate.what == Candidate::What::Cache ? CauseKind::Cache : CauseKind::Presence;
        }
    }

    for (std::size_t index = 0; index < candidates.reads().size(); ++index) {
        const ReadValue& read = candidates.reads()[index];
        if (!read.value || read.is_aside || deciding_reads.contains(index) || candidates.is_written(read)) {
            continue;
        }
        // Without its command, the step would not have run.
        if (read.kind == CauseKind::Command) {
            const auto is_of_value = [](const RerunInput& input) { return input.influence == Influence::Value; };
            answer.inputs.insert(std::ranges::find_if_not(answer.inputs, is_of_value), candidates.describe(read))
                ->influence = Influence::Untried;
        } else if (answer.looked_at_count++ < most_looked_at) {
            answer.looked_at.push_back(candidates.describe(read));
        }
    }
}

} // namespace oecs::detail

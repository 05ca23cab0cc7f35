#pragma once

#include <oecs/history/format/step_codec.hpp>
#include <oecs/io/output.hpp>

#include <deque>

namespace oecs::detail {

/// Where a recording would have to be cut to end at each of its latest moments.
class MomentPlaces {
public:
    explicit MomentPlaces(Moment first = 0) : first_(first) {}

    /// Adds the place of the next moment, and forgets those before `oldest`.
    void add(RecordPlace place, Moment oldest) {
        places_.push_back(place);
        for (; first_ < oldest; ++first_) {
            places_.pop_front();
        }
    }

    /// Forgets the moments after this one, and returns its place.
    RecordPlace end_at(Moment moment) {
        if (moment < first_) {
            throw Error{"the run has branched before the oldest moment that it keeps"};
        }
        places_.resize(moment - first_ + 1);
        return places_.back();
    }

private:
    Moment first_;
    std::deque<RecordPlace> places_;
};

/// The recording that a history was read from. It may hold earlier ticks than the history had room for.
struct RecordingOrigin {
    FileVersion file;
    MomentPlaces places{};
};

} // namespace oecs::detail

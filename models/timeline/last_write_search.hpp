#pragma once

#include "history_reading.hpp"

#include <QDeadlineTimer>

#include <deque>

/// Finds the last write to any part of one component of one entity, as of the moment shown. It reads back from that
/// moment only as far as an answer needs, and keeps what it has read for the moments nearby.
class LastWriteSearch {
public:
    struct Found {
        oecs::Moment step = 0;
        bool marked = true;
    };
    struct Answer {
        std::optional<Found> write{};
        /// Whether the deadline came first, so that asking again would search on.
        bool isPending = false;
    };

    /// `type` is a qualified name.
    LastWriteSearch(oecs::Entity entity, std::string type) : entity_(entity), type_(std::move(type)) {}

    /// `field` is a path within the component, or "" for all of it. The search ends at a light or damaged part.
    Answer find(const oecs::Timeline& timeline, std::string_view field, const QDeadlineTimer& deadline);

private:
    void follow(const oecs::Timeline& timeline);
    /// Reads steps that adjoin those which have been read.
    void read(const oecs::History& history, MomentSpan steps);
    std::optional<Found> lastBefore(oecs::Moment moment, std::string_view field) const;

    oecs::Entity entity_;
    std::string type_;
    HistoryBookmark bookmark_;
    MomentSpan read_;
    /// The steps before this moment could not be read.
    oecs::Moment floor_ = 0;
    /// The writes to each part in the steps that have been read, in order.
    std::map<std::string, std::deque<Found>> parts_;
    size_t writes_ = 0;
};

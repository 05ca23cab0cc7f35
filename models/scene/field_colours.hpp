#pragma once

#include <oecs/schema/field_path.hpp>
#include <oecs/types/error.hpp>

#include <QColor>
#include <QVariant>

#include <cmath>
#include <vector>

/// Throws unless the path leads to a number, an enum or a bool.
inline void requireNumber(const oecs::FieldPath& path) {
    const oecs::Kind kind = path.type().kind();
    if (!oecs::is_number(kind) && kind != oecs::Kind::Enum && kind != oecs::Kind::Bool) {
        throw oecs::Error(path.text_after(path.root().short_name()) + " is not a number");
    }
}

/// The colours that a colour field's values pick from.
class FieldColours {
public:
    FieldColours(const QVariantList& colours, bool gradual, double from, double to) : gradual_(gradual), from_(from) {
        for (const QVariant& colour : colours.isEmpty() ? QVariantList{QColor(Qt::gray)} : colours) {
            shades_.push_back(colour.value<QColor>().rgb());
        }
        if (gradual) {
            shades_ = blended(shades_);
            scale_ = static_cast<double>(shades_.size()) / (to - from);
        }
    }

    /// Returns which of `count` things a whole number picks, when they are taken in turn.
    static size_t inTurn(double value, size_t count) {
        const double place = std::abs(value);
        return place < 4e9 ? static_cast<quint32>(place) % static_cast<quint32>(count) : 0;
    }

    QRgb shade(double value) const {
        if (!gradual_) {
            return shades_[inTurn(value, shades_.size())];
        }
        const double place = (value - from_) * scale_;
        return shades_[place > 0 ? static_cast<size_t>(std::min(place, static_cast<double>(shades_.size() - 1))) : 0];
    }

private:
    static std::vector<QRgb> blended(const std::vector<QRgb>& stops) {
        constexpr int steps = 64;
        std::vector<QRgb> shades;
        for (size_t stop = 0; stop + 1 < stops.size(); ++stop) {
            for (int step = 0; step < steps; ++step) {
                const auto mix = [&](int (*channel)(QRgb)) {
                    return (channel(stops[stop]) * (steps - step) + channel(stops[stop + 1]) * step) / steps;
                };
                shades.push_back(qRgb(mix(qRed), mix(qGreen), mix(qBlue)));
            }
        }
        shades.push_back(stops.back());
        return shades;
    }

    std::vector<QRgb> shades_;
    bool gradual_;
    double from_;
    double scale_ = 0;
};

#include "point_shades.hpp"

#include "field_colours.hpp"
#include <models/shell/conversions.hpp>

QColor SceneColours::nth(int index) const {
    if (index < series.size()) {
        return series[index];
    }
    // Steps of the golden angle keep any number of hues apart, and a darker shade sets them off from the theme's.
    const float hue = std::fmod(static_cast<float>(index) * 0.381966F, 1.0F);
    return QColor::fromHslF(hue, 0.65F, series[0].lightnessF() > 0.55F ? 0.48F : 0.28F).toRgb();
}

PointShades::PointShades(QString field, QString query) : field_(std::move(field)), query_(std::move(query)) {}

PointShades::Reader::Reader(PointShades& shades, const oecs::World& world) : shades_(shades) {
    if (!shades.query_.isEmpty()) {
        query_.emplace(world, shades.query_.toStdString(), oecs::UnknownNames::SearchLabels);
    } else if (!shades.field_.isEmpty()) {
        const oecs::Type& type = column_.emplace(world, shades.field_).path().type();
        shades.gradual_ = oecs::is_number(type.kind());
        // An enumerator keeps its colour whichever of them the world has.
        if (type.kind() == oecs::Kind::Enum && !type.is_flags() && shades.names_.isEmpty()) {
            for (const oecs::Enumerator& named : type.enumerators()) {
                if (shades.names_.size() < count) {
                    shades.names_.emplace_back(static_cast<double>(named.value), toQt(named.name));
                }
            }
        }
    }
}

void PointShades::Reader::read(std::uint32_t word, std::uint64_t points, Block& to) {
    if (!query_ && !column_) {
        to.fill(first);
        return;
    }
    to.fill(lacking);
    const std::uint64_t having = points & (query_ ? query_->match_word(word, points) : column_->ids().word(word));
    shades_.usedFound_[lacking] = shades_.usedFound_[lacking] || having != points;
    if (query_) {
        oecs::IdSet::for_each_bit(0, having, [&](std::uint32_t row) { to[row] = first; });
        return;
    }
    NumberColumn::Block values;
    column_->read(word, having, values);
    const NumberRange range = shades_.range_;
    const double scale = range.high > range.low ? (count - 1) / (range.high - range.low) : 0;
    NumberRange found = shades_.rangeFound_;
    oecs::IdSet::for_each_bit(0, having, [&](std::uint32_t row) {
        const double value = values[row];
        if (!std::isfinite(value)) {
            shades_.usedFound_[lacking] = true;
        } else if (shades_.gradual_) {
            found.add(value);
            const double place = (value - range.low) * scale;
            to[row] =
                static_cast<Shade>(first + (place > 0 ? static_cast<int>(std::min(place + 0.5, count - 1.0)) : 0));
        } else {
            to[row] = shades_.shadeOfName(*column_, word * 64 + row, value);
            shades_.usedFound_[to[row]] = true;
        }
    });
    shades_.rangeFound_ = found;
}

PointShades::Shade PointShades::shadeOfName(const NumberColumn& column, std::uint32_t id, double value) {
    Shade unkept = 0;
    Shade& shade = value >= 0 && value < 256 ? smallValues_[static_cast<size_t>(value)] : unkept;
    if (shade == 0) {
        const auto index = std::ranges::find(names_, value, &std::pair<double, QString>::first) - names_.begin();
        if (index == names_.size() && index < count) {
            names_.emplace_back(value, toQt(oecs::preview(column.valueAt(id))));
        }
        shade = index < count ? static_cast<Shade>(first + index) : lacking;
    }
    return shade;
}

void PointShades::beginPass() {
    rangeFound_ = {};
    usedFound_ = {};
}

bool PointShades::endPass() {
    used_ = usedFound_;
    return std::exchange(range_, rangeFound_) != rangeFound_;
}

QList<QRgb> PointShades::table(const SceneColours& colours) const {
    QList<QRgb> table(256, 0);
    const FieldColours ramp({colours.nth(0), colours.nth(2), colours.nth(1), colours.nth(3)}, true, 0, count - 1);
    for (int index = 0; index < (gradual_ ? count : std::max<qsizetype>(names_.size(), 1)); ++index) {
        table[first + index] = gradual_ ? ramp.shade(index) : colours.nth(index).rgb();
    }
    table[lacking] = colours.muted.rgb();
    table[selected] = colours.text.rgb();
    return table;
}

QVariantList PointShades::legend(const SceneColours& colours) const {
    const QList<QRgb> shades = table(colours);
    QVariantList entries;
    const auto add = [&](const QString& text, int shade) {
        entries << QVariantMap{{"text", text}, {"colour", QColor(shades[shade])}};
    };
    if (!query_.isEmpty()) {
        add(QObject::tr("matches"), first);
    } else if (gradual_ && !range_.isEmpty()) {
        const int stops = range_.high > range_.low ? 3 : 0;
        for (int stop = 0; stop <= stops; ++stop) {
            add(QString::number(std::lerp(range_.low, range_.high, stop / 3.0), 'g', 4),
                first + stop * (count - 1) / 3);
        }
    }
    for (int index = 0; index < names_.size(); ++index) {
        if (used_[static_cast<size_t>(index) + first]) {
            add(names_[index].second, first + index);
        }
    }
    if (used_[lacking]) {
        add(query_.isEmpty() ? QObject::tr("no value") : QObject::tr("others"), lacking);
    }
    return entries;
}

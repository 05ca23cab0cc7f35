#include "point_picture.hpp"

#include <oecs/schema/bytes.hpp>

#include <bit>

PointPicture::PointPicture(const SceneCamera& camera) : camera_(camera) {}

bool PointPicture::draw(const PointSource& source, PointShades::Reader& shades,
                        const std::vector<oecs::Entity>& selected, const QDeadlineTimer& time) {
    constexpr int wordsBetweenLooks = 512;
    // These are copies, because a byte that is written through a pointer could be any member.
    const SceneCamera camera = camera_;
    NumberRange across = across_;
    NumberRange down = down_;
    const qsizetype columns = camera.x.pixels;
    const double width = camera.x.pixels;
    const double height = camera.y.pixels;
    int inSight = 0;
    int notFinite = 0;

    auto chosen = std::ranges::lower_bound(selected, nextWord_ * 64, {}, &oecs::Entity::id);
    PointShades::Block shade;
    NumberColumn::Block xs;
    NumberColumn::Block ys;
    PointShades::Shade* pixels = pixels_.data();
    std::uint32_t word = source.nextWord(nextWord_);
    for (int done = 1; word != oecs::IdSet::none && (done % wordsBetweenLooks != 0 || !time.hasExpired()); ++done) {
        const std::uint64_t points = source.pointsIn(word);
        shades.read(word, points, shade);
        for (; chosen != selected.end() && chosen->id() / 64 <= word; ++chosen) {
            if (chosen->id() / 64 == word && source.world().is_alive(*chosen)) {
                shade[chosen->id() % 64] = PointShades::selected;
            }
        }
        if (!pixels) {
            // The bytes to spare let `render` read eight at a time.
            pixels_.resize(static_cast<size_t>(columns * camera.y.pixels) + sizeof(std::uint64_t));
            pixels = pixels_.data();
        }
        source.across().read(word, points, xs);
        source.down().read(word, points, ys);
        // A lambda here would have the compiler keep the copies above in memory.
        for (std::uint64_t left = points; left != 0; left &= left - 1) {
            const auto index = static_cast<size_t>(std::countr_zero(left));
            const double x = xs[index];
            const double y = ys[index];
            const double column = camera.x.toPixel(x);
            const double row = camera.y.toPixel(y);
            // A NaN fails this test too.
            if (column >= 0 && column < width && row >= 0 && row < height) {
                auto& pixel = pixels[static_cast<qsizetype>(row) * columns + static_cast<qsizetype>(column)];
                const PointShades::Shade under = pixel;
                const PointShades::Shade own = shade[index];
                pixel = own > under ? own : under;
                ++inSight;
            } else if (!std::isfinite(x) || !std::isfinite(y)) {
                ++notFinite;
                continue;
            }
            across.add(x);
            down.add(y);
        }
        count_ += std::popcount(points);
        word = source.nextWord(word + 1);
    }
    nextWord_ = word;
    across_ = across;
    down_ = down;
    inSight_ += inSight;
    notFinite_ += notFinite;
    count_ -= notFinite;
    return word == oecs::IdSet::none;
}

bool PointPicture::hasPointNear(QPoint pixel, int reach) const {
    const QRect near = QRect(pixel, pixel).adjusted(-reach, -reach, reach, reach) & QRect({}, camera_.size());
    for (qsizetype row = near.top(); inSight_ > 0 && row <= near.bottom(); ++row) {
        const auto start = pixels_.begin() + row * camera_.x.pixels + near.left();
        if (std::any_of(start, start + near.width(), std::identity())) {
            return true;
        }
    }
    return false;
}

void PointPicture::render(QImage& image, const QList<QRgb>& colours) const {
    if (image.size() != camera_.size()) {
        image = QImage(camera_.size(), QImage::Format_ARGB32_Premultiplied);
    }
    if (image.isNull()) {
        return;
    }
    const qsizetype columns = image.width();
    const qsizetype rows = image.height();
    auto* const out = reinterpret_cast<QRgb*>(image.bits());
    const QRgb* const table = colours.constData();
    const auto covered = [](const NumberRange& range, const SceneCamera::Axis& axis) {
        return std::clamp(std::abs((range.high - range.low) * axis.scale), axis.pixels / 4.0, axis.pixels * 1.0);
    };
    const double roomEach = covered(across_, camera_.x) * covered(down_, camera_.y) / std::max(inSight_, 1);
    const qsizetype side = roomEach < 6 ? 1 : roomEach < 30 ? 2 : roomEach < 300 ? 3 : 5;
    if (side == 1 && inSight_ > 0) {
        std::transform(pixels_.begin(), pixels_.begin() + columns * rows, out,
                       [table](PointShades::Shade shade) { return table[shade]; });
        return;
    }
    image.fill(0);
    // The points that lack a value go first, so that they cover none of the others.
    std::vector<std::uint32_t> later;
    const auto stamp = [&](qsizetype at) {
        const qsizetype left = at % columns - side / 2;
        const qsizetype top = at / columns - side / 2;
        for (qsizetype row = std::max<qsizetype>(top, 0); row < std::min(top + side, rows); ++row) {
            std::fill(out + row * columns + std::max<qsizetype>(left, 0),
                      out + row * columns + std::min(left + side, columns), table[pixels_[static_cast<size_t>(at)]]);
        }
    };
    for (std::uint32_t at = 0; inSight_ > 0 && at < columns * rows;) {
        const auto eight = oecs::detail::value_at<std::uint64_t>(&pixels_[at]);
        if (pixels_[at] == PointShades::lacking) {
            stamp(at);
        } else if (pixels_[at] != 0) {
            later.push_back(at);
        }
        at += eight == 0 ? sizeof eight : 1;
    }
    std::ranges::for_each(later, stamp);
}

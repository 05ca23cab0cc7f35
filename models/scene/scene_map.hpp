#pragma once

#include "point_picture.hpp"
#include "scene_fields.hpp"
#include "scene_overlay.hpp"

#include <QQuickPaintedItem>
#include <QTimer>

/// The map of the Scene panel: a point for each entity, under a SceneOverlay, seen through a camera that the user
/// moves. Places that are given to its functions are in pixels.
///
/// After a change to the world, the points are drawn for a millisecond or so in each frame, and the picture is replaced
/// when all are. After a move of the camera they are drawn at once.
class SceneMap : public QQuickPaintedItem {
    Q_OBJECT
    QML_ELEMENT
    /// The fields to draw by, which also give the map its world.
    Q_PROPERTY(SceneFields* fields READ fields WRITE setFields NOTIFY fieldsChanged)
    /// If this is not "", the points that match it are coloured, and the colour field is not used.
    Q_PROPERTY(QString query MEMBER query_ NOTIFY queryChanged)
    /// The keys of the `layers` that are switched from how they start.
    Q_PROPERTY(QStringList switchedLayers MEMBER switched_ NOTIFY switchedLayersChanged)
    /// Whether the camera stays on the selected entity. Panning and fitting end that.
    Q_PROPERTY(bool following MEMBER following_ NOTIFY followingChanged)
    /// Where the user has left the camera, as [x, y, x scale, y scale]. While it is empty, the map fits itself to the
    /// points. The signal comes when the camera has been still for a moment.
    Q_PROPERTY(QVariantList viewpoint READ viewpoint WRITE setViewpoint NOTIFY viewpointSettled)
    /// The colours of the theme: {series, muted, text, ground}.
    Q_PROPERTY(QVariantMap colours MEMBER theme_ NOTIFY styleChanged)
    Q_PROPERTY(QFont font MEMBER font_ NOTIFY styleChanged)

    /// The part of the world that is shown, from the top left corner.
    Q_PROPERTY(QRectF shownBounds READ shownBounds NOTIFY drawn)
    /// These count all the points with a finite place, the others, and the shapes and arrows in sight.
    Q_PROPERTY(int count READ count NOTIFY drawn)
    Q_PROPERTY(int notFinite READ notFinite NOTIFY drawn)
    Q_PROPERTY(int shapeCount READ shapeCount NOTIFY drawn)
    Q_PROPERTY(int arrowCount READ arrowCount NOTIFY drawn)
    /// Whether the points on show are still those of an earlier moment, or the trail is not yet whole.
    Q_PROPERTY(bool drawing READ isDrawing NOTIFY drawn)
    /// Says what is not drawn and why, or is "".
    Q_PROPERTY(QString note READ note NOTIFY drawn)
    /// What the points' colours stand for, each as {text, colour}.
    Q_PROPERTY(QVariantList legend MEMBER legend_ NOTIFY legendChanged)
    /// What can be shown or hidden, each as {key, text, on, colour, heading}.
    Q_PROPERTY(QVariantList layers MEMBER layers_ NOTIFY layersChanged)
    /// The point under the pointer as {label, values, x, y}, or {} if there is none.
    Q_PROPERTY(QVariantMap hovered MEMBER hovered_ NOTIFY hoveredChanged)

public:
    explicit SceneMap(QQuickItem* parent = nullptr);

    SceneFields* fields() const { return fields_; }
    void setFields(SceneFields* fields);
    QVariantList viewpoint() const;
    void setViewpoint(const QVariantList& viewpoint);
    QRectF shownBounds() const { return camera_.shown(); }
    int count() const { return picture_.count(); }
    int notFinite() const { return picture_.notFinite(); }
    int shapeCount() const { return overlay_.shapeCount(); }
    int arrowCount() const { return overlay_.arrowCount(); }
    bool isDrawing() const { return next_ || overlay_.wantsMore(); }
    QString note() const { return error_.isEmpty() ? overlay_.note() : error_; }
    const SceneCamera& camera() const { return camera_; }
    const QPolygonF& trail() const { return overlay_.trail(); }

    Q_INVOKABLE void pan(QPointF pixels);
    /// Zooms about that pixel or, while the selection is followed, about the selection.
    Q_INVOKABLE void zoom(double factor, QPointF about);
    /// Shows all the points, and goes on doing so until the camera is moved.
    Q_INVOKABLE void fit();
    Q_INVOKABLE void switchLayer(const QString& key);

    /// Tells the map where the pointer is. A place outside the map says that it has left.
    Q_INVOKABLE void pointAt(QPointF pixel);
    /// Selects the point nearest to a pixel, or with `toggles` adds it to the selection or takes it out.
    Q_INVOKABLE void selectAt(QPointF pixel, bool toggles);
    /// Selects the points within a box, or with `adds` adds them to the selection.
    Q_INVOKABLE void selectWithin(QRectF box, bool adds);
    /// Returns the place in the world that a pixel shows, such as "12.5, -3".
    Q_INVOKABLE QString placeText(QPointF pixel) const;

    void paint(QPainter* painter) override;

Q_SIGNALS:
    void fieldsChanged();
    void queryChanged();
    void switchedLayersChanged();
    void followingChanged();
    void viewpointSettled();
    void styleChanged();
    void drawn();
    void legendChanged();
    void layersChanged();
    void hoveredChanged();

private:
    void followInspector();
    void forgetWorld();
    void restyle();
    /// Has everything read again, as after a change to the world.
    void invalidate();
    void wake();
    void moveCamera(bool fits);

    void updatePolish() override;
    /// Returns the points, or nothing if the world has none or the fields do not fit it.
    std::optional<PointSource> source() const;
    /// These two return whether there is something new to paint.
    bool drawPoints(const PointSource& points, bool urgent);
    bool fitTo(const NumberRange& across, const NumberRange& down);
    void publish(const std::optional<PointSource>& points);
    oecs::Entity nearestTo(const PointSource& points, QPointF pixel) const;
    QVariantMap describeHovered(const PointSource& points) const;

    QPointer<SceneFields> fields_;
    QPointer<Inspector> inspector_;
    QString query_;
    QStringList switched_;
    bool following_ = false;
    QVariantMap theme_;
    SceneColours colours_;
    QFont font_;

    SceneCamera camera_;
    bool fits_ = true;
    /// Whether the next fit is to be exact, and not only made if the points have outgrown the view or shrunk in it.
    bool fitsExactly_ = true;
    /// Whether the user has moved the camera since the last frame.
    bool moved_ = false;
    QString axes_;
    QPointF pointer_{-1, -1};
    QTimer nextSlice_;
    QTimer stillness_;

    std::uint64_t revision_ = 0;
    bool pointsStale_ = true;
    bool overlayStale_ = true;
    PointShades shades_;
    /// The picture on show, and the one that is being drawn.
    PointPicture picture_;
    std::optional<PointPicture> next_;
    QImage image_;
    SceneOverlay overlay_;
    QString error_;
    QVariantList legend_;
    QVariantList layers_;
    QVariantMap hovered_;
};

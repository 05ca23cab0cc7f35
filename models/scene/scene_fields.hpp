#pragma once

#include <models/shell/panel_model.hpp>

#include <oecs/schema/schema.hpp>

/// The fields that the open world could be drawn and coloured by, and those that it is. Where none is wanted, or the
/// world lacks it, the place is what looks most like a position, and the colour an enum that most points have.
class SceneFields : public PanelModel {
    Q_OBJECT
    QML_ELEMENT
    Q_PROPERTY(bool active MEMBER active_ NOTIFY activeChanged)
    /// The numeric fields of the components that some entity has, such as "Body.centre.x".
    Q_PROPERTY(QStringList fields MEMBER fields_ NOTIFY fieldsChanged)
    /// The same fields, and the enums and bools.
    Q_PROPERTY(QStringList colourFields MEMBER colourFields_ NOTIFY fieldsChanged)
    /// What the user has asked for, or "". A colour field of "none" asks for no colours.
    Q_PROPERTY(QString wantedX MEMBER wantedX_ NOTIFY wantedChanged)
    Q_PROPERTY(QString wantedY MEMBER wantedY_ NOTIFY wantedChanged)
    Q_PROPERTY(QString wantedColour MEMBER wantedColour_ NOTIFY wantedChanged)
    /// The fields that are drawn. They are "" if the world has none.
    Q_PROPERTY(QString xField READ xField NOTIFY choiceChanged)
    Q_PROPERTY(QString yField READ yField NOTIFY choiceChanged)
    Q_PROPERTY(QString colourField READ colourField NOTIFY choiceChanged)

public:
    SceneFields();

    QString xField() const { return choice_.x; }
    QString yField() const { return choice_.y; }
    QString colourField() const { return choice_.colour; }
    /// Whether the two axes are parts of one value, and so have one unit.
    bool isSquare() const;
    /// Whether the two axes make a position, among which a game's shapes belong. So they do in a world without fields.
    bool isPlace() const;

Q_SIGNALS:
    void activeChanged();
    void fieldsChanged();
    void wantedChanged();
    void choiceChanged();

private:
    struct Choice {
        QString x;
        QString y;
        QString colour;

        bool operator==(const Choice&) const = default;
    };

    void bind() override;
    void followTypes() override { stale_ = true; }
    void catchUp() override;
    void listFields(const oecs::World& world);
    void choose();

    bool active_ = true;
    bool stale_ = true;
    /// Whether some entity has had each type. One that was seen stays, so that a choice outlasts an empty moment.
    std::vector<bool> seen_;
    QStringList fields_;
    QStringList colourFields_;
    QString wantedX_;
    QString wantedY_;
    QString wantedColour_;
    Choice likeliest_;
    Choice choice_;
};

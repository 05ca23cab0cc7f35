// An action on one field of an entity. Each field's context menu in Selection offers it too.
PanelAction {
    property bool numbersOnly: false

    // The path is like "Health.hp". It is "" if the action was triggered while no field had the focus.
    signal chosen(string entity, string path)
}

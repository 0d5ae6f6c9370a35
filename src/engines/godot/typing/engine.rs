//! Which of Godot's own properties and functions give or need whole numbers, by their names.
//!
//! Any that is not listed is taken to give something else, and to accept a fraction.

use super::types::{Extent, Type};

const WHOLE_NAMES: [&str; 34] = [
    "int",
    "len",
    "size",
    "randi",
    "randi_range",
    "floori",
    "ceili",
    "roundi",
    "absi",
    "signi",
    "clampi",
    "maxi",
    "mini",
    "wrapi",
    "snappedi",
    "posmod",
    "nearest_po2",
    "hash",
    "ord",
    "find",
    "rfind",
    "count",
    "to_int",
    "frame",
    "hframes",
    "vframes",
    "amount",
    "selected",
    "get_index",
    "get_width",
    "get_height",
    "get_ticks_msec",
    "get_ticks_usec",
    "physics_ticks_per_second",
];
const WHOLE_ENDINGS: [&str; 6] = ["_count", "_index", "_frames", "_frames_drawn", "_id", "_layer"];
const WHOLE_VECTOR_NAMES: [&str; 11] = [
    "Vector2i",
    "Vector3i",
    "Vector4i",
    "Rect2i",
    "local_to_map",
    "get_used_rect",
    "tile_size",
    "frame_coords",
    "window_get_size",
    "screen_get_size",
    "get_cell_atlas_coords",
];
/// What gives a window, whose `size` is whole where a control's or a rectangle's is not.
const WINDOW_NAMES: [&str; 3] = ["get_viewport", "get_window", "root"];
/// Functions whose result has the type of their arguments.
const GENERIC_NAMES: [&str; 10] =
    ["abs", "sign", "min", "max", "clamp", "wrap", "snapped", "floor", "ceil", "round"];
/// Methods of a collection that give one of its items.
const ITEM_NAMES: [&str; 9] =
    ["get", "front", "back", "pop_front", "pop_back", "pop_at", "pick_random", "min", "max"];
/// How the names of properties and of setters end where they take an enum, which refuses a fraction outright.
const ENUM_ENDINGS: [&str; 20] = [
    "mode",
    "type",
    "flags",
    "alignment",
    "direction",
    "filter",
    "repeat",
    "callback",
    "behavior",
    "projection",
    "button_pressed",
    "key_pressed",
    "button_index",
    "keycode",
    "set_trans",
    "set_ease",
    "cursor_shape",
    "preset",
    "get_joy_axis",
    "on_leave",
];
/// Functions that take `int`s, and cut a fraction short.
const NARROWING_NAMES: [&str; 9] =
    ["range", "resize", "repeat", "slice", "substr", "remove_at", "Color8", "char", "seed"];

/// What a property or a function of this name gives.
pub(super) fn result_of<'p>(name: &str) -> Type<'p> {
    if WHOLE_NAMES.contains(&name) || WHOLE_ENDINGS.iter().any(|ending| name.ends_with(ending)) {
        Type::Whole(None)
    } else if WHOLE_VECTOR_NAMES.contains(&name) {
        Type::WholeVector
    } else if WINDOW_NAMES.contains(&name) {
        let parts = vec![(Type::Text(Some("size")), Type::WholeVector), (Type::Unknown, Type::Other)];
        Type::collection(parts, Extent::Growing)
    } else if name == "range" || name.contains("_dict_from_") {
        Type::holding(Type::Whole(None))
    } else if matches!(name, "str" | "tr") {
        Type::Text(None)
    } else {
        Type::Other
    }
}

/// What a property of this name gives.
pub(super) fn property<'p>(name: &str) -> Type<'p> {
    if name == "size" { Type::Other } else { result_of(name) }
}

pub(super) fn is_generic(name: &str) -> bool {
    GENERIC_NAMES.contains(&name)
}

pub(super) fn gives_item(name: &str) -> bool {
    ITEM_NAMES.contains(&name)
}

pub(super) fn adds_item(name: &str) -> bool {
    matches!(name, "append" | "push_back" | "push_front")
}

pub(super) fn takes_enum(name: &str) -> bool {
    ENUM_ENDINGS.iter().any(|ending| name.ends_with(ending))
}

pub(super) fn takes_whole(name: &str) -> bool {
    name != "int"
        && (NARROWING_NAMES.contains(&name) || matches!(result_of(name), Type::Whole(_) | Type::WholeVector))
}

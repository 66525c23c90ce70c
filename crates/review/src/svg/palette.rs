//! Colours.

pub(super) const PAPER: &str = "#faf7f0";
pub(super) const TEXT: &str = "#2b2520";
pub(super) const FAINT_TEXT: &str = "#6f5a3c";
pub(super) const WOOD: &str = "#e6c388";
pub(super) const LIGHT_CELL: &str = "#f3e0b8";
pub(super) const DARK_CELL: &str = "#bd9060";
pub(super) const LINE: &str = "#5a4020";
pub(super) const WATER: &str = "#9ccbe6";
pub(super) const SPECIAL_CELL: &str = "#dfb45a";
pub(super) const IVORY: &str = "#fff6df";
pub(super) const LAST_ACTION: &str = "#1f9d6b";
pub(super) const WARNING: &str = "#d92b1f";
pub(super) const FOG: &str = "#39424e";

/// How one side is painted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct SideColours {
    pub solid: &'static str,
    /// Reads well on `solid`.
    pub contrast: &'static str,
    /// For the cells that are the side's own.
    pub tint: &'static str,
}

impl SideColours {
    pub const NOBODY: Self = Self { solid: "#55705c", contrast: "#fff", tint: SPECIAL_CELL };

    /// A side's English name is a colour word.
    pub fn named(colour: &str) -> Self {
        let (solid, contrast, tint) = match colour {
            "black" => ("#1f1f22", "#fff", "#b5aea3"),
            "white" => ("#fcfcf8", TEXT, "#fff"),
            "red" => ("#c0261c", "#fff", "#f2a79e"),
            "blue" => ("#1f58b5", "#fff", "#a5c3f2"),
            "green" => ("#1f7d3a", "#fff", "#a5d9ad"),
            "yellow" => ("#f2c200", TEXT, "#fbe97f"),
            "orange" => ("#d96a00", "#fff", "#fac58c"),
            "purple" => ("#7b3aa8", "#fff", "#d2b0e8"),
            _ => return Self::NOBODY,
        };
        Self { solid, contrast, tint }
    }
}

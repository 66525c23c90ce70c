//! A finished game at any ply, through any eyes, and as SVG or HTML.

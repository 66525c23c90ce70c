//! The names of sides.

use crate::Name;

pub(crate) const BLACK: Name = Name::new("black", "黑", "黑");
pub(crate) const BLUE: Name = Name::new("blue", "蓝", "藍");
pub(crate) const GREEN: Name = Name::new("green", "绿", "綠");
pub(crate) const ORANGE: Name = Name::new("orange", "橙", "橙");
pub(crate) const PURPLE: Name = Name::new("purple", "紫", "紫");
pub(crate) const RED: Name = Name::new("red", "红", "紅");
pub(crate) const WHITE: Name = Name::new("white", "白", "白");
pub(crate) const YELLOW: Name = Name::new("yellow", "黄", "黃");
